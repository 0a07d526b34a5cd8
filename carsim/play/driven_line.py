"""The line that a car drove: for the autopilot to follow, and to measure other paths against."""

from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from carsim.compiler import Records
from carsim.units import TICK_HZ

if TYPE_CHECKING:
    from carsim.drivers.line import Line

Points = NDArray[np.float64]

STANDING_MPS = 0.5
LEAST_UPRIGHT = 0.7
"""The z of the ground's normal. A line is seen from above, so it can't go up a wall or a loop."""
BEYOND_S = 2.0
"""The line goes on this far past its end, or the autopilot would brake there."""
_MOST_POINTS = 240
_TURN_TICKS = TICK_HZ // 10


class DrivenLine:
    def __init__(self, cars: Records) -> None:
        """`cars` has one car's record at each tick."""
        self._cars = cars

    def furthest_m(self, cars: Records) -> float:
        """How far this other path gets from the line, seen from above."""
        starts, ways = self._segments
        places = _flat(cars["position"][_some_ticks(len(cars))])[:, None] - starts
        shares = np.clip((places * ways.conj()).real / np.maximum(np.abs(ways) ** 2, 1e-12), 0, 1)
        return float(np.abs(places - shares * ways).min(axis=1).max())

    @cached_property
    def _segments(self) -> tuple[NDArray[np.complex128], NDArray[np.complex128]]:
        """Where each straight part of the line starts, and the way to its end."""
        cars = self._cars
        points = _flat(np.concatenate([cars["position"][_some_ticks(len(cars))], _beyond(cars)]))
        return points[:-1], np.diff(points)

    @cached_property
    def parts(self) -> list[tuple[range, "Line"]]:
        """Each part that can be followed, with its ticks."""
        from carsim.drivers.line import MAX_SPEED_MPS, has_length, line_through

        cars, lines = self._cars, []
        reverses = (cars["throttle"] < 0.0) & (cars["forward_mps"] < 0.0)
        usable = (cars["speed_mps"] > STANDING_MPS) & ~reverses
        usable &= cars["ground_normal"][:, 2] > LEAST_UPRIGHT
        breaks = np.flatnonzero(np.diff(usable) | (np.diff(cars["placements"]) != 0)) + 1
        for first, end in pairwise([0, *breaks.tolist(), len(cars)]):
            part = cars[first:end]
            if usable[first] and has_length(part["position"]):
                beyond = _beyond(part)
                speeds = np.pad(part["speed_mps"], (0, len(beyond)), "edge").clip(0, MAX_SPEED_MPS)
                line = line_through(np.concatenate([part["position"], beyond]), speeds)
                lines.append((range(first, end), line))
        return lines


def _beyond(cars: Records) -> Points:
    """Where the car would be next, if it kept its speed and its bend."""
    before, last = _flat(cars["velocity"][[max(len(cars) - 1 - _TURN_TICKS, 0), -1]])
    turn = np.clip(np.angle(last * before.conj()), -0.15, 0.15)
    steps = np.arange(round(BEYOND_S * TICK_HZ / _TURN_TICKS)) + 0.5
    way = np.cumsum(last * np.exp(1j * turn * steps)) * _TURN_TICKS / TICK_HZ
    points: Points = cars["position"][-1] + np.column_stack([way.real, way.imag, 0.0 * steps])
    return points


def _flat(vectors: Points) -> NDArray[np.complex128]:
    return vectors[:, 0] + 1j * vectors[:, 1]


def _some_ticks(count: int) -> NDArray[np.int_]:
    return np.linspace(0, count - 1, min(count, _MOST_POINTS)).round().astype(int)
