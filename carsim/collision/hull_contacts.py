"""Finds where the hull will touch the ground within a tick, in the car's frame.

Each sphere is tested against the faces of triangles, and the whole hull is swept against their
edges. An edge's normal is then corrected, since most edges are not real corners:

- A seam lies in the plane of a face that the hull also touches, so it takes that face's normal.
  This needs no shared vertices, so it works between tiles and for the hidden faces of flush boxes.
- While the car drives, a low edge lifts it like a kerb and a high one stops it like a wall. Any
  normal between those two would launch the car.
"""

import math
from typing import Annotated

from carsim.car.body import Body, velocity_at
from carsim.car.hull import Hull
from carsim.car.state import State
from carsim.collision.bvh import Node, next_in_box
from carsim.collision.distance import blend, hull_to_edge, nearest_weights
from carsim.collision.ground import Triangle
from carsim.collision.steps import KINK_MPS, is_short_slope
from carsim.compiler import kernel
from carsim.records import Array, Struct, Vector3
from carsim.vector import (
    ZERO,
    Axes,
    Vector,
    add,
    along,
    dot,
    flatten,
    highest,
    length,
    load,
    lowest,
    scale,
    store,
    sub,
    to_local,
    to_world,
    unit,
)

MAX_CONTACTS = 20
NEAR = 0.17
"""PyBullet makes a contact across a gap this wide. This and the next two are in sphere radii."""
TOUCH = 0.01
SEAM = 0.08
"""A step or a gap that is smaller than this counts as flush."""
SLOW_MPS = 1.0
"""Slower than this, the wrong normal at a seam does no harm."""
WALL_UPRIGHT = 0.5
"""Cosine between the floor and the gentlest wall."""
DRIVING_AIR_S = 0.3
TOGETHER = 0.05
"""Contacts less than this share of a tick apart count as simultaneous."""
ADVANCES = 12
TILT = 0.05


class HullContact(Struct):
    point: Vector3
    normal: Vector3
    gap_m: float  # negative where they overlap
    time_s: float  # time until they touch
    surface: int
    is_kerb: bool
    row: int  # in the solver, or -1
    rub_row: int  # the first of two for friction, or -1


class HullContacts(Struct):
    count: int
    items: Annotated[Array[HullContact], MAX_CONTACTS]
    is_near: bool  # the hull is near any ground
    surface: int  # of that ground
    is_floor_near: bool  # some of that ground is not just a wall beside a driving car
    at_edge: bool  # PyBullet would get a contact wrong


@kernel
def find_contacts(
    found: HullContacts,
    body: Body,
    car: State,
    hull: Hull,
    nodes: Array[Node],
    triangles: Array[Triangle],
    axes: Axes,
) -> None:
    """Finds contacts for the body's current velocity, and adds them to `found`."""
    position, dt = load(car.position), body.dt
    travel = scale(add(load(body.velocity), to_local(axes, load(car.ground_velocity))), dt)
    swing_m = NEAR * hull.rounding_m + hull.radius_m * length(load(body.spin)) * dt
    middle = along(load(hull.box_centre), travel, 0.5)
    half = along(add(load(hull.box_half), (swing_m, swing_m, swing_m)), _sizes(travel), 0.5)
    extent = to_world((_sizes(axes[0]), _sizes(axes[1]), _sizes(axes[2])), half)
    centre = add(position, to_world(axes, middle))
    low, high = sub(centre, extent), add(centre, extent)
    index = next_in_box(nodes, 0, low, high)
    while index < len(nodes):
        triangle = triangles[nodes[index].triangle]
        face = to_local(axes, load(triangle.normal))
        height_m = dot(load(triangle.normal), sub(position, load(triangle.a)))
        if abs(height_m + dot(face, middle)) < dot(_sizes(face), half):
            a = to_local(axes, sub(load(triangle.a), position))
            b = to_local(axes, sub(load(triangle.b), position))
            c = to_local(axes, sub(load(triangle.c), position))
            _touch_face(
                found, body, car, hull, nodes, triangles, axes, (a, b, c), face, triangle.surface
            )
            for start, end in ((a, b), (b, c), (c, a)):
                first, last = _clip(start, end, sub(middle, half), add(middle, half))
                if first <= last:
                    span = sub(end, start)
                    edge = (along(start, span, first), along(start, span, last))
                    _touch_edge(found, body, car, hull, nodes, triangles, axes, edge, triangle)
        index = next_in_box(nodes, index + 1, low, high)


@kernel
def keep_earliest(found: HullContacts, first: int, dt: float) -> None:
    """Keeps only the earliest of the contacts from `first` on.

    The hull may never reach the others.
    """
    earliest_s, count = dt, first
    for index in range(first, found.count):
        earliest_s = min(earliest_s, found.items[index].time_s)
    for index in range(first, found.count):
        if found.items[index].time_s <= earliest_s + TOGETHER * dt:
            found.items[count] = found.items[index]
            count += 1
    found.count = count


@kernel
def ground_speed(body: Body, car: State, axes: Axes, point: Vector) -> Vector:
    """A point's velocity relative to static ground. The body's own frame may be moving."""
    return add(velocity_at(body, point), to_local(axes, load(car.ground_velocity)))


@kernel
def _touch_face(
    found: HullContacts,
    body: Body,
    car: State,
    hull: Hull,
    nodes: Array[Node],
    triangles: Array[Triangle],
    axes: Axes,
    corners: Axes,
    face: Vector,
    surface: int,
) -> None:
    radius_m, floor = hull.rounding_m, floor_normal(car, axes)
    middle = load(hull.box_centre)
    middle_m = dot(face, sub(middle, corners[0]))
    for sphere in hull.spheres:
        centre = load(sphere.centre)
        signed_m = dot(face, sub(centre, corners[0]))
        if signed_m * middle_m < 0.0:
            crossing = along(centre, sub(middle, centre), signed_m / (signed_m - middle_m))
            if _is_over(corners, face, crossing, SEAM * radius_m):
                # The sphere has gone through. Both sides are solid, so it must be brought back.
                back = scale(face, math.copysign(1.0, middle_m))
                found.is_near, found.at_edge, found.surface = True, True, surface
                gap_m = -abs(signed_m) - radius_m
                _add(found, along(centre, back, -radius_m), back, gap_m, 0.0, surface, False)
                continue
        normal = scale(face, math.copysign(1.0, signed_m))
        point = along(centre, normal, -radius_m)
        velocity = ground_speed(body, car, axes, point)
        gap_m, closing_m = abs(signed_m) - radius_m, -dot(velocity, normal) * body.dt
        if gap_m > max(closing_m, 0.0) + NEAR * radius_m:
            continue
        arrival_s = body.dt * min(max(gap_m, 0.0) / closing_m, 1.0) if closing_m > 0.0 else 0.0
        if not _is_over(corners, face, along(centre, velocity, arrival_s), SEAM * radius_m):
            continue
        found.is_near, found.surface = True, surface
        upright, is_driving = dot(floor, normal), dot(floor, floor) > 0.0
        found.is_floor_near = found.is_floor_near or not is_driving or abs(upright) >= WALL_UPRIGHT
        if gap_m >= closing_m + TOUCH * radius_m:
            continue
        is_hit = is_driving and closing_m > KINK_MPS * body.dt
        is_wall = is_hit and 0.0 < upright < WALL_UPRIGHT
        if is_hit and WALL_UPRIGHT <= upright < 0.98:
            touch = add(load(car.position), to_world(axes, along(point, velocity, arrival_s)))
            slope, level = to_world(axes, normal), to_world(axes, floor)
            is_wall = is_short_slope(car, nodes, triangles, touch, slope, level, radius_m, body.dt)
            top_m = max(corners[0][2], corners[1][2], corners[2][2]) - radius_m
            if is_wall and max(point[2], top_m) < hull.climb_z_m:  # the side of a kerb
                found.at_edge = True
                if gap_m < 0.0:
                    _add(found, point, floor, gap_m, 0.0, surface, True)
                continue
        if is_wall:
            found.at_edge = True
            level = unit(flatten(normal, floor))  # or a cone's side would be a launch ramp
            normal, gap_m = level, gap_m / dot(level, normal)
        _add(found, point, normal, gap_m, arrival_s, surface, False)


@kernel
def _touch_edge(
    found: HullContacts,
    body: Body,
    car: State,
    hull: Hull,
    nodes: Array[Node],
    triangles: Array[Triangle],
    axes: Axes,
    edge: tuple[Vector, Vector],
    triangle: Triangle,
) -> None:
    radius_m = hull.rounding_m
    core, normal, gap_m, time_s = _sweep(found, body, car, hull, axes, edge)
    if time_s < 0.0:
        return
    point, way = along(core, normal, -radius_m - gap_m), normal
    on_edge = point
    velocity = ground_speed(body, car, axes, point)
    then = along(load(car.position), to_world(axes, velocity), time_s)
    world_core, world_point = add(then, to_world(axes, core)), add(then, to_world(axes, point))
    seam = _seam_face(nodes, triangles, world_core, world_point, radius_m)
    floor, surface, is_kerb = floor_normal(car, axes), triangle.surface, False
    found.at_edge = True
    if seam >= 0:
        face, surface = load(triangles[seam].normal), triangles[seam].surface
        signed_m = dot(face, sub(world_core, load(triangles[seam].a)))
        normal = to_local(axes, scale(face, math.copysign(1.0, signed_m)))
        gap_m, point = abs(signed_m) - radius_m, along(core, normal, -abs(signed_m))
        if WALL_UPRIGHT <= dot(floor, normal) < 0.98:
            return  # a slope, which the sphere tests have handled
    else:
        if dot(floor, floor) > 0.0:
            if point[2] < hull.climb_z_m:
                normal, is_kerb = floor, True
            elif point[2] > hull.box_centre[2] + hull.box_half[2] - SEAM * radius_m:
                normal = scale(floor, -1.0)  # the roof only grazes it
            elif length(flatten(normal, floor)) > 0.02:
                normal = unit(flatten(normal, floor))
    found.is_near, found.surface = True, surface
    gap_m -= dot(velocity, normal) * time_s
    _add(found, point, normal, gap_m, time_s, surface, is_kerb)
    # An edge may lie along a flat side of the hull. Tilting it either way finds the two ends.
    start, end = along(edge[0], velocity, -time_s), along(edge[1], velocity, -time_s)
    lengthways = unit(sub(end, start))
    for tilt in (TILT, -TILT):
        tilted = along(start, way, tilt * dot(sub(start, on_edge), lengthways))
        other, _ = hull_to_edge(
            hull, tilted, along(end, way, tilt * dot(sub(end, on_edge), lengthways))
        )
        shift = sub(other, core)
        if abs(dot(shift, lengthways)) > SEAM * radius_m:
            further_m = max(dot(shift, way), 0.0) / max(dot(way, normal), 0.1)
            there = along(point, lengthways, dot(shift, lengthways))
            if seam >= 0:
                further_m, there = max(dot(shift, normal), 0.0), add(point, shift)
            _add(found, there, normal, gap_m + further_m, time_s, surface, is_kerb)


@kernel
def _sweep(
    found: HullContacts, body: Body, car: State, hull: Hull, axes: Axes, edge: tuple[Vector, Vector]
) -> tuple[Vector, Vector, float, float]:
    """Conservative advancement: moves the edge in safe steps until it touches the hull.

    Returns the core's point, the normal, the gap and the time of impact. The time is -1 for a miss.
    """
    start, end = edge
    start_mps, end_mps = ground_speed(body, car, axes, start), ground_speed(body, car, axes, end)
    core, normal, gap_m, time_s = ZERO, ZERO, 0.0, 0.0
    for _ in range(ADVANCES):
        core, way = hull_to_edge(
            hull, along(start, start_mps, -time_s), along(end, end_mps, -time_s)
        )
        if dot(way, way) < 1e-12:
            return ZERO, ZERO, 0.0, -1.0  # too deep to find a separating direction
        normal, gap_m = unit(way), length(way) - hull.rounding_m
        velocity = ground_speed(body, car, axes, sub(core, way))
        if gap_m < NEAR * hull.rounding_m and length(velocity) > SLOW_MPS:
            found.at_edge = True
        if gap_m < TOUCH * hull.rounding_m:
            break
        closing_mps = -dot(velocity, normal)
        if gap_m > closing_mps * (body.dt - time_s):
            return ZERO, ZERO, 0.0, -1.0
        time_s += gap_m / closing_mps
    return core, normal, gap_m, time_s


@kernel
def _seam_face(
    nodes: Array[Node], triangles: Array[Triangle], core: Vector, point: Vector, radius_m: float
) -> int:
    """A triangle under the hull's `core` point that is flush with `point` on an edge, or -1."""
    reach_m = 1.5 * radius_m
    low, high = sub(core, (reach_m, reach_m, reach_m)), add(core, (reach_m, reach_m, reach_m))
    best, best_m = -1, reach_m
    index = next_in_box(nodes, 0, low, high)
    while index < len(nodes):
        triangle = triangles[nodes[index].triangle]
        face, a = load(triangle.normal), load(triangle.a)
        signed_m = dot(face, sub(core, a))
        step_m = dot(face, sub(point, a)) * math.copysign(1.0, signed_m)
        if 0.5 * radius_m < abs(signed_m) < best_m and step_m < SEAM * radius_m:  # noqa: SIM102
            if _is_over((a, load(triangle.b), load(triangle.c)), face, core, SEAM * radius_m):
                best, best_m = nodes[index].triangle, abs(signed_m)
        index = next_in_box(nodes, index + 1, low, high)
    return best


@kernel
def floor_normal(car: State, axes: Axes) -> Vector:
    """The normal of the ground that the car drives on, or zero if it flies or tumbles."""
    normal = to_local(axes, load(car.ground_normal))
    return normal if car.air_s < DRIVING_AIR_S and normal[2] > 0.8 else ZERO


@kernel
def _is_over(corners: Axes, face: Vector, point: Vector, within_m: float) -> bool:
    a, b, c = sub(corners[0], point), sub(corners[1], point), sub(corners[2], point)
    return length(flatten(blend(nearest_weights(a, b, c), a, b, c), face)) < within_m


@kernel
def _add(
    found: HullContacts,
    point: Vector,
    normal: Vector,
    gap_m: float,
    time_s: float,
    surface: int,
    is_kerb: bool,
) -> None:
    for index in range(found.count):
        other = found.items[index]
        apart = sub(load(other.point), point)
        if dot(load(other.normal), normal) > 0.999 and dot(apart, apart) < 1e-4:
            return
    if found.count < MAX_CONTACTS:
        contact = found.items[found.count]
        store(contact.point, point)
        store(contact.normal, normal)
        contact.gap_m, contact.surface, contact.is_kerb, contact.row = gap_m, surface, is_kerb, -1
        contact.time_s, contact.rub_row = time_s, -1
        found.count += 1


@kernel
def _clip(start: Vector, end: Vector, low: Vector, high: Vector) -> tuple[float, float]:
    """The fractions at which a segment enters and leaves a box. For a miss the first is greater."""
    gap = highest(sub(low, highest(start, end)), sub(lowest(start, end), high))
    if max(gap[0], gap[1], gap[2]) > 0.0:
        return 1.0, 0.0
    first, last = 0.0, 1.0
    for axis in range(3):
        span = end[axis] - start[axis]
        if abs(span) > 1e-12:
            one, other = (low[axis] - start[axis]) / span, (high[axis] - start[axis]) / span
            first, last = max(first, min(one, other)), min(last, max(one, other))
    return first, last


@kernel
def _sizes(a: Vector) -> Vector:
    return (abs(a[0]), abs(a[1]), abs(a[2]))
