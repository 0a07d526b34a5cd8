"""Finds the tune that strays least from a log, by Levenberg-Marquardt from several starts.

A slope costs a drive for each key, and a step only one. So each set of slopes is tried with several
dampings, where SciPy's `least_squares` would take the first step that helps.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from carsim.car.size import contradictions
from carsim.lab.fit.match.comparison import LogComparison
from carsim.lab.fit.match.keys import MatchKeys, Values, moved, place_in
from carsim.lab.manoeuvre import Series

LEADS = (0.0, 0.5, 1.0)
OUTLIER = 0.002
"""Larger gaps count less than their square, so that one crash doesn't decide the tune."""
EXACT = 1e-4
"""At this cost there is nothing left to find."""
CLOSE = 2e-3
"""Under this cost, a start is changed only for a clear gain."""
NOISE_MARGIN = 1.75
"""A preset this near the log's own noise is left as it is. A closer fit would predict worse."""
DAMPINGS = (0.03, 0.2, 1.0, 5.0)
PROBES = (0.02, 0.006, 0.05)
"""The steps, in places, that find slopes. When one leads nowhere, the next is used."""
GAIN = 0.02
"""A round must lower the cost by this share to count as progress."""
HEATS = ((4, 2), (2, 4), (1, 100))
"""How many starts are still in, and how many rounds each then gets."""
STANDS_OUT = 2.0
"""A whole preset is taken only if it is this many times nearer than every other."""
HOPELESS = 3.0
"""A start is out if it costs this many times the best."""

Attempt = tuple[Values, float | None]
"""A tune, and the lead of the log's controls."""
CompareAll = Callable[[Sequence[Attempt]], Iterable[LogComparison]]


@dataclass(frozen=True)
class ComparedTune:
    values: Values
    lead: float | None
    comparison: LogComparison

    @property
    def weights(self) -> Series:
        return np.asarray((1.0 + (self.comparison.gaps / OUTLIER) ** 2) ** -0.25)

    @property
    def median_gap(self) -> float:
        return float(np.median(np.abs(self.comparison.gaps)))

    def is_far_nearer_than(self, other: "ComparedTune") -> bool:
        return (
            STANDS_OUT * self.cost < other.cost or STANDS_OUT * self.median_gap < other.median_gap
        )

    @property
    def cost(self) -> float:
        """The soft L1 loss, scaled to read as a root mean square where gaps are small."""
        return OUTLIER * float(np.sqrt(2.0 * np.mean(self.weights**-2 - 1.0)))


class _Spent(Exception):
    """There are no trials left, or nothing is left to find."""


class MatchSearch:
    def __init__(self, base: Values, keys: MatchKeys, compare_all: CompareAll) -> None:
        self._base, self._keys, self._compare_all = keys.taken_from(base, base), keys, compare_all
        self.trials = self._limit = 0
        self._enough, self._is_recognised = EXACT, False
        self.origin: Values = self._base
        """The base, or the whole preset that took its place."""
        self._best: ComparedTune | None = None

    def run(self, trials: int, presets: Sequence[Values] = ()) -> ComparedTune:
        """Drives up to `trials` tunes, and returns the best."""
        self._limit = max(trials - min(len(self._keys.names), trials // 4), 1)
        with suppress(_Spent):
            tunes = self._starts(presets)
            self.origin = tunes[0].values
            if self._is_recognised and tunes[0].cost < CLOSE:
                tunes = [self._improved_throughout(tunes[0])]
            for count, rounds in HEATS:
                tunes = sorted(tunes, key=lambda tune: tune.cost)[:count]
                tunes = [tune for tune in tunes if tune.cost <= HOPELESS * tunes[0].cost]
                tunes = [self._improved(tune, rounds) for tune in tunes]
        assert self._best is not None
        self._limit = trials
        return self._without_needless_changes(self._best)

    def _starts(self, presets: Sequence[Values]) -> list[ComparedTune]:
        """The one preset that is far nearer than any other, or else the base and its variations.

        A variation has a preset's handling, but the base's body and springs.
        """
        (base,) = self._compare_anyway([(self._base, 0.0)])
        wholes = _distinct(self._base, (self._keys.whole(each, self._base) for each in presets))
        if self._limit <= 2 * len(LEADS) * len(wholes):
            return [base]
        tunes = [base, *self._compare_anyway([(values, 0.0) for values in wholes])]
        self._compare_anyway([(_cheapest(tunes).values, lead) for lead in LEADS[1:]])
        assert self._best is not None
        if lead := self._best.lead:
            tunes = self._compare_anyway([(tune.values, lead) for tune in tunes])
        first, *rest = sorted(tunes, key=lambda tune: tune.cost)
        if self._keys.are_usual and all(first.is_far_nearer_than(tune) for tune in rest):
            self._is_recognised = True
            if first.lead:
                self._enough = max(NOISE_MARGIN * self._timing_noise(first), EXACT)
            return [first]
        self._best = tunes[0]
        varied = _distinct(
            self._base, (self._keys.taken_from(each, self._base) for each in presets)
        )
        return [tunes[0], *self._compare_anyway([(values, lead) for values in varied])]

    def _timing_noise(self, tune: ComparedTune) -> float:
        """The cost of not knowing when, between two rows, a control changed."""
        self.trials += 1
        (other,) = self._compare_all([(tune.values, None)])
        gaps = other.gaps - tune.comparison.gaps
        return replace(tune, comparison=replace(other, gaps=gaps)).cost

    def _compare(self, attempts: Sequence[Attempt]) -> list[ComparedTune]:
        if self._best and self._best.cost < self._enough:
            raise _Spent
        return self._compare_anyway(attempts)

    def _compare_anyway(self, attempts: Sequence[Attempt]) -> list[ComparedTune]:
        """Leaves out tunes whose sizes contradict each other."""
        possible = [attempt for attempt in attempts if not any(contradictions(attempt[0]))]
        allowed = possible[: self._limit - self.trials]
        self.trials += len(allowed)
        found = zip(allowed, self._compare_all(allowed), strict=True)
        tunes = [ComparedTune(*attempt, comparison) for attempt, comparison in found]
        self._best = _cheapest([self._best, *tunes] if self._best else tunes)
        if len(allowed) < len(possible):
            raise _Spent
        return tunes

    def _improved(self, tune: ComparedTune, rounds: int) -> ComparedTune:
        probe = failures = 0
        for number in range(rounds):
            before = tune.cost
            if failures == 1 or number % 3 == 0:
                tune = self._with_best_choice(tune)
            tune = self._stepped(tune, PROBES[probe % len(PROBES)])
            failures = 0 if tune.cost < (1.0 - GAIN) * before else failures + 1
            probe += failures > 0
            if failures == len(PROBES):
                break
        return tune

    def _improved_throughout(self, start: ComparedTune) -> ComparedTune:
        """Ends the search unless most of the log gains.

        What is left of a close match may be only an unknown state at a moving start. A tune that
        made up for that would be worse everywhere else.
        """
        if start.median_gap < EXACT:
            raise _Spent
        tune = self._improved(start, 2)
        if tune.median_gap > start.median_gap / 2:
            self._best = start
            raise _Spent
        return tune

    def _with_best_choice(self, tune: ComparedTune) -> ComparedTune:
        attempts = [(values, tune.lead) for values in self._keys.alternatives(tune.values)]
        leads = [(tune.values, lead) for lead in LEADS if lead != tune.lead]
        return _cheapest([tune, *self._compare([*attempts, *leads])])

    def _stepped(self, tune: ComparedTune, probe: float) -> ComparedTune:
        from scipy.optimize import lsq_linear

        places = {
            varied: place_in(tune.values, varied) for varied in self._keys.smooth(tune.values)
        }
        steps = {varied: -probe if at + probe > 1.0 else probe for varied, at in places.items()}
        probes = {k: moved(tune.values, {k: at + steps[k]}) for k, at in places.items()}
        probes = {k: values for k, values in probes.items() if not any(contradictions(values))}
        if not (probed := self._compare([(values, tune.lead) for values in probes.values()])):
            return tune
        gaps, weights = tune.comparison.gaps, tune.weights
        rises = np.array([each.comparison.gaps - gaps for each in probed]).T
        slopes = weights[:, None] * rises / [steps[varied] for varied in probes]
        errors, origin = weights * gaps, np.array([places[varied] for varied in probes])
        attempts = []
        for damping in DAMPINGS:
            matrix = np.vstack([slopes, damping * np.linalg.norm(errors) * np.eye(len(origin))])
            wanted = np.pad(-errors, (0, len(origin)))
            step = lsq_linear(matrix, wanted, (-origin, 1.0 - origin), "bvls").x
            new = {
                k: at
                for k, at, by in zip(probes, origin + step, step, strict=True)
                if abs(by) > 1e-6
            }
            attempts.append((moved(tune.values, new), tune.lead))
        return _cheapest([tune, *probed, *self._compare(attempts)])

    def _without_needless_changes(self, best: ComparedTune) -> ComparedTune:
        allowed = (1.0 + GAIN) * best.cost + EXACT / 10
        with suppress(_Spent):
            for key in self._keys.names:
                if best.values[key] != self.origin[key]:
                    attempt = {**best.values, key: self.origin[key]}, best.lead
                    best = next(
                        (t for t in self._compare_anyway([attempt]) if t.cost <= allowed), best
                    )
        return best


def _distinct(base: Values, tunes: Iterable[Values]) -> list[Values]:
    """Those that differ from the base and from each other."""
    found = {frozenset(tune.items()): tune for tune in tunes if tune != base}
    return list(found.values())


def _cheapest(tunes: Iterable[ComparedTune]) -> ComparedTune:
    return min(tunes, key=lambda tune: tune.cost)
