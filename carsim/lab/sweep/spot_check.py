"""Finds whether this build of carsim measures what another one stored."""

import math
import random
from collections.abc import Mapping

import numpy as np

from carsim.car.parameters import PARAMETERS
from carsim.lab.manoeuvre import Reading
from carsim.lab.sweep.grid import Grid
from carsim.lab.sweep.points import Point
from carsim.lab.sweep.workers import Workers

RELATIVE_TOLERANCE = 1e-4
ABSOLUTE_TOLERANCE = 1e-6
"""Room for arithmetic in another order, and far less than a plot can show."""


def still_holds(grid: Grid, stored: Mapping[int, Point], workers: Workers) -> bool:
    """Measures a few of the stored points again."""
    again = list(workers.measure(grid, sample(grid, sorted(stored))))
    return all(
        not point.failed and _agree(reading, stored[point.index].readings[name])
        for point in again
        for name, reading in point.readings.items()
    )


def sample(grid: Grid, indices: list[int]) -> list[int]:
    """Of these points, one for each choice of a key, and for its first, middle and last number."""
    chance, chosen = random.Random(0), set()
    for axis, places in zip(grid.axes, np.unravel_index(indices, grid.shape), strict=True):
        wanted = np.unique(places)
        if PARAMETERS[axis.key].is_number:
            wanted = wanted[[0, len(wanted) // 2, -1]]
        for place in wanted:
            chosen.add(indices[chance.choice(np.flatnonzero(places == place).tolist())])
    return sorted(chosen)


def _agree(one: Reading, other: Reading) -> bool:
    """A reason for having no number may have been reworded."""
    if isinstance(one, str) or isinstance(other, str):
        return isinstance(one, str) and isinstance(other, str)
    return math.isclose(one, other, rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE)
