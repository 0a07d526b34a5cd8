"""Looks one tick ahead for the hull: what it may touch, and what it must not pass through."""

import math

import numpy as np
from numpy.typing import NDArray

from carsim.car.body import MAX_ROWS, Body, velocity_at
from carsim.car.model import Hull, Model
from carsim.car.solver import UNLIMITED, add_row, solve
from carsim.car.state import State
from carsim.collision.bvh import Node, next_in_box
from carsim.collision.ground import Triangle, covers
from carsim.compiler import entry, kernel
from carsim.records import Array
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

TOUCH_CAR = 1
TOUCH_GROUND = 2
"""The bits of a car's `touching`."""
NEAR_M = 0.03
DENT_M = 0.05
"""PyBullet resolves a contact this deep. A faster one is slowed here, or it might tunnel."""
CONTACT_M = 0.2
"""PyBullet makes no contact across a wider gap."""
PASSES = 3
"""Stopping one corner swings another toward the ground."""


@kernel
def guard_hull(
    body: Body, car: State, hull: Hull, nodes: Array[Node], triangles: Array[Triangle], axes: Axes
) -> None:
    """Sets TOUCH_GROUND when the hull is near any, which spares PyBullet the search otherwise."""
    car.touching = 0
    before = load(body.velocity)
    for _ in range(PASSES):
        rows = body.row_count
        _look_ahead(body, car, hull, nodes, triangles, axes)
        if body.row_count == rows:
            break
        solve(body)
    car.impacts_mps += length(sub(load(body.velocity), before))


@kernel
def _look_ahead(
    body: Body, car: State, hull: Hull, nodes: Array[Node], triangles: Array[Triangle], axes: Axes
) -> None:
    position = load(car.position)
    centre = add(position, to_world(axes, load(hull.box_centre)))
    moved = along(centre, to_world(axes, load(body.velocity)), body.dt)
    swing_m = NEAR_M + hull.radius_m * length(load(body.spin)) * body.dt
    extent = (
        swing_m + _box_reach(hull, (axes[0][0], axes[1][0], axes[2][0])),
        swing_m + _box_reach(hull, (axes[0][1], axes[1][1], axes[2][1])),
        swing_m + _box_reach(hull, (axes[0][2], axes[1][2], axes[2][2])),
    )
    low, high = sub(lowest(centre, moved), extent), add(highest(centre, moved), extent)
    stopped = 0  # a bit for each sphere that has a row from this pass
    index = next_in_box(nodes, 0, low, high)
    while index < len(nodes):
        node = nodes[index]
        triangle = triangles[node.triangle]
        face = to_local(axes, load(triangle.normal))
        height_m = dot(load(triangle.normal), sub(position, load(triangle.a)))
        reach_m = _box_reach(hull, face) + swing_m + abs(dot(face, load(body.velocity))) * body.dt
        if abs(height_m + dot(face, load(hull.box_centre))) < reach_m:
            for number in range(len(hull.spheres)):
                point, radius_m = load(hull.spheres[number].centre), hull.spheres[number].radius_m
                signed_m, velocity = height_m + dot(face, point), velocity_at(body, point)
                normal = scale(face, math.copysign(1.0, signed_m))
                gap_m, closing_m = abs(signed_m) - radius_m, -dot(velocity, normal) * body.dt
                if gap_m > max(closing_m, 0.0) + NEAR_M:
                    continue
                start = add(position, to_world(axes, point))
                path = scale(to_world(axes, velocity), body.dt)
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
                    target = -(gap_m + 0.5 * DENT_M) / body.dt
                    if abs(normal[2]) < 0.5:
                        point = (point[0], point[1], 0.0)  # or a wall would stand the car on end
                    add_row(body, point, normal, target, 0.0, 0.0, UNLIMITED)
                    stopped |= 1 << number
        index = next_in_box(nodes, index + 1, low, high)


@kernel
def _box_reach(hull: Hull, direction: Vector) -> float:
    """How far the hull's box extends along a direction in the car's frame."""
    return dot((abs(direction[0]), abs(direction[1]), abs(direction[2])), load(hull.box_half))


@kernel
def _is_near(node: Node, start: Vector, end: Vector, within_m: float) -> bool:
    gap = highest(
        sub(load(node.low), highest(start, end)), sub(lowest(start, end), load(node.high))
    )
    return max(gap[0], gap[1], gap[2]) < within_m


@kernel
def pair_cars(cars: Array[State], models: Array[Model]) -> None:
    """Sets TOUCH_CAR on the cars that are near another."""
    for one in range(len(cars)):
        for other in range(one):
            offset = sub(load(cars[one].position), load(cars[other].position))
            if dot(offset, offset) < (models[one].hull.radius_m + models[other].hull.radius_m) ** 2:
                cars[one].touching |= TOUCH_CAR
                cars[other].touching |= TOUCH_CAR


@entry
def mark_near(
    cars: Array[State],
    models: Array[Model],
    nodes: Array[Node],
    group: int,
    near: NDArray[np.bool_],
    dt: float,
) -> None:
    """Marks each run of `group` triangles that has one which a hull may touch in this tick."""
    for number in range(len(cars)):
        car = cars[number]
        if car.touching & TOUCH_GROUND:
            # Triangle by triangle: in a bend, a box around a whole run holds much else.
            reach_m = models[number].hull.radius_m + CONTACT_M + length(load(car.velocity)) * dt
            position, extent = load(car.position), (reach_m, reach_m, reach_m)
            low, high = sub(position, extent), add(position, extent)
            index = next_in_box(nodes, 0, low, high)
            while index < len(nodes):
                if nodes[index].triangle // group < len(near):
                    near[nodes[index].triangle // group] = True
                index = next_in_box(nodes, index + 1, low, high)
