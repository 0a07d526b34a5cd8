"""The interface between the wheels and the host's ground.

The host gives each wheel a hit, and gets back an impulse for the body that was hit. It calls
`set_hit` or `set_miss` for each wheel. If the host can only cast rays, `probing.py` makes those
calls.
"""

import math

from carsim.car.hull import Hull
from carsim.car.model import WheelSettings
from carsim.car.state import State, Wheel
from carsim.compiler import kernel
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
    length,
    load,
    scale,
    store,
    sub,
    to_world,
)

MIN_UPRIGHT = 0.35
"""Cosine of the steepest ground, relative to the car, that a wheel can stand on: about 70°."""
NO_GROUND = -1e9
ABOVE_MOUNT_M = 0.2
"""Ground more than this far above a wheel's mount is a wall or a ceiling. Only the hull hits it.

The distance is scaled down for a wheel that is smaller than the standard one.
"""
LOOK_MARGIN_M = 0.12
"""How far to look for ground beyond one tick's travel. Bumps can rise this far above the mesh."""
CREASE_RATE = 14.4
"""If the ground's normal turns faster than this (rad/s), the wheel is on an edge, not a curve."""
RAY_OFFSETS = (0.0, 0.2, 0.6, -0.6)
"""Where each ray is, in wheel radii ahead of the axle.

The second ray bridges narrow gaps. The last two find kerbs.
"""
STEEP_UPRIGHT = 0.8
EASE_RATE = 1.0
"""How fast a wheel's slack shrinks, in suspension travels per second."""
MAX_PRESS_MPS2 = 200.0
"""The largest acceleration that a wheel's load may give a dynamic body."""


@kernel
def look_below_m(car: State, dt: float) -> float:
    """How far below a fully extended wheel to look, so that the ground is seen before a landing."""
    return LOOK_MARGIN_M + car.speed_mps * dt + 1.6 * length(load(car.spin)) * dt


@kernel
def mount_of(car: State, settings: WheelSettings, axes: Axes) -> Vector:
    return add(load(car.position), to_world(axes, load(settings.mount)))


@kernel
def follow_curve(wheel: Wheel, normal: Vector, dt: float) -> None:
    """Tracks how the ground curves, as in a half-pipe.

    Call it before `set_hit`, with a normal that has no roughness in it.
    """
    bend = cross(load(wheel.mesh_normal), normal)
    store(wheel.bend, bend if wheel.ground_near and length(bend) < CREASE_RATE * dt else ZERO)
    store(wheel.mesh_normal, normal)


@kernel
def set_hit(
    wheel: Wheel,
    settings: WheelSettings,
    reach_m: float,
    point: Vector,
    normal: Vector,
    surface: int,
    ground_velocity: Vector,
) -> None:
    """Stores a wheel's hit. `reach_m` is how far the ground lifts the wheel from full extension."""
    wheel.ground_near, wheel.contact = True, reach_m > 0.0
    wheel.surface = surface if wheel.contact else -1
    wheel.reach_m, wheel.compression_m = reach_m, clamp(reach_m, 0.0, settings.travel_m)
    store(wheel.point, point)
    store(wheel.normal, normal)
    store(wheel.ground_velocity, ground_velocity)


@kernel
def set_miss(car: State, wheel: Wheel, settings: WheelSettings, axes: Axes, dt: float) -> None:
    bottom = along(mount_of(car, settings, axes), axes[2], -settings.travel_m - settings.radius_m)
    set_hit(wheel, settings, -look_below_m(car, dt), bottom, axes[2], -1, ZERO)
    wheel.ground_near = False


@kernel
def ease_in(
    car: State, wheel: Wheel, settings: WheelSettings, axes: Axes, elapsed_s: float
) -> None:
    """Softens the first contact of a wheel that swings onto the ground at a steep roll angle.

    Such a wheel is already deep in the ground when the contact first counts. Its spring starts
    uncompressed at that depth, or it would throw the car and create energy. The ignored depth (the
    slack) shrinks slowly once the car is level.
    """
    is_steep = dot(load(wheel.normal), axes[2]) < STEEP_UPRIGHT
    lever = flatten(sub(load(wheel.point), load(car.position)), load(wheel.normal))
    if is_steep and dot(lever, axes[1]) * settings.mount[1] < 0.0:
        # Ignore a wheel past the tipping point. It would prop the car up on its side, and only the
        # hull should do that.
        wheel.contact = wheel.ground_near = False
        wheel.surface, wheel.reach_m, wheel.compression_m = -1, -LOOK_MARGIN_M, 0.0
    if wheel.ground_near and not wheel.was_near:
        wheel.slack_m = wheel.reach_m - (0.0 if is_steep else settings.travel_m)
    elif not is_steep:
        wheel.slack_m -= EASE_RATE * settings.travel_m * elapsed_s
    wheel.slack_m, wheel.was_near = max(min(wheel.slack_m, wheel.reach_m), 0.0), wheel.ground_near
    if wheel.slack_m > 0.0:
        wheel.reach_m -= wheel.slack_m
        wheel.compression_m = min(wheel.reach_m, settings.travel_m)


@kernel
def ray_height_m(settings: WheelSettings, hull: Hull) -> float:
    """How far above the mount a wheel's rays start.

    They start inside the hull, or the wheels of a low car on its roof would find the underside of
    the ground.
    """
    flank_m = hull.spheres[0].centre[2] - settings.mount[2]
    return min(ABOVE_MOUNT_M * min(settings.scale, 1.0), flank_m)


@kernel
def rim_contact(settings: WheelSettings, ray: int, hit: Vector, face: Vector) -> Vector:
    """Where the rim touches what a ray hit. Points are relative to the mount, in the car's frame.

    `ray` is an index into `RAY_OFFSETS`. The middle ray's hit is treated as a whole plane.
    """
    if ray > 0:
        return hit
    slope = -face[0] / face[2]
    x = settings.radius_m * slope / math.sqrt(1.0 + slope * slope)
    return (x, 0.0, hit[2] + slope * x)


@kernel
def resting_height_m(settings: WheelSettings, contact: Vector) -> float:
    """How far above its mount the wheel's centre is, when it rests on a `rim_contact`."""
    return contact[2] + math.sqrt(max(settings.radius_m**2 - contact[0] ** 2, 0.0))


@kernel
def felt_velocity(velocity: Vector, ground_kg: float, car_kg: float) -> Vector:
    """The velocity that a wheel uses for a dynamic body under it.

    The force laws treat the ground as immovable. A light body's velocity is scaled down, so that it
    cannot drag the car along as it flies past.
    """
    return scale(velocity, min(4.0 * ground_kg / car_kg, 1.0))


@kernel
def reaction_ns(wheel: Wheel, ground_kg: float, car_kg: float, dt: float) -> Vector:
    """The wheel's impulse on the dynamic body that it stands on, at `wheel.point`.

    A body of at least twice the car's mass gets the equal and opposite impulse. A lighter one gets
    less. Otherwise it would overshoot the car's velocity, by more in every tick.
    """
    normal = load(wheel.normal)
    press = scale(normal, -min(wheel.load_n, MAX_PRESS_MPS2 * ground_kg) * dt)
    share = min(0.5 * ground_kg / car_kg, 1.0)
    return along(press, flatten(load(wheel.tire_force_n), normal), -share * dt)
