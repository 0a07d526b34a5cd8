"""Looks one tick ahead for the hull: what it may touch, and what it must not pass through."""

import math

import numpy as np
from numpy.typing import NDArray

from carsim.car.body import MAX_ROWS, velocity_at
from carsim.car.shape import HULL
from carsim.car.solver import UNLIMITED, add_row, solve
from carsim.car.state import TOUCH_CAR, TOUCH_GROUND
from carsim.compiler import Record, Records, entry, kernel
from carsim.sim.bvh import next_in_box
from carsim.sim.ground import covers
from carsim.units import TICK_S
from carsim.vector import (
    Axes,
    Vector,
    add,
    along,
    dot,
    highest,
    length,
    load,
    lowest,
    scale,
    sub,
    to_local,
    to_world,
)

NEAR_M = 0.03
DENT_M = 0.05
"""PyBullet resolves a contact this deep. A faster one is slowed here, or it might tunnel."""
CONTACT_M = 0.2
"""PyBullet makes no contact across a wider gap."""
PASSES = 3
"""Stopping one corner swings another toward the ground."""

_SPHERES = np.array(HULL)
_HALF_SIZE = tuple(np.max(np.abs(_SPHERES[:, :3]) + _SPHERES[:, 3:], axis=0).tolist())
_FLOOR_M = float(np.min(_SPHERES[:, 2] - _SPHERES[:, 3]))
_BOX_CENTRE = (0.0, 0.0, (_HALF_SIZE[2] + _FLOOR_M) / 2)
_BOX_HALF = (_HALF_SIZE[0], _HALF_SIZE[1], (_HALF_SIZE[2] - _FLOOR_M) / 2)
_RADIUS_M = math.hypot(*_HALF_SIZE)


@kernel
def guard_hull(body: Record, car: Record, nodes: Records, triangles: Records, axes: Axes) -> None:
    """Sets TOUCH_GROUND when the hull is near any, which spares PyBullet the search otherwise."""
    car.touching = 0
    before = load(body.velocity)
    for _ in range(PASSES):
        rows = body.row_count
        _look_ahead(body, car, nodes, triangles, axes)
        if body.row_count == rows:
            break
        solve(body)
    car.impacts_mps += length(sub(load(body.velocity), before))


@kernel
def _look_ahead(body: Record, car: Record, nodes: Records, triangles: Records, axes: Axes) -> None:
    position = load(car.position)
    centre = add(position, to_world(axes, _BOX_CENTRE))
    moved = along(centre, to_world(axes, load(body.velocity)), TICK_S)
    swing_m = NEAR_M + _RADIUS_M * length(load(body.spin)) * TICK_S
    extent = (
        swing_m + _box_reach((axes[0][0], axes[1][0], axes[2][0])),
        swing_m + _box_reach((axes[0][1], axes[1][1], axes[2][1])),
        swing_m + _box_reach((axes[0][2], axes[1][2], axes[2][2])),
    )
    low, high = sub(lowest(centre, moved), extent), add(highest(centre, moved), extent)
    stopped = 0  # a bit for each sphere that has a row from this pass
    index = next_in_box(nodes, 0, low, high)
    while index < len(nodes):
        node = nodes[index]
        triangle = triangles[node.triangle]
        face = to_local(axes, load(triangle.normal))
        height_m = dot(load(triangle.normal), sub(position, load(triangle.a)))
        reach_m = _box_reach(face) + swing_m + abs(dot(face, load(body.velocity))) * TICK_S
        if abs(height_m + dot(face, _BOX_CENTRE)) < reach_m:
            for number in range(len(_SPHERES)):
                point, radius_m = load(_SPHERES[number]), _SPHERES[number, 3]
                signed_m, velocity = height_m + dot(face, point), velocity_at(body, point)
                normal = scale(face, math.copysign(1.0, signed_m))
                gap_m, closing_m = abs(signed_m) - radius_m, -dot(velocity, normal) * TICK_S
                if gap_m > max(closing_m, 0.0) + NEAR_M:
                    continue
                start = add(position, to_world(axes, point))
                path = scale(to_world(axes, velocity), TICK_S)
                if not _is_near(node, start, add(start, path), radius_m + NEAR_M):
                    continue
                car.touching = TOUCH_GROUND
                gap_m = max(gap_m, 0.0)
                if closing_m < gap_m + DENT_M or stopped >> number & 1:
                    continue
                touch = along(start, path, gap_m / closing_m)
                passage = along(start, path, min(abs(signed_m) / closing_m, 1.0))
                meets = covers(triangle, touch) or covers(triangle, passage)
                if meets and body.row_count < MAX_ROWS:
                    target = -(gap_m + 0.5 * DENT_M) / TICK_S
                    if abs(normal[2]) < 0.5:
                        point = (point[0], point[1], 0.0)  # or a wall would stand the car on end
                    add_row(body, point, normal, target, 0.0, 0.0, UNLIMITED)
                    stopped |= 1 << number
        index = next_in_box(nodes, index + 1, low, high)


@kernel
def _box_reach(direction: Vector) -> float:
    """How far the hull's box extends along a direction in the car's frame."""
    return dot((abs(direction[0]), abs(direction[1]), abs(direction[2])), _BOX_HALF)


@kernel
def _is_near(node: Record, start: Vector, end: Vector, within_m: float) -> bool:
    gap = highest(
        sub(load(node.low), highest(start, end)), sub(lowest(start, end), load(node.high))
    )
    return max(gap[0], gap[1], gap[2]) < within_m


@kernel
def pair_cars(cars: Records) -> None:
    """Sets TOUCH_CAR on the cars that are near another."""
    for one in range(len(cars)):
        for other in range(one):
            offset = sub(load(cars[one].position), load(cars[other].position))
            if dot(offset, offset) < (2.0 * _RADIUS_M) ** 2:
                cars[one].touching |= TOUCH_CAR
                cars[other].touching |= TOUCH_CAR


@entry
def mark_near(cars: Records, nodes: Records, group: int, near: NDArray[np.bool_]) -> None:
    """Marks each run of `group` triangles that has one which a hull may touch in this tick."""
    for car in cars:
        if car.touching & TOUCH_GROUND:
            # Triangle by triangle: in a bend, a box around a whole run holds much else.
            reach_m = _RADIUS_M + CONTACT_M + length(load(car.velocity)) * TICK_S
            position, extent = load(car.position), (reach_m, reach_m, reach_m)
            low, high = sub(position, extent), add(position, extent)
            index = next_in_box(nodes, 0, low, high)
            while index < len(nodes):
                if nodes[index].triangle // group < len(near):
                    near[nodes[index].triangle // group] = True
                index = next_in_box(nodes, index + 1, low, high)
