"""What a study found: the tunes ranked, from the players who finished."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from carsim.errors import InputError
from carsim.lab.study.estimates import (
    CONFIDENCE,
    ByPlayerAndTune,
    Estimate,
    beaten,
    chance_of_lead,
    estimate,
)
from carsim.lab.study.record import NATURALNESS, PERSON, RATINGS, Design, Participant, Pass, Study

LAP_STEP_S = 0.001
_SURE = f"with {CONFIDENCE:.0%} confidence"


@dataclass(frozen=True)
class Finding:
    name: str
    score: Estimate
    naturalness: Estimate | None
    crashes: int
    beaten: bool
    medians: tuple[float, ...]
    """The median of each player's scores."""


@dataclass(frozen=True)
class RatingFinding:
    question: str
    ratings: dict[str, Estimate | None]
    """By the tune's name."""
    verdict: str


@dataclass(frozen=True)
class ChoiceFinding:
    question: str
    votes: dict[str, int]
    """By the tune's name: the players who chose it more often than any other."""
    undecided: int
    p_value: float
    verdict: str


@dataclass(frozen=True)
class Findings:
    design: Design
    driver: str
    players: list[Participant]
    left_out: list[Participant]
    tunes: list[Finding]
    """In the design's order."""
    ratings: tuple[RatingFinding, ...] = ()
    """Naturalness, then the design's own. A model has none."""
    choices: tuple[ChoiceFinding, ...] = ()

    @property
    def unit(self) -> str:
        """The unit of the scores."""
        return "s a lap" if self.design.by_lap_time else "checkpoints"

    @property
    def decimals(self) -> int:
        return 2 if self.design.by_lap_time else 1

    @property
    def by_model(self) -> bool:
        return self.driver != PERSON

    @property
    def ranked(self) -> list[Finding]:
        return sorted(self.tunes, key=lambda tune: _merit(self.design) * -tune.score.value)

    @property
    def verdict(self) -> str:
        claim = "is fastest" if self.design.by_lap_time else "scores best"
        return _verdict({tune.name: tune.beaten for tune in self.tunes}, len(self.players), claim)

    @property
    def notes(self) -> list[str]:
        """What a reader must know before trusting the numbers."""
        notes = []
        if self.by_model:
            notes.append(
                f'The driver is a model ("{self.driver}"), not a person. It rates nothing, and '
                "its intervals cover only its own noise."
            )
        if len(self.players) == 1:
            share = self.tunes[0].score.confidence
            notes.append(
                "With one player an interval is the range of their passes, which holds their "
                f"true median with {share:.0%} confidence."
            )
        unfinished = sum(player.driver == self.driver for player in self.left_out)
        if unfinished:
            notes.append(f"Players left out until they finish: {unfinished}.")
        if others := len(self.left_out) - unfinished:
            notes.append(f"Players left out, as people and models are never pooled: {others}.")
        passes = [each for player in self.players for each in player.passes]
        if self.design.by_lap_time and (lapless := sum(each.lap_s is None for each in passes)):
            notes.append(
                f"Passes with no lap, which count as {self.design.seconds:g} s: {lapless}."
            )
        if abandoned := sum(player.abandoned for player in self.players):
            notes.append(f"Scored passes that were abandoned and driven again: {abandoned}.")
        return notes


def find(study: Study, driver: str | None = None) -> Findings:
    """The findings from one driver's passes.

    By default it uses people's passes, or a model's if no person has finished.
    """
    done = [player for player in study.players if study.is_done(player)]
    drivers = [player.driver for player in done]
    driver = driver or (PERSON if PERSON in drivers or not done else drivers[0])
    players = [player for player in done if player.driver == driver]
    if not players:
        who = "Nobody" if driver == PERSON else f'No "{driver:.40}" driver'
        raise InputError(
            f"{who} has finished this study, and a report now would reveal the tunes. "
            "`carsim study status` shows how far each player is."
        )
    design = study.design
    step = LAP_STEP_S if design.by_lap_time else 1.0
    scores = _by_tune(players, partial(score_of, design))
    crashes = _by_tune(players, lambda each: bool(each.crash))
    questions = [NATURALNESS, *design.ratings] if driver == PERSON else []
    ratings = [_rated(design, players, question, at) for at, question in enumerate(questions)]
    medians, tunes = np.median(scores, axis=2), []
    for at, is_beaten in enumerate(beaten(_merit(design) * medians.T, step)):
        score, name = estimate(scores[at], 0, step=step), design.candidates[at].name
        assert score is not None
        natural, crashed = ratings[0].ratings[name] if ratings else None, int(crashes[at].sum())
        tunes.append(Finding(name, score, natural, crashed, is_beaten, tuple(medians[at].tolist())))
    choices = [_chosen(design, players, at) for at in range(len(design.choices)) if ratings]
    counted = {player.id for player in players}
    left_out = [player for player in study.players if player.id not in counted]
    return Findings(design, driver, players, left_out, tunes, tuple(ratings), tuple(choices))


def score_of(design: Design, done: Pass) -> float:
    """A pass with no lap counts as all the time that it was allowed."""
    return (done.lap_s or design.seconds) if design.by_lap_time else done.score


def _merit(design: Design) -> int:
    """1 if a higher score is better, and -1 if it is worse."""
    return -1 if design.by_lap_time else 1


def _rated(design: Design, players: list[Participant], question: str, at: int) -> RatingFinding:
    def rating(done: Pass) -> float:
        return next(iter([done.rating, *done.ratings][at:]), None) or np.nan

    names, readings = [each.name for each in design.candidates], _by_tune(players, rating)
    estimates = [estimate(of_tune, RATINGS[0], RATINGS[-1]) for of_tune in readings]
    # A paired test needs players who rated every tune.
    whole = readings[:, ~np.isnan(readings).all(axis=2).any(axis=0)]
    lost = beaten(np.nanmedian(whole, axis=2).T) if whole.size else [False] * len(names)
    verdict = _verdict(dict(zip(names, lost, strict=True)), whole.shape[1], "is rated highest")
    return RatingFinding(question, dict(zip(names, estimates, strict=True)), verdict)


def _chosen(design: Design, players: list[Participant], at: int) -> ChoiceFinding:
    votes = [0] * len(design.candidates)
    for player in players:
        picks = Counter(done.choices[at] for done in player.passes if len(done.choices) > at)
        favourites = [tune for tune, count in picks.items() if count == max(picks.values())]
        if len(favourites) == 1:
            votes[favourites[0]] += 1
    p_value, leader = chance_of_lead(votes), design.candidates[votes.index(max(votes))].name
    margin = f"{max(votes)} to {sorted(votes)[-2]}, p = {p_value:.2g}"
    is_sure = p_value <= 1 - CONFIDENCE
    verdict = f"{leader} is preferred: {margin}." if is_sure else f"No clear preference: {margin}."
    by_name = {each.name: count for each, count in zip(design.candidates, votes, strict=True)}
    return ChoiceFinding(design.choices[at], by_name, len(players) - sum(votes), p_value, verdict)


def _verdict(is_beaten: dict[str, bool], players: int, claim: str) -> str:
    unbeaten = [name for name, lost in is_beaten.items() if not lost]
    if players < 2:
        return "One player cannot show which tune is best for others. Add more."
    if len(unbeaten) == 1:
        return f"{unbeaten[0]} {claim}, {_SURE}."
    share = f"{len(unbeaten)} of the {len(is_beaten)}"
    return f"No clear winner: {share} tunes could be the best, {_SURE}."


def _by_tune(players: list[Participant], reading: Callable[[Pass], float]) -> ByPlayerAndTune:
    """From each player's passes as driven, to (tunes, players, rounds)."""
    rounds = [
        np.array([*map(reading, p.passes)], float).reshape(-1, len(p.order))[:, np.argsort(p.order)]
        for p in players
    ]
    return np.array(rounds).transpose(2, 0, 1)
