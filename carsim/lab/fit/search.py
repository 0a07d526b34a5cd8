"""Optuna explores the whole range, choices and plateaus included. Least squares then closes in.

The cost is the sum of the squared errors, and a little for each step away from the base. That
little decides between tunes that meet the targets equally well.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from carsim.car.tune import Tune
from carsim.lab import ranges
from carsim.lab.catalogue import measure_changed
from carsim.lab.extras import missing_extra
from carsim.lab.fit.goal import NO_NUMBER_ERROR, TOLERANCE, Target, VariedKey
from carsim.lab.manoeuvre import Reading, Series
from carsim.parameters import Value

NEARNESS = 0.04
"""Moving a parameter across its whole range costs as much as missing a target by this share."""
EXPLORING_SHARE = 0.4
PROBE = 0.015
"""The step, in places, that finds a slope. Times come in whole ticks, so it cannot be tiny."""
NEEDLESS = 0.002
"""A change is undone if no error grows by more than this without it."""


@dataclass(frozen=True)
class MeasuredTune:
    changes: Mapping[str, Value]
    readings: Mapping[str, Reading]
    errors: Series
    distances: Series

    @property
    def residuals(self) -> Series:
        return np.concatenate([self.errors, NEARNESS * self.distances])

    @property
    def cost(self) -> float:
        return float(self.residuals @ self.residuals)


class _OutOfTrials(Exception):
    pass


class Search:
    def __init__(
        self,
        base: Tune,
        targets: Sequence[Target],
        varied_keys: Sequence[VariedKey],
        seed: int = 0,
        advance: Callable[[], None] = lambda: None,
    ) -> None:
        self._base, self._targets, self._varied_keys, self._seed = base, targets, varied_keys, seed
        self._advance = advance
        self._tried: dict[tuple[Value, ...], MeasuredTune] = {}
        self._limit = 0

    @property
    def trials(self) -> int:
        """How many tunes were measured."""
        return len(self._tried)

    @property
    def best(self) -> MeasuredTune | None:
        """So far."""
        return min(self._tried.values(), key=lambda candidate: candidate.cost, default=None)

    def run(self, trials: int) -> MeasuredTune:
        """Measures up to `trials` tunes, and returns the best."""
        study = _new_study(self._seed)
        self._limit = trials - min(len(self._varied_keys), trials // 4)  # the rest is for undoing
        start = self._try({varied.key: self._start(varied) for varied in self._varied_keys})
        with suppress(_OutOfTrials):
            self._explore(study, start, round(EXPLORING_SHARE * trials))
            found = self.best or start
            # From the base too, since the nearest tune that fits is usually downhill from it.
            for candidate in (start,) if found is start else (found, start):
                self._close_in(candidate, np.zeros(len(self._targets)))
            self._rescue(start)
        self._limit = trials
        return self._without_needless_changes(self.best or start)

    def _start(self, varied: VariedKey) -> Value:
        value = self._base.values[varied.key]
        if varied.is_number and not varied.low <= varied.number(value) <= varied.high:
            return varied.value(varied.place(value))
        return value

    def _try(self, changes: Mapping[str, Value]) -> MeasuredTune:
        key = tuple(changes[varied.key] for varied in self._varied_keys)
        if key not in self._tried:
            if self.trials >= self._limit:
                raise _OutOfTrials
            names = [target.metric.name for target in self._targets]
            readings = measure_changed(self._base, changes, names, self._seed)
            errors = np.array([t.error(readings[t.metric.name]) for t in self._targets])
            # Squashed, so that a target far out of reach leaves the others their say.
            errors = np.clip(np.arcsinh(errors), -NO_NUMBER_ERROR, NO_NUMBER_ERROR)
            errors[[isinstance(readings[name], str) for name in names]] = NO_NUMBER_ERROR
            away = [k.distance(changes[k.key], self._base.values[k.key]) for k in self._varied_keys]
            self._tried[key] = MeasuredTune(dict(changes), readings, errors, np.array(away))
            self._advance()
        return self._tried[key]

    def _explore(self, study: Any, start: MeasuredTune, trials: int) -> None:
        def suggested(trial: Any, varied: VariedKey) -> Any:
            if varied.is_number:
                return varied.value(trial.suggest_float(varied.key, 0.0, 1.0))
            return trial.suggest_categorical(varied.key, ranges.choices(varied.key))

        study.enqueue_trial(
            {varied.key: _coordinate(varied, start) for varied in self._varied_keys}
        )
        for _ in range(trials):
            trial = study.ask()
            candidate = self._try(
                {varied.key: suggested(trial, varied) for varied in self._varied_keys}
            )
            study.tell(trial, candidate.cost)

    def _rescue(self, start: MeasuredTune) -> None:
        """A target out of reach stalls the search. This holds it there, and tries for the rest."""
        for given_up in range(1, len(self._targets)):
            best = self.best or start
            worst_first = np.argsort(-np.abs(best.errors))
            if abs(best.errors[worst_first[given_up]]) < TOLERANCE / 5:
                return
            accepted = best.errors.copy()
            accepted[worst_first[given_up:]] = 0.0
            self._close_in(best, accepted)

    def _close_in(self, start: MeasuredTune, accepted_errors: Series) -> None:
        from scipy.optimize import least_squares

        varied_keys = [
            varied for varied in self._varied_keys if varied.is_number and not varied.is_whole
        ]
        accepted = np.pad(accepted_errors, (0, len(self._varied_keys)))

        def residuals(places: Series) -> Series:
            moved = {
                varied.key: varied.value(at) for varied, at in zip(varied_keys, places, strict=True)
            }
            return self._try({**start.changes, **moved}).residuals - accepted

        def slopes(places: Series) -> Series:
            steps = np.where(places + PROBE > 1.0, -PROBE, PROBE)
            here = residuals(places)
            rises = np.array([residuals(places + step) - here for step in np.diag(steps)])
            return np.asarray(rises.T / steps)

        if varied_keys:
            places = np.array([_coordinate(varied, start) for varied in varied_keys])
            least_squares(
                residuals, places, slopes, (0.0, 1.0), "dogbox", xtol=1e-3, ftol=1e-3, max_nfev=20
            )

    def _without_needless_changes(self, best: MeasuredTune) -> MeasuredTune:
        allowed = np.abs(best.errors) + NEEDLESS
        with suppress(_OutOfTrials):
            for varied in self._varied_keys:
                undone = self._try({**best.changes, varied.key: self._start(varied)})
                if (np.abs(undone.errors) <= allowed).all():
                    best = undone
        return best


def _coordinate(varied: VariedKey, candidate: MeasuredTune) -> Value:
    value = candidate.changes[varied.key]
    return varied.place(value) if varied.is_number else value


def _new_study(seed: int) -> Any:
    try:
        import optuna
    except ImportError as error:
        raise missing_extra("carsim fit", "Optuna", "fit") from error
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    return optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
