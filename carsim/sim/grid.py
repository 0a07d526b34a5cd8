"""Where further cars start: in columns behind the first, wherever the gym leaves room."""

import math
from collections.abc import Iterator
from itertools import count, product

from carsim.car.size import STANDARD
from carsim.sim.placement import Ray, Slot
from carsim.vector import DOWN, UP, Vector, along, cross, dot, sub
from carsim.world.gym import Spawn

ROW_M = 7.0
COLUMN_M = 3.5
ROWS = 8
"""Behind a spawn. After these, another pair of columns is filled."""
PAIRS = 16
HEADROOM_M = 40.0
"""Ground is looked for from this far above the spawn, since pieces are hollow."""
STEP_M = 1.0
"""A place that is further above or below the spawn is a second choice."""
EVEN_M = 0.05
STEEPEST = math.cos(math.radians(25.0))


def two_columns() -> Iterator[Slot]:
    """Without a look at the ground. The first is the start itself."""
    yield 0.0, 0.0, 0.0
    for row in count(1):
        yield ROW_M * row, 0.5 * COLUMN_M, 0.0
        yield ROW_M * row, -0.5 * COLUMN_M, 0.0


def free_slots(spawn: Spawn, yaw_deg: float, ray: Ray) -> Iterator[Slot]:
    """The spawn itself, then clear places at its height, then at others, and then the rest."""
    yield 0.0, 0.0, 0.0
    ahead = (math.cos(math.radians(yaw_deg)), math.sin(math.radians(yaw_deg)), 0.0)
    uneven, elsewhere = [], []
    for pair, row, side in product(range(PAIRS), range(1, ROWS + 1), (1, -1)):
        back_m, left_m = ROW_M * row, side * (pair + 0.5) * COLUMN_M
        point = along(along(spawn.position, ahead, -back_m), cross(UP, ahead), left_m)
        up_m = _even_ground_m(point, ahead, ray)
        if up_m is None:
            uneven.append((back_m, left_m, 0.0))
        elif abs(up_m) > STEP_M:
            elsewhere.append((back_m, left_m, up_m))
        else:
            yield back_m, left_m, up_m
    yield from sorted(elsewhere, key=lambda slot: round(abs(slot[2])))
    yield from uneven


def _even_ground_m(point: Vector, ahead: Vector, ray: Ray) -> float | None:
    """How far above a point the ground is, if it is one plane under all of a car."""
    above = along(point, UP, HEADROOM_M)
    middle = ray(above, DOWN, 4 * HEADROOM_M)
    if middle is None or middle.normal[2] < STEEPEST:
        return None
    centre = along(above, DOWN, middle.distance_m)
    for forward, left in product((-0.5, 0.0, 0.5), (-0.5, 0.5)):
        start = along(
            along(above, ahead, forward * STANDARD.length_m),
            cross(UP, ahead),
            left * STANDARD.width_m,
        )
        hit = ray(start, DOWN, 4 * HEADROOM_M)
        if (
            not hit
            or abs(dot(sub(along(start, DOWN, hit.distance_m), centre), middle.normal)) > EVEN_M
        ):
            return None
    return centre[2] - point[2]
