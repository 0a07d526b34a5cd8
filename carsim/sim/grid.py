"""The starting grid: columns of cars behind the first car, wherever the gym has room."""

import math
from collections.abc import Iterator
from itertools import count, product

from carsim.car.size import STANDARD
from carsim.sim.placement import Site, Slot, level_heading, site_on
from carsim.sim.room import Footprint, Room
from carsim.vector import DOWN, UP, Vector, along, cross, dot, sub
from carsim.world.gym import Spawn

# Lengths are for the standard size, and grow with the car's.
ROW_M = 7.0
COLUMN_M = 3.5
STEP_M = 1.0
"""Places that are more than this above or below the spawn are used only as a second choice."""
EVEN_M = 0.05

ROWS = 8
"""The number of rows behind a spawn. When they are full, another pair of columns is used."""
PAIRS = 16
HEADROOM_M = 40.0
"""If the spawn's own floor has no room, the search for ground starts this far above it."""
STEEPEST = math.cos(math.radians(25.0))


def two_columns(largest: Footprint) -> Iterator[Slot]:
    """Slots in two columns, without checking the ground. The first slot is the start itself."""
    yield 0.0, 0.0, 0.0
    row_m, column_m = spacing_m(largest)
    for row in count(1):
        yield row_m * row, 0.5 * column_m, 0.0
        yield row_m * row, -0.5 * column_m, 0.0


def free_slots(spawn: Spawn, yaw_deg: float, room: Room) -> Iterator[Slot]:
    """Yields slots, best first: the spawn, free places at its height, other free places, the rest.

    `room` must be for a car that is at least as large as every other.
    """
    yield 0.0, 0.0, 0.0
    ahead, (row_m, column_m) = level_heading(yaw_deg), spacing_m(room.car)
    step_m = STEP_M * room.car.height_m / STANDARD.height_m
    uneven, elsewhere = [], []
    for pair, row, side in product(range(PAIRS), range(1, ROWS + 1), (1, -1)):
        back_m, left_m = row_m * row, side * (pair + 0.5) * column_m
        point = along(along(spawn.position, ahead, -back_m), cross(UP, ahead), left_m)
        site = _free_site(along(point, UP, HEADROOM_M), ahead, room)
        if site is None or abs(site.point[2] - point[2]) > step_m:
            under_a_roof = _free_site(along(point, UP, step_m), ahead, room)
            if under_a_roof and not room.is_buried(under_a_roof.point):
                site = under_a_roof if abs(under_a_roof.point[2] - point[2]) <= step_m else site
        if site is None:
            uneven.append((back_m, left_m, 0.0))
        elif abs(up_m := site.point[2] - point[2]) > step_m:
            elsewhere.append((back_m, left_m, up_m))
        else:
            yield back_m, left_m, up_m
    yield from sorted(elsewhere, key=lambda slot: round(abs(slot[2]) / step_m))
    yield from uneven


def spacing_m(car: Footprint) -> tuple[float, float]:
    """The distance between rows, and between columns."""
    return ROW_M * (car.length_m / STANDARD.length_m), COLUMN_M * (car.width_m / STANDARD.width_m)


def _free_site(above: Vector, ahead: Vector, room: Room) -> Site | None:
    """The ground below a point, if it is flat under the whole car and nothing stands on it."""
    car, middle = room.car, room.ray(above, DOWN, 4 * HEADROOM_M)
    if middle is None or middle.normal[2] < STEEPEST:
        return None
    site = site_on(along(above, DOWN, middle.distance_m), middle.normal, ahead)
    for forward, left in product((-0.5, 0.0, 0.5), (-0.5, 0.5)):
        start = along(above, ahead, forward * car.length_m)
        start = along(start, cross(UP, ahead), left * car.width_m)
        hit = room.ray(start, DOWN, 4 * HEADROOM_M)
        if hit is None:
            return None
        off_m = dot(sub(along(start, DOWN, hit.distance_m), site.point), middle.normal)
        if abs(off_m) > EVEN_M * (car.height_m / STANDARD.height_m):
            return None
    return None if room.is_blocked(site) or room.is_taken(site) else site
