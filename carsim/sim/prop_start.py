"""Checks the props at the start: which are inside something, and which can stay at rest."""

import numpy as np

from carsim.collision.bvh import Node, next_in_box
from carsim.collision.ground import Triangle, cast_ray, covers
from carsim.collision.solids import Solid, box_reach_m, span_inside
from carsim.compiler import entry, kernel
from carsim.records import Array, Array1D
from carsim.sim.prop_state import PropRecord
from carsim.vector import (
    DOWN,
    UP,
    ZERO,
    Axes,
    Vector,
    add,
    along,
    axes_of,
    dot,
    load,
    sub,
    to_local,
    to_world,
)

FREE, IN_GROUND = -1, -2
"""Values of a prop's fault. Any other value is the number of a prop that it is inside."""
FLUSH_M = 0.006
"""Surfaces that are this close count as touching, with no overlap and no gap."""
MAX_LIFTS = 200


@entry
def check_start(
    props: Array[PropRecord],
    solids: Array[Solid],
    hulls: Array[Triangle],
    nodes: Array[Node],
    triangles: Array[Triangle],
    faults: Array1D[np.int64],
    falls: bool,
) -> None:
    """Lifts props out of the ground, and wakes those that overlap or have no support."""
    for number in range(len(props)):
        prop, solid, faults[number] = props[number], solids[number], FREE
        for _ in range(MAX_LIFTS):
            if not _is_in_ground(prop, solid, hulls, nodes, triangles):
                break
            prop.position[2] += 0.1 * solid.radius_m
            faults[number] = IN_GROUND
    for number in range(len(props)):
        prop, solid = props[number], solids[number]
        for other in range(number):
            offset = sub(load(prop.position), load(props[other].position))
            if dot(offset, offset) < (solid.radius_m + solids[other].radius_m) ** 2 and (
                _reaches_into(prop, solid, props[other], solids[other], hulls)
                or _reaches_into(props[other], solids[other], prop, solid, hulls)
            ):
                faults[number] = other
                break
        # It needs support under its centre, or on two opposite sides, as over a gap in a wall.
        axes, held = axes_of(prop.orientation), not falls
        for side in (ZERO, axes[0], axes[1]):
            out_m = 0.5 * box_reach_m(solid, axes, side)
            held = held or (
                _has_column(
                    number, along(ZERO, side, out_m), props, solids, hulls, nodes, triangles
                )
                and _has_column(
                    number, along(ZERO, side, -out_m), props, solids, hulls, nodes, triangles
                )
            )
        prop.moving = prop.disturbed = faults[number] != FREE or not held


@kernel
def _has_column(
    number: int,
    offset: Vector,
    props: Array[PropRecord],
    solids: Array[Solid],
    hulls: Array[Triangle],
    nodes: Array[Node],
    triangles: Array[Triangle],
) -> bool:
    """Whether a stack of level props leads straight down from a point to level ground."""
    point = add(load(props[number].position), offset)
    for _ in range(len(props)):
        prop, solid, axes = props[number], solids[number], axes_of(props[number].orientation)
        down = to_local(axes, DOWN)
        origin = to_local(axes, sub(point, load(prop.position)))
        enters, leaves = span_inside(solid, hulls, origin, down, -1e-6)
        depth_m = dot(load(solid.box_centre), down) + box_reach_m(solid, axes, DOWN)
        if solid.rolls:
            depth_m = 0.0
            for index in range(solid.first_triangle, solid.last_triangle):
                depth_m = max(
                    depth_m, dot(load(hulls[index].a), down), dot(load(hulls[index].b), down)
                )
        point = along(point, DOWN, leaves)
        if enters > leaves or point[2] > prop.position[2] - depth_m + FLUSH_M:
            return False
        _, normal, surface = cast_ray(
            nodes, triangles, along(point, UP, FLUSH_M), DOWN, 2 * FLUSH_M
        )
        if surface >= 0:
            return normal[2] > 0.9999
        below = -1
        for other in range(len(props)):
            apart = sub(along(point, DOWN, FLUSH_M), load(props[other].position))
            if other != number and dot(apart, apart) < solids[other].radius_m ** 2:
                frame = axes_of(props[other].orientation)
                span = span_inside(
                    solids[other], hulls, to_local(frame, apart), to_local(frame, DOWN), -1e-6
                )
                if span[0] <= 0.0 <= span[1]:
                    below = other
        if below < 0:
            return False
        number = below
    return False


@kernel
def _is_in_ground(
    prop: PropRecord,
    solid: Solid,
    hulls: Array[Triangle],
    nodes: Array[Node],
    triangles: Array[Triangle],
) -> bool:
    centre, axes = load(prop.position), axes_of(prop.orientation)
    extent = (solid.radius_m, solid.radius_m, solid.radius_m)
    low, high = sub(centre, extent), add(centre, extent)
    index = next_in_box(nodes, 0, low, high)
    while index < len(nodes):
        triangle = triangles[nodes[index].triangle]
        normal, a = load(triangle.normal), load(triangle.a)
        height_m, facing = dot(sub(centre, a), normal), to_local(axes, normal)
        least_m = most_m = height_m
        for number in range(solid.first_triangle, solid.last_triangle):
            for corner in (load(hulls[number].a), load(hulls[number].b), load(hulls[number].c)):
                least_m = min(least_m, height_m + dot(corner, facing))
                most_m = max(most_m, height_m + dot(corner, facing))
        if least_m < -FLUSH_M and most_m > FLUSH_M:
            if covers(triangle, centre):
                return True
            if _crosses(triangle, ZERO, axes_of((0.0, 0.0, 0.0, 1.0)), prop, solid, hulls):
                return True
        index = next_in_box(nodes, index + 1, low, high)
    return _is_enclosed(centre, nodes, triangles)


@kernel
def _is_enclosed(point: Vector, nodes: Array[Node], triangles: Array[Triangle]) -> bool:
    """Whether rays from a point, upward and to two opposite sides, all hit the back of a face."""
    for direction in (UP, (0.8, 0.6, 0.0), (-0.8, -0.6, 0.0)):
        distance_m, _, surface = cast_ray(nodes, triangles, point, direction, 100.0)
        if surface < 0:
            return False
        hit, extent = along(point, direction, distance_m), (1e-5, 1e-5, 1e-5)
        low, high, behind = sub(hit, extent), add(hit, extent), False
        index = next_in_box(nodes, 0, low, high)
        while index < len(nodes):
            triangle = triangles[nodes[index].triangle]
            normal = load(triangle.normal)
            if abs(dot(sub(hit, load(triangle.a)), normal)) < 1e-5 and covers(triangle, hit):
                behind |= dot(normal, direction) > 0.0
            index = next_in_box(nodes, index + 1, low, high)
        if not behind:
            return False
    return True


@kernel
def _reaches_into(
    prop: PropRecord, solid: Solid, other: PropRecord, inner: Solid, hulls: Array[Triangle]
) -> bool:
    place, axes = load(prop.position), axes_of(prop.orientation)
    # This finds equal boxes in a row, whose edges lie in each other's faces.
    frame, between = axes_of(other.orientation), sub(load(other.position), place)
    if dot(between, between) < FLUSH_M**2:
        return True
    _, leaves = span_inside(solid, hulls, ZERO, to_local(axes, between), 0.5 * FLUSH_M)
    _, back = span_inside(inner, hulls, ZERO, to_local(frame, sub(ZERO, between)), 0.5 * FLUSH_M)
    if leaves + back > 1.0:
        return True
    for number in range(solid.first_triangle, solid.last_triangle):
        if _crosses(hulls[number], place, axes, other, inner, hulls):
            return True
    return False


@kernel
def _crosses(
    triangle: Triangle,
    place: Vector,
    axes: Axes,
    prop: PropRecord,
    solid: Solid,
    hulls: Array[Triangle],
) -> bool:
    """Whether an edge of a triangle enters a prop. `place` and `axes` are the triangle's frame."""
    frame, offset = axes_of(prop.orientation), sub(place, load(prop.position))
    a = to_local(frame, add(offset, to_world(axes, load(triangle.a))))
    b = to_local(frame, add(offset, to_world(axes, load(triangle.b))))
    c = to_local(frame, add(offset, to_world(axes, load(triangle.c))))
    for start, end in ((a, b), (b, c), (c, a)):
        enters, leaves = span_inside(solid, hulls, start, sub(end, start), FLUSH_M)
        if max(enters, 0.0) < min(leaves, 1.0):
            return True
    return False
