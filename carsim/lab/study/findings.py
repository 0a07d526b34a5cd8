"""What a study found: the tunes ranked, from the players who finished."""

from dataclasses import dataclass

import numpy as np

from carsim.errors import InputError
from carsim.lab.study.estimates import CONFIDENCE, ByPlayerAndTune, Estimate, beaten, estimate
from carsim.lab.study.record import PERSON, RATINGS, Design, Participant, Study


@dataclass(frozen=True)
class Finding:
    name: str
    score: Estimate
    naturalness: Estimate | None
    crashes: int
    beaten: bool
    medians: tuple[float, ...]
    """Of each player's scores."""


@dataclass(frozen=True)
class Findings:
    design: Design
    driver: str
    players: list[Participant]
    left_out: list[Participant]
    tunes: list[Finding]
    """In the design's order."""

    @property
    def by_model(self) -> bool:
        return self.driver != PERSON

    @property
    def ranked(self) -> list[Finding]:
        return sorted(self.tunes, key=lambda tune: -tune.score.value)

    @property
    def verdict(self) -> str:
        leader, open_count = self.ranked[0], sum(not tune.beaten for tune in self.tunes)
        if len(self.players) < 2:
            return "One player cannot show which tune is best for others. Add more."
        if open_count == 1:
            return f"{leader.name} scores best, with {CONFIDENCE:.0%} confidence."
        return (
            f"No clear winner: {open_count} of the {len(self.tunes)} tunes could be the best, "
            f"with {CONFIDENCE:.0%} confidence."
        )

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
        if abandoned := sum(player.abandoned for player in self.players):
            notes.append(f"Scored passes that were abandoned and driven again: {abandoned}.")
        return notes


def find(study: Study, driver: str | None = None) -> Findings:
    """Of that driver's passes. By default people's, or a model's if no person has finished."""
    done = [player for player in study.players if study.is_done(player)]
    drivers = [player.driver for player in done]
    driver = driver or (PERSON if PERSON in drivers or not done else drivers[0])
    players = [player for player in done if player.driver == driver]
    if not players:
        who = "Nobody" if driver == PERSON else f'No "{driver:.40}" driver'
        raise InputError(
            f"{who} has finished this study, and a report now would give the tunes away. "
            "`carsim study status` shows how far each player is."
        )
    scores = _by_tune(players, [[each.score for each in p.passes] for p in players])
    ratings = _by_tune(players, [[each.rating or np.nan for each in p.passes] for p in players])
    crashes = _by_tune(players, [[bool(each.crash) for each in p.passes] for p in players])
    medians, tunes = np.median(scores, axis=2), []
    for at, is_beaten in enumerate(beaten(medians.T)):
        score, natural = estimate(scores[at], 0), estimate(ratings[at], RATINGS[0], RATINGS[-1])
        assert score is not None
        name, crashed = study.design.candidates[at].name, int(crashes[at].sum())
        tunes.append(Finding(name, score, natural, crashed, is_beaten, tuple(medians[at].tolist())))
    counted = {player.id for player in players}
    left_out = [player for player in study.players if player.id not in counted]
    return Findings(study.design, driver, players, left_out, tunes)


def _by_tune(players: list[Participant], readings: list[list[float]]) -> ByPlayerAndTune:
    """From each player's passes as driven, to (tunes, players, rounds)."""
    rounds = [
        np.array(row, float).reshape(-1, len(player.order))[:, np.argsort(player.order)]
        for player, row in zip(players, readings, strict=True)
    ]
    return np.array(rounds).transpose(2, 0, 1)
