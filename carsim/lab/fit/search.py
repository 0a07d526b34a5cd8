"""Finds a tune that meets targets: least squares from the base, and from elsewhere if that fails.

The cost is the sum of the squared errors, plus a little for each step away from the base. That
little decides between tunes that meet the targets equally well.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from carsim.car.tune import Tune
from carsim.lab import ranges
from carsim.lab.fit.goal import NO_NUMBER_ERROR, TOLERANCE, Target, VariedKey
from carsim.lab.manoeuvre import Reading, Series
from carsim.parameters import Value

NEARNESS = 0.04
"""Moving a parameter across its whole range costs as much as missing a target by this share."""
CLOSE_ENOUGH = TOLERANCE / 8
"""The search ends when every error is under this."""
EXPLORING_SHARE = 0.3
RESTARTS = 3
PROBES = (0.025, 0.1)
"""The steps, in places, that find a slope. Times are whole ticks, so a small one may show none."""
PUSHES = (0.1, 0.3, 1.0)
"""Shares of the way to the end of each range."""
NEEDLESS = 0.002
"""A change is undone if no error grows by more than this without it."""

Changes = Mapping[str, Value]
Measure = Callable[[Changes, Sequence[str]], Mapping[str, Reading]]
"""Gives the named metrics of the base with these changes."""


@dataclass(frozen=True)
class MeasuredTune:
    changes: Changes
    """A value for every varied key."""
    readings: Mapping[str, Reading]
    errors: Series
    distances: Series

    @property
    def cost(self) -> float:
        return float(self.errors @ self.errors + NEARNESS**2 * self.distances @ self.distances)

    @property
    def is_close_enough(self) -> bool:
        return bool(np.abs(self.errors).max() <= CLOSE_ENOUGH)


class _Finished(Exception):
    """The search is close enough, out of trials or cancelled."""


class Search:
    def __init__(
        self,
        base: Tune,
        targets: Sequence[Target],
        varied_keys: Sequence[VariedKey],
        measure: Measure,
        cancelled: Callable[[], bool] = lambda: False,
    ) -> None:
        self._base, self._targets, self._varied_keys = base, targets, varied_keys
        self._measure, self._cancelled = measure, cancelled
        self._tried: dict[tuple[Value, ...], MeasuredTune] = {}
        self._limit = 0

    @property
    def tried(self) -> list[MeasuredTune]:
        return list(self._tried.values())

    @property
    def best(self) -> MeasuredTune:
        """So far. A tune that has moved a held metric is the last resort."""
        return min(self.tried, key=lambda tune: (not self._holds(tune), tune.cost))

    def run(self, trials: int, seed: int | None = 0, hint: Changes | None = None) -> MeasuredTune:
        """Measures up to `trials` tunes, and returns the best.

        `seed` decides the random tunes that it explores. With None, it explores none. `hint` is a
        tune to start from, in place of the base.
        """
        self._limit = trials - min(len(self._varied_keys), trials // 4)  # the rest is for undoing
        start = self._try({varied.key: self._start(varied) for varied in self._varied_keys})
        with suppress(_Finished):
            self._close_in(self._attempt({**start.changes, **(hint or {})}))
            self._restart(self._guesses(start), 1)
            if seed is not None:
                self._restart(self._samples(round(EXPLORING_SHARE * trials), seed), RESTARTS)
        self._limit = trials
        return self._without_needless_changes(self.best)

    def _holds(self, tune: MeasuredTune) -> bool:
        return all(t.is_met(tune.readings[t.metric.name]) for t in self._targets if t.is_held)

    def _start(self, varied: VariedKey) -> Value:
        value = self._base.values[varied.key]
        if varied.is_number and not varied.low <= varied.number(value) <= varied.high:
            return varied.value(varied.place(value))
        return value

    def _try(self, changes: Changes) -> MeasuredTune:
        key = tuple(changes[varied.key] for varied in self._varied_keys)
        if key not in self._tried:
            if self._tried and (len(self._tried) >= self._limit or self._cancelled()):
                raise _Finished
            readings = self._measure(changes, [target.metric.name for target in self._targets])
            errors = np.array([t.residual(readings[t.metric.name]) for t in self._targets])
            away = [k.distance(changes[k.key], self._base.values[k.key]) for k in self._varied_keys]
            self._tried[key] = MeasuredTune(dict(changes), readings, errors, np.array(away))
        return self._tried[key]

    def _attempt(self, changes: Changes) -> MeasuredTune:
        """Tries a tune, and ends the search if that is close enough."""
        if (tune := self._try(changes)).is_close_enough:
            raise _Finished
        return tune

    def _restart(self, candidates: Iterable[Changes], count: int) -> None:
        """Closes in again from the best few of these."""
        for tune in sorted(map(self._attempt, candidates), key=lambda tune: tune.cost)[:count]:
            self._close_in(tune)
            self._rescue()

    def _guesses(self, start: MeasuredTune) -> Iterator[Changes]:
        """For where slopes show nothing: each choice, and all keys pushed the way that should help.

        Stronger brakes do nothing while the tires limit them, and the other way round.
        """
        best = self.best
        for varied in self._varied_keys:
            if not varied.is_number:
                yield from ({**best.changes, varied.key: c} for c in ranges.choices(varied.key))
        numbers = [varied for varied in self._varied_keys if varied.is_number]
        for target in self._targets:
            reading = start.readings[target.metric.name]
            if isinstance(reading, str) or target.is_met(best.readings[target.metric.name]):
                continue
            metric, top = target.metric, float(reading < target.value)
            ends = dict.fromkeys(metric.rises_with, top) | dict.fromkeys(metric.falls_with, 1 - top)
            places = {k: k.place(start.changes[k.key]) for k in numbers if k.key in ends}
            for share in PUSHES:
                pushed = {
                    k.key: k.value(at + share * (ends[k.key] - at)) for k, at in places.items()
                }
                yield {**best.changes, **pushed}

    def _samples(self, count: int, seed: int) -> Iterator[Changes]:
        """Tunes that cover every range evenly."""
        from scipy.stats.qmc import LatinHypercube

        for places in LatinHypercube(len(self._varied_keys), seed=seed).random(count):
            yield {k.key: k.value(at) for k, at in zip(self._varied_keys, places, strict=True)}

    def _rescue(self) -> None:
        """A target out of reach stalls the search. This gives it up, and tries for the rest."""
        for given_up in range(1, len(self._targets)):
            best = self.best
            worst_first = np.argsort(-np.abs(best.errors))
            if abs(best.errors[worst_first[given_up]]) < TOLERANCE / 5:
                return
            accepted = best.errors.copy()
            accepted[worst_first[given_up:]] = 0.0
            self._close_in(best, accepted)

    def _close_in(self, start: MeasuredTune, accepted_errors: Series | float = 0.0) -> None:
        from scipy.optimize import least_squares

        varied_keys = [varied for varied in self._varied_keys if varied.is_smooth]
        if not varied_keys:
            return
        origin = np.array([varied.place(start.changes[varied.key]) for varied in varied_keys])

        def errors(places: Series) -> Series:
            moved = {
                varied.key: varied.value(at)
                for varied, at, was in zip(varied_keys, places, origin, strict=True)
                if at != was
            }
            return self._attempt({**start.changes, **moved}).errors - accepted_errors

        def slope(places: Series, axis: Series) -> Series:
            for probe in PROBES:
                for step in (s for s in (probe, -probe) if 0.0 <= places @ axis + s <= 1.0):
                    rise = errors(places + step * axis) - errors(places)
                    if not rise.any():
                        break
                    if rise.max() < NO_NUMBER_ERROR / 2:  # else a cliff, so try the other side
                        return rise / step
            return np.zeros(len(self._targets))

        def slopes(places: Series) -> Series:
            axes = np.eye(len(places))
            # The added rows damp each step, so a key that barely helps is barely moved.
            return np.vstack(
                [np.transpose([slope(places, axis) for axis in axes]), NEARNESS * axes]
            )

        def residuals(places: Series) -> Series:
            return np.pad(errors(places), (0, len(places)))

        least_squares(
            residuals, origin, slopes, (0.0, 1.0), "dogbox", xtol=1e-3, ftol=1e-2, max_nfev=12
        )

    def _without_needless_changes(self, best: MeasuredTune) -> MeasuredTune:
        allowed = np.abs(best.errors) + NEEDLESS
        with suppress(_Finished):
            for varied in self._varied_keys:
                undone = self._try({**best.changes, varied.key: self._start(varied)})
                if (np.abs(undone.errors) <= allowed).all() and self._holds(undone):
                    best = undone
        return best
