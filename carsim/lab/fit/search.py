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
from carsim.lab import spans
from carsim.lab.catalogue import measure
from carsim.lab.extras import missing_extra
from carsim.lab.fit.goal import NO_NUMBER_ERROR, TOLERANCE, Knob, Target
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
        knobs: Sequence[Knob],
        seed: int = 0,
        advance: Callable[[], None] = lambda: None,
    ) -> None:
        self._base, self._targets, self._knobs, self._seed = base, targets, knobs, seed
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
        self._limit = trials - min(len(self._knobs), trials // 4)  # the rest is for undoing
        start = self._try({knob.key: self._start(knob) for knob in self._knobs})
        with suppress(_OutOfTrials):
            self._explore(study, start, round(EXPLORING_SHARE * trials))
            found = self.best or start
            # From the base too, since the nearest tune that fits is usually downhill from it.
            for candidate in (start,) if found is start else (found, start):
                self._close_in(candidate, np.zeros(len(self._targets)))
            self._rescue(start)
        self._limit = trials
        return self._without_needless_changes(self.best or start)

    def _start(self, knob: Knob) -> Value:
        value = self._base.values[knob.key]
        if knob.is_number and not knob.low <= float(value) <= knob.high:
            return knob.value(knob.place(float(value)))
        return value

    def _try(self, changes: Mapping[str, Value]) -> MeasuredTune:
        key = tuple(changes[knob.key] for knob in self._knobs)
        if key not in self._tried:
            if self.trials >= self._limit:
                raise _OutOfTrials
            names = [target.metric.name for target in self._targets]
            readings = measure(self._base.changed(changes), names, self._seed)
            errors = np.array([t.error(readings[t.metric.name]) for t in self._targets])
            # Squashed, so that a target far out of reach leaves the others their say.
            errors = np.clip(np.arcsinh(errors), -NO_NUMBER_ERROR, NO_NUMBER_ERROR)
            errors[[isinstance(readings[name], str) for name in names]] = NO_NUMBER_ERROR
            away = [k.distance(changes[k.key], self._base.values[k.key]) for k in self._knobs]
            self._tried[key] = MeasuredTune(dict(changes), readings, errors, np.array(away))
            self._advance()
        return self._tried[key]

    def _explore(self, study: Any, start: MeasuredTune, trials: int) -> None:
        def suggested(trial: Any, knob: Knob) -> Any:
            if knob.is_number:
                return knob.value(trial.suggest_float(knob.key, 0.0, 1.0))
            return trial.suggest_categorical(knob.key, spans.choices(knob.key))

        study.enqueue_trial({knob.key: _coordinate(knob, start) for knob in self._knobs})
        for _ in range(trials):
            trial = study.ask()
            candidate = self._try({knob.key: suggested(trial, knob) for knob in self._knobs})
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

        knobs = [knob for knob in self._knobs if knob.is_number and not knob.is_whole]
        accepted = np.pad(accepted_errors, (0, len(self._knobs)))

        def residuals(places: Series) -> Series:
            moved = {knob.key: knob.value(at) for knob, at in zip(knobs, places, strict=True)}
            return self._try({**start.changes, **moved}).residuals - accepted

        def slopes(places: Series) -> Series:
            steps = np.where(places + PROBE > 1.0, -PROBE, PROBE)
            here = residuals(places)
            rises = np.array([residuals(places + step) - here for step in np.diag(steps)])
            return np.asarray(rises.T / steps)

        if knobs:
            places = np.array([_coordinate(knob, start) for knob in knobs])
            least_squares(
                residuals, places, slopes, (0.0, 1.0), "dogbox", xtol=1e-3, ftol=1e-3, max_nfev=20
            )

    def _without_needless_changes(self, best: MeasuredTune) -> MeasuredTune:
        allowed = np.abs(best.errors) + NEEDLESS
        with suppress(_OutOfTrials):
            for knob in self._knobs:
                undone = self._try({**best.changes, knob.key: self._start(knob)})
                if (np.abs(undone.errors) <= allowed).all():
                    best = undone
        return best


def _coordinate(knob: Knob, candidate: MeasuredTune) -> Value:
    value = candidate.changes[knob.key]
    return knob.place(float(value)) if knob.is_number else value


def _new_study(seed: int) -> Any:
    try:
        import optuna
    except ImportError as error:
        raise missing_extra("carsim fit", "Optuna", "fit") from error
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    return optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
