"""Finds the ground under each wheel.

The whole rim is cast, not a point, so a wheel rolls up a kerb and bridges a narrow gap.
"""

import math

from carsim.car.bottom_out import MAX_LIFT_MPS
from carsim.car.ground import (
    ABOVE_MOUNT_M,
    MIN_UPRIGHT,
    NO_GROUND,
    STEEP_UPRIGHT,
    follow_curve,
    look_below_m,
    mount_of,
    set_hit,
    set_miss,
)
from carsim.car.model import Model, WheelSettings
from carsim.car.size import STANDARD
from carsim.car.state import State, Wheel
from carsim.collision.bvh import Node, next_in_box
from carsim.collision.ground import COPLANAR_M, Triangle, cast_ray, smooth_normal
from carsim.collision.steps import can_climb, is_short_slope, pay_for_climb, step_cost_jpkg
from carsim.compiler import kernel
from carsim.records import Array, Struct, Vector3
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
    load,
    lowest,
    store,
    sub,
    to_local,
    to_world,
    unit,
)
from carsim.world.roughness import bump

DROP_M = 0.04
"""If the ground under a wheel drops by this much in a tick, the tire's edges are cast too."""
ROUGHNESS_BLEND_M = 2.0
ABOVE_MOUNT_RADII = ABOVE_MOUNT_M / STANDARD.wheel_radius_m
STEP = 0.1
"""Ground that rises by this many wheel radii more than the car's motion explains is a step."""
WALL_AIR_S = 0.5


class Footing(Struct):
    """A prop or another car below a wheel, which it stands on unless the ground is higher."""

    solid: int  # 1 more than its number among the solids; 0 for none
    reach_m: float
    point: Vector3
    normal: Vector3
    velocity: Vector3


@kernel
def find_ground(
    car: State,
    model: Model,
    nodes: Array[Node],
    triangles: Array[Triangle],
    footings: Array[Footing],
    axes: Axes,
    seed: int,
    dt: float,
) -> None:
    look_m, stride_m = look_below_m(car, dt), car.speed_mps * dt
    cost_jpkg, is_stopped = 0.0, False
    for index in range(4):
        wheel, settings = car.wheels[index], model.wheels[index]
        position, mount = load(car.position), mount_of(car, settings, axes)
        height, point, spoke, found = cast_tire(
            position, mount, wheel, settings, nodes, triangles, axes, look_m
        )
        if found >= 0:
            middle = add(position, to_world(axes, load(model.hull.box_centre)))
            inside = _inside(position, mount, settings, axes[2])
            if _is_underside(nodes, triangles, found, middle, inside):
                found = -1
        footing = footings[index]
        if footing.solid and (found < 0 or footing.reach_m > height + settings.travel_m):
            _stand_on(wheel, settings, footing)
            continue
        footing.solid = 0
        before_m, wheel.bump_m = wheel.reach_m + wheel.slack_m - wheel.bump_m, 0.0
        if found < 0 or _is_wall(car, triangles[found], axes[2]):
            set_miss(car, wheel, settings, axes, dt)
            continue
        triangle, reach_m = triangles[found], height + settings.travel_m
        normal = contact_normal(triangle, point, spoke, axes, settings.radius_m)
        last_normal = load(wheel.mesh_normal)
        if wheel.ground_near:
            if car.air_s < WALL_AIR_S and is_short_slope(
                car, nodes, triangles, point, normal, last_normal, settings.radius_m, dt
            ):
                normal = last_normal
            # The bump stop has lifted the car by this much.
            before_m -= clamp(wheel.reach_m - settings.travel_m, 0.0, MAX_LIFT_MPS * dt)
            step_m = reach_m - before_m - _sinking_mps(car, wheel, point, normal, axes[2]) * dt
            on_edge = _off_face(triangle, spoke, axes, settings.radius_m)
            # Under throttle a slow climb costs no speed, or a kerb would take seconds to climb.
            least = (0.1 if car.throttle != 0.0 else 0.002) if on_edge else 1.0
            if step_m > settings.radius_m * STEP * least:
                cost_jpkg += step_cost_jpkg(
                    settings, reach_m - wheel.slack_m, step_m, model.tune.body.gravity_scale
                )
                if not can_climb(car, cost_jpkg):
                    is_stopped = True
                    continue  # keep the hit from the previous tick
        follow_curve(wheel, normal, dt)
        blend = min(stride_m / ROUGHNESS_BLEND_M, 1.0) if wheel.ground_near else 1.0
        wheel.roughness += (triangle.roughness - wheel.roughness) * blend
        if wheel.roughness > 0.01:
            rise_m, slope = bump(point, seed, stride_m)
            # Only wheels feel bumps. Scale them down for a toy car, or its floor would hit the
            # mesh.
            roughness = wheel.roughness * min(2.0 * settings.scale, 1.0)
            wheel.bump_m = roughness * rise_m
            reach_m += wheel.bump_m / max(dot(normal, axes[2]), MIN_UPRIGHT)
            point = along(point, normal, wheel.bump_m)
            normal = unit(along(normal, flatten(slope, normal), -roughness))
        else:
            wheel.roughness = max(wheel.roughness - 1e-4, 0.0)
        set_hit(wheel, settings, reach_m, point, normal, triangle.surface, ZERO)
    if is_stopped:
        rolling = flatten(load(car.velocity), load(car.ground_normal))
        store(car.position, along(load(car.position), rolling, -dt))
    if cost_jpkg > 0.0:
        pay_for_climb(car, cost_jpkg)


@kernel
def _inside(position: Vector, mount: Vector, settings: WheelSettings, up: Vector) -> Vector:
    """A point in the body above a wheel, and so on the car's side of the ground it stands on."""
    return along(along(mount, flatten(sub(mount, position), up), -0.2), up, 0.3 * settings.scale)


@kernel
def _is_underside(
    nodes: Array[Node], triangles: Array[Triangle], found: int, middle: Vector, inside: Vector
) -> bool:
    """Whether a wheel has found the far side of the ground, seen from the hull's `middle`.

    A body may be lower than its wheels. When it is overturned, `inside` is then under the ground.
    """
    face, corner = load(triangles[found].normal), load(triangles[found].a)
    if dot(face, sub(middle, corner)) * dot(face, sub(inside, corner)) > 0.0:
        return False
    return cast_ray(nodes, triangles, middle, sub(inside, middle), 1.0)[2] >= 0


@kernel
def _is_wall(car: State, triangle: Triangle, up: Vector) -> bool:
    """Whether a face is a wall, on which a leaning car's wheel must not stand.

    A half-pipe is not a wall, because it steepens gradually.
    """
    face = load(triangle.normal)
    is_sudden = car.air_s < WALL_AIR_S and abs(dot(face, load(car.ground_normal))) < 0.5
    return is_sudden and abs(dot(face, up)) < STEEP_UPRIGHT


@kernel
def _sinking_mps(car: State, wheel: Wheel, point: Vector, normal: Vector, up: Vector) -> float:
    """How fast the car's own motion compresses a wheel, on this ground or on the last."""
    velocity = add(load(car.velocity), cross(load(car.spin), sub(point, load(car.position))))
    closing_mps = -min(dot(velocity, normal), dot(velocity, load(wheel.mesh_normal)))
    return closing_mps / max(dot(normal, up), MIN_UPRIGHT)


@kernel
def _stand_on(wheel: Wheel, settings: WheelSettings, footing: Footing) -> None:
    point, normal, velocity = load(footing.point), load(footing.normal), load(footing.velocity)
    wheel.bump_m = wheel.roughness = 0.0
    store(wheel.bend, ZERO)
    store(wheel.mesh_normal, normal)
    set_hit(wheel, settings, footing.reach_m, point, normal, 0, velocity)


@kernel
def cast_tire(
    position: Vector,
    mount: Vector,
    wheel: Wheel,
    settings: WheelSettings,
    nodes: Array[Node],
    triangles: Array[Triangle],
    axes: Axes,
    look_m: float,
) -> tuple[float, Vector, Vector, int]:
    """Like `_cast_rim`, and also returns the spoke.

    That is the vector from the contact to the wheel's centre, in the car's frame.
    """
    up, radius_m = axes[2], settings.radius_m
    depth_m = settings.travel_m + look_m
    inside = _inside(position, mount, settings, up)
    height, point, found = _cast_rim(nodes, triangles, mount, inside, axes, radius_m, depth_m)
    dropped = (
        height + settings.travel_m
        < wheel.reach_m + wheel.slack_m - wheel.bump_m - DROP_M * settings.scale
    )
    spoke = to_local(axes, sub(along(mount, up, height), point))
    if wheel.contact and (
        dropped or found < 0 or _off_face(triangles[found], spoke, axes, radius_m)
    ):
        for side in (-0.5 * settings.width_m, 0.5 * settings.width_m):
            shoulder = along(mount, axes[1], side)
            rest, touch, other = _cast_rim(
                nodes, triangles, shoulder, inside, axes, radius_m, depth_m
            )
            if other >= 0:
                face = to_local(axes, load(triangles[other].normal))
                # Extended along the face to the wheel's middle.
                carried = rest + side * face[1] / face[2]
                if carried > height + 1e-3:
                    spoke = to_local(axes, sub(along(shoulder, up, rest), touch))
                    height, point, found = carried, touch, other
    return height, point, spoke, found


@kernel
def _off_face(triangle: Triangle, spoke: Vector, axes: Axes, radius_m: float) -> bool:
    """Whether the rim rests on an edge. `spoke` runs from the contact to the wheel's centre."""
    face = to_local(axes, load(triangle.normal))
    return abs(cross(spoke, face)[1]) > 0.05 * radius_m


@kernel
def contact_normal(
    triangle: Triangle, point: Vector, spoke: Vector, axes: Axes, radius_m: float
) -> Vector:
    """The contact's normal. On an edge, it is the more upright of the face's and the rim's.

    Using only the rim's would make a kerb a wall. The face's alone could be the back of a ramp.
    """
    normal = smooth_normal(triangle, point, axes[2])
    ahead, upright = dot(normal, axes[0]), dot(normal, axes[2])
    if spoke[2] / radius_m > upright / math.sqrt(ahead * ahead + upright * upright) + 0.1:
        return to_world(axes, unit(spoke))
    return normal


@kernel
def _cast_rim(
    nodes: Array[Node],
    triangles: Array[Triangle],
    mount: Vector,
    inside: Vector,
    axes: Axes,
    radius_m: float,
    depth_m: float,
) -> tuple[float, Vector, int]:
    """Lowers the rim onto the ground.

    Returns the height of the wheel's centre above its mount, the contact and its triangle.
    """
    ahead, _, up = axes
    top, bottom = (
        along(mount, up, min(ABOVE_MOUNT_RADII * radius_m, ABOVE_MOUNT_M)),
        along(mount, up, -depth_m - radius_m),
    )
    extent = (abs(ahead[0]), abs(ahead[1]), abs(ahead[2]))
    low = along(lowest(top, bottom), extent, -radius_m)
    high = along(highest(top, bottom), extent, radius_m)
    best, best_x, best_z, found = -depth_m, 0.0, 0.0, -1
    index = next_in_box(nodes, 0, low, high)
    while index < len(nodes):
        number = nodes[index].triangle
        triangle = triangles[number]
        upright = dot(load(triangle.normal), up)
        clearance = dot(load(triangle.normal), sub(inside, load(triangle.a)))
        if abs(upright) >= MIN_UPRIGHT and upright * clearance > 0.0:
            height, x, z = _rest_on(triangle, mount, axes, radius_m)
            if z < min(ABOVE_MOUNT_RADII * radius_m, ABOVE_MOUNT_M) and height > best + (
                -COPLANAR_M if number > found else COPLANAR_M
            ):
                best, best_x, best_z, found = height, x, z, number
        index = next_in_box(nodes, index + 1, low, high)
    return best, along(along(mount, ahead, best_x), up, best_z), found


@kernel
def _rest_on(
    triangle: Triangle, mount: Vector, axes: Axes, radius_m: float
) -> tuple[float, float, float]:
    """Lowers a circle onto the line where the wheel's plane cuts a triangle.

    Returns the centre's height and the contact, forward and up from the mount.
    """
    a = to_local(axes, sub(load(triangle.a), mount))
    b = to_local(axes, sub(load(triangle.b), mount))
    c = to_local(axes, sub(load(triangle.c), mount))
    back, front, back_z = 1e30, -1e30, 0.0
    for start, end in ((a, b), (b, c), (c, a)):
        # Widen each end slightly, so that a wheel exactly on a seam meets both sides.
        if min(start[1], end[1]) <= 1e-9 and max(start[1], end[1]) >= -1e-9:
            span = start[1] - end[1]
            share = clamp(start[1] / span, 0.0, 1.0) if abs(span) > 1e-12 else 0.0
            x, _, z = along(start, sub(end, start), share)
            if x < back:
                back, back_z = x, z
            front = max(front, x)
    normal = to_local(axes, load(triangle.normal))
    slope = -normal[0] / normal[2]
    x = min(max(radius_m * slope / math.sqrt(1.0 + slope * slope), back), front)
    if back > front or abs(x) >= radius_m:
        return NO_GROUND, 0.0, 0.0
    z = back_z + slope * (x - back)
    return z + math.sqrt(radius_m**2 - x * x), x, z
