"""A lap that a car has ended."""

from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from carsim.sim.laps.course import LapCourse
from carsim.sim.state import VOIDS


class Lap(NamedTuple):
    number: int
    """From 1."""
    time_s: float
    sectors_s: tuple[float, ...]
    void: str
    """Why its time doesn't count, or empty."""

    @classmethod
    def last_of(cls, car: np.void, course: LapCourse) -> Self:
        """The car's last lap. Call it before the car ends another sector."""
        ends_s = [0.0, *car["splits_s"][: len(course.gates_m)].tolist()]
        sectors_s = tuple(end - start for start, end in pairwise(ends_s))
        void = VOIDS[car["last_void"]]
        return cls(int(car["lap_ends"]), float(car["last_lap_s"]), sectors_s, void)
