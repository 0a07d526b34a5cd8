"""Which car of a simulation has which tune."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from carsim.car.model import build_model
from carsim.car.tune import DEFAULT_PRESET, Tune, load_tune
from carsim.compiler import Records
from carsim.errors import InputError, whole_number

MAX_CARS = 256

CarName = str | os.PathLike[str] | Tune


@dataclass(frozen=True)
class TuneSet:
    """A car without a tune of its own shares the first car's, and follows each change to it."""

    first: Tune
    own: Mapping[int, Tune] = field(default_factory=dict)
    """The tunes of cars that have their own, by car number (from 1)."""

    def of(self, number: int) -> Tune:
        return self.own.get(number, self.first)

    def models(self, cars: int) -> Records:
        """A Model for each car."""
        models = np.repeat(build_model(self.first.values), cars)
        for number, tune in self.own.items():
            models[number] = build_model(tune.values)[0]
        return models

    def with_tune(self, number: int, tune: Tune, cars: int) -> "TuneSet":
        """A copy with one car's tune replaced. No other car's tune changes."""
        if number:
            return TuneSet(self.first, {**self.own, number: tune})
        return TuneSet(tune, {other: self.of(other) for other in range(1, cars)})

    def each_changed(self, change: Callable[[Tune], Tune]) -> "TuneSet":
        return TuneSet(change(self.first), {n: change(tune) for n, tune in self.own.items()})


def as_tune(car: CarName) -> Tune:
    return car if isinstance(car, Tune) else load_tune(car)


def chosen_tunes(car: CarName, cars: int | Sequence[CarName | None]) -> tuple[TuneSet, int]:
    """The tunes and the number of cars, from the two arguments of a Simulation."""
    if isinstance(cars, str | bytes) or not isinstance(cars, Sequence):
        if isinstance(cars, str | os.PathLike | Tune):
            raise InputError(f'"cars" must be a count or a list, as in cars=[{cars!r:.60}].')
        return TuneSet(as_tune(car)), whole_number('"cars"', cars, 1, MAX_CARS)
    if not 1 <= len(cars) <= MAX_CARS:
        raise InputError(f'"cars" must list from 1 to {MAX_CARS} cars, not {len(cars)}.')
    if cars[0] is not None and car != DEFAULT_PRESET:
        raise InputError('"car" and "cars" both name the first car. Give only one of them.')
    loaded: dict[object, Tune] = {}
    own = {n: _listed(n, name, loaded) for n, name in enumerate(cars) if name is not None}
    return TuneSet(own.pop(0) if 0 in own else as_tune(car), own), len(cars)


def _listed(number: int, name: object, loaded: dict[object, Tune]) -> Tune:
    if isinstance(name, Tune):
        return name
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"cars[{number}]: give a car's name or path, not {name!r:.60}.")
    if name not in loaded:
        try:
            loaded[name] = load_tune(name)
        except InputError as error:
            raise InputError(f"cars[{number}]: {error}") from None
    return loaded[name]
