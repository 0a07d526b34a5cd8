"""What a sweep measures: a base tune, the values of some parameters, and metrics."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from carsim.car.parameters import PARAMETERS
from carsim.car.tune import Tune
from carsim.errors import InputError
from carsim.lab import ranges
from carsim.lab.scenario import USUAL, Scenario
from carsim.parameters import Value

MAX_POINTS = 100_000
MAX_KEYS = 8


@dataclass(frozen=True)
class Axis:
    key: str
    values: tuple[Value, ...]


@dataclass(frozen=True)
class Grid:
    tune: Tune
    axes: tuple[Axis, ...]
    metrics: tuple[str, ...]
    seed: int = 0
    scenario: Scenario = USUAL

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(axis.values) for axis in self.axes)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def point(self, index: int) -> dict[str, Value]:
        """The last axis changes fastest."""
        places = np.unravel_index(index, self.shape)
        return {axis.key: axis.values[at] for axis, at in zip(self.axes, places, strict=True)}


def parse_axes(texts: Sequence[str]) -> tuple[Axis, ...]:
    """Each is KEY=LO:HI:N, KEY=A,B,C, or the key of a choice or switch alone."""
    if len(texts) > MAX_KEYS:
        raise InputError(f"sweep: {len(texts)} keys, and the limit is {MAX_KEYS}. Drop some.")
    axes = tuple(map(_axis, texts))
    for key, times in Counter(axis.key for axis in axes).items():
        if times > 1:
            raise InputError(f'sweep: "{key}" is swept twice. Keep one.')
    _check_size(math.prod(len(axis.values) for axis in axes), "sweep")
    return axes


def _axis(text: str) -> Axis:
    spelled, _, given = (part.strip() for part in text.partition("="))
    where = f"{text:.80}"
    key = ranges.physical_key(spelled, where)
    parts = given.split(":")
    if PARAMETERS[key].is_curve:
        values = ranges.curves(key, given, where)
    elif not given and not PARAMETERS[key].is_number:
        values = list(ranges.choices(key))
    elif given and len(parts) == 1:
        values = [ranges.checked(key, part.strip(" \"'"), where) for part in given.split(",")]
    elif len(parts) == 3:
        values = _spaced(key, *ranges.ends(key, parts[0], parts[1], where), parts[2].strip(), where)
    else:
        raise InputError(f"{where}: write {key}=LOW:HIGH:COUNT, or a list as in {key}=A,B,C.")
    return Axis(key, tuple(dict.fromkeys(values)))


def _spaced(key: str, low: float, high: float, count: str, where: str) -> list[Value]:
    if not (count.isascii() and count.isdigit() and len(count) < 100 and int(count) > 0):
        raise InputError(f'{where}: the count must be a whole number from 1, not "{count:.40}".')
    _check_size(int(count), where)
    values = np.linspace(low, high, int(count))
    if isinstance(PARAMETERS[key].default, int):
        return [round(value) for value in values]
    # So that 0:1:11 gives 0.3, as it would be typed, and not 0.30000000000000004.
    return [round(float(value), 12) + 0.0 for value in values]


def _check_size(points: int, where: str) -> None:
    if points > MAX_POINTS:
        raise InputError(
            f"{where}: that is {points:,} points, and the limit is {MAX_POINTS:,}. "
            "Use fewer steps, or let `carsim fit` search."
        )
