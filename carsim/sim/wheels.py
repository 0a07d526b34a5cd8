"""Finds the ground under each wheel.

The whole rim is cast, not a point, so a wheel rolls up a kerb and bridges a narrow gap.
"""

import math

from carsim.car.shape import MOUNTS, WHEEL_RADIUS_M, WHEEL_WIDTH_M
from carsim.car.suspension import MIN_UPRIGHT
from carsim.compiler import Record, Records, kernel
from carsim.sim.bvh import next_in_box
from carsim.sim.ground import COPLANAR_M, smooth_normal
from carsim.units import TICK_S
from carsim.vector import (
    ZERO,
    Axes,
    Vector,
    add,
    along,
    clamp,
    cross,
    dot,
    flatten,
    highest,
    length,
    load,
    lowest,
    store,
    sub,
    to_local,
    to_world,
    unit,
)
from carsim.world.roughness import bump

ABOVE_MOUNT_M = 0.2
"""Ground that is higher than this is a wall or a ceiling, and the hull's business."""
LOOK_BELOW_M = 0.12
"""Beyond one tick's travel. Bumps rise this far above the mesh."""
DROP_M = 0.04
"""A reading that falls by this much in a tick is checked at the tire's shoulders."""
ROUGHNESS_BLEND_M = 2.0
CREASE_RAD = 0.12
"""A sharper turn of the ground in one tick is an edge, not a curve."""
NO_GROUND = -1e9


@kernel
def find_ground(
    car: Record, tune: Record, nodes: Records, triangles: Records, axes: Axes, seed: int
) -> None:
    travel_m, up = tune.suspension.travel_m, axes[2]
    spin = load(car.spin)
    stride_m = car.speed_mps * TICK_S
    look_m = LOOK_BELOW_M + stride_m + 1.6 * length(spin) * TICK_S
    depth_m = travel_m + look_m
    for index in range(4):
        wheel, mount = car.wheels[index], add(load(car.position), to_world(axes, MOUNTS[index]))
        # A point within the hull, which is on the car's side of any ground that it stands on.
        inside = along(along(mount, sub(mount, load(car.position)), -0.2), up, 0.3)
        height, point, found = _cast_rim(nodes, triangles, mount, inside, axes, depth_m)
        dropped = height + travel_m < wheel.reach_m - wheel.bump_m - DROP_M
        spoke = to_local(axes, sub(along(mount, up, height), point))
        if wheel.contact and (dropped or found < 0 or _off_face(triangles[found], spoke, axes)):
            for side in (-0.5 * WHEEL_WIDTH_M, 0.5 * WHEEL_WIDTH_M):
                shoulder = along(mount, axes[1], side)
                rest, touch, other = _cast_rim(nodes, triangles, shoulder, inside, axes, depth_m)
                if other >= 0:
                    face = to_local(axes, load(triangles[other].normal))
                    carried = rest + side * face[1] / face[2]  # across to the wheel's middle
                    if carried > height + 1e-3:
                        spoke = to_local(axes, sub(along(shoulder, up, rest), touch))
                        height, point, found = carried, touch, other
        normal, wheel.reach_m, wheel.bump_m = up, -look_m, 0.0
        if found >= 0:
            normal = _contact_normal(triangles[found], point, spoke, axes)
            bend = cross(load(wheel.mesh_normal), normal)
            store(wheel.bend, bend if wheel.ground_near and length(bend) < CREASE_RAD else ZERO)
            store(wheel.mesh_normal, normal)
            blend = min(stride_m / ROUGHNESS_BLEND_M, 1.0) if wheel.ground_near else 1.0
            wheel.roughness += (triangles[found].roughness - wheel.roughness) * blend
            wheel.reach_m = height + travel_m
            if wheel.roughness > 0.01:
                rise_m, slope = bump(point, seed, stride_m)
                wheel.bump_m = wheel.roughness * rise_m
                wheel.reach_m += wheel.bump_m / max(dot(normal, up), MIN_UPRIGHT)
                point = along(point, normal, wheel.bump_m)
                normal = unit(along(normal, flatten(slope, normal), -wheel.roughness))
            else:
                wheel.roughness = max(wheel.roughness - 1e-4, 0.0)
        else:
            point = along(mount, up, -travel_m - WHEEL_RADIUS_M)
        wheel.ground_near = found >= 0
        wheel.contact = found >= 0 and wheel.reach_m > 0.0
        wheel.surface = triangles[found].surface if wheel.contact else -1
        wheel.compression_m = clamp(wheel.reach_m, 0.0, travel_m)
        store(wheel.point, point)
        store(wheel.normal, normal)


@kernel
def _off_face(triangle: Record, spoke: Vector, axes: Axes) -> bool:
    """Whether the rim rests on an edge. `spoke` runs from the contact to the wheel's centre."""
    face = to_local(axes, load(triangle.normal))
    return abs(cross(spoke, face)[1]) > 0.05 * WHEEL_RADIUS_M


@kernel
def _contact_normal(triangle: Record, point: Vector, spoke: Vector, axes: Axes) -> Vector:
    """On an edge, the gentler of the face's normal and the rim's.

    The rim's would make a kerb a wall, and the face's may be that of a ramp's back.
    """
    normal = smooth_normal(triangle, point, axes[2])
    ahead, upright = dot(normal, axes[0]), dot(normal, axes[2])
    if spoke[2] / WHEEL_RADIUS_M > upright / math.sqrt(ahead * ahead + upright * upright) + 0.1:
        return to_world(axes, unit(spoke))
    return normal


@kernel
def _cast_rim(
    nodes: Records, triangles: Records, mount: Vector, inside: Vector, axes: Axes, depth_m: float
) -> tuple[float, Vector, int]:
    """Where the wheel's centre comes to rest above its mount, the contact, and its triangle."""
    ahead, _, up = axes
    top, bottom = along(mount, up, ABOVE_MOUNT_M), along(mount, up, -depth_m - WHEEL_RADIUS_M)
    extent = (abs(ahead[0]), abs(ahead[1]), abs(ahead[2]))
    low = along(lowest(top, bottom), extent, -WHEEL_RADIUS_M)
    high = along(highest(top, bottom), extent, WHEEL_RADIUS_M)
    best, best_x, best_z, found = -depth_m, 0.0, 0.0, -1
    index = next_in_box(nodes, 0, low, high)
    while index < len(nodes):
        number = nodes[index].triangle
        triangle = triangles[number]
        upright = dot(load(triangle.normal), up)
        clearance = dot(load(triangle.normal), sub(inside, load(triangle.a)))
        if abs(upright) >= MIN_UPRIGHT and upright * clearance > 0.0:
            height, x, z = _rest_on(triangle, mount, axes)
            if z < ABOVE_MOUNT_M and height > best + (
                -COPLANAR_M if number > found else COPLANAR_M
            ):
                best, best_x, best_z, found = height, x, z, number
        index = next_in_box(nodes, index + 1, low, high)
    return best, along(along(mount, ahead, best_x), up, best_z), found


@kernel
def _rest_on(triangle: Record, mount: Vector, axes: Axes) -> tuple[float, float, float]:
    """Lowers a circle onto the line where the wheel's plane cuts a triangle.

    Returns the centre's height and the contact, forward and up from the mount.
    """
    a = to_local(axes, sub(load(triangle.a), mount))
    b = to_local(axes, sub(load(triangle.b), mount))
    c = to_local(axes, sub(load(triangle.c), mount))
    back, front, back_z = 1e30, -1e30, 0.0
    for start, end in ((a, b), (b, c), (c, a)):
        # Each end is widened by a hair, so that a wheel exactly on a seam meets both sides.
        if min(start[1], end[1]) <= 1e-9 and max(start[1], end[1]) >= -1e-9:
            span = start[1] - end[1]
            share = clamp(start[1] / span, 0.0, 1.0) if abs(span) > 1e-12 else 0.0
            x, _, z = along(start, sub(end, start), share)
            if x < back:
                back, back_z = x, z
            front = max(front, x)
    normal = to_local(axes, load(triangle.normal))
    slope = -normal[0] / normal[2]
    x = min(max(WHEEL_RADIUS_M * slope / math.sqrt(1.0 + slope * slope), back), front)
    if back > front or abs(x) >= WHEEL_RADIUS_M:
        return NO_GROUND, 0.0, 0.0
    z = back_z + slope * (x - back)
    return z + math.sqrt(WHEEL_RADIUS_M**2 - x * x), x, z
