"""Between the wheels and the host's ground: a hit for each wheel comes in, and an impulse goes out.

The host calls `set_hit` or `set_miss` for each wheel. If it has only rays, `probing.py` does that.
"""

import math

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
"""Ground that is higher than this is a wall or a ceiling, which the hull deals with.

It shrinks with a wheel that is smaller than the standard one.
"""
LOOK_MARGIN_M = 0.12
"""Beyond one tick's travel. Bumps rise this far above the mesh."""
CREASE_RATE = 14.4
"""rad/s. Ground that turns faster than this under a wheel has an edge, not a curve."""
RAY_OFFSETS = (0.0, 0.2, 0.6, -0.6)
"""Ahead of the axle, in wheel radii. The second bridges a narrow gap; the rest climb kerbs."""
STEEP_UPRIGHT = 0.8
EASE_RATE = 1.0
"""Travels a second."""
MAX_PRESS_MPS2 = 200.0
"""The most that a wheel's load accelerates a loose body."""


@kernel
def look_below_m(car: State, dt: float) -> float:
    """How far below a hanging wheel to look, so that no landing comes unseen."""
    return LOOK_MARGIN_M + car.speed_mps * dt + 1.6 * length(load(car.spin)) * dt


@kernel
def mount_of(car: State, settings: WheelSettings, axes: Axes) -> Vector:
    return add(load(car.position), to_world(axes, load(settings.mount)))


@kernel
def follow_curve(wheel: Wheel, normal: Vector, dt: float) -> None:
    """Notes how the ground turns, as in a pipe. Call it before `set_hit`, without roughness."""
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
    """`reach_m` is how far the ground lifts the wheel from where it would hang."""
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
    """A wheel that swings onto the ground at a steep roll is deep in it when it first counts.

    Its spring starts free from there, or it would throw the car with energy that nothing put in.
    The slack goes slowly once the car is level.
    """
    is_steep = dot(load(wheel.normal), axes[2]) < STEEP_UPRIGHT
    lever = flatten(sub(load(wheel.point), load(car.position)), load(wheel.normal))
    if is_steep and dot(lever, axes[1]) * settings.mount[1] < 0.0:
        # Past the tipping point it would prop the car up on its side, which is the hull's job.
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
def ray_height_m(settings: WheelSettings) -> float:
    """Where a wheel's rays begin."""
    return ABOVE_MOUNT_M * min(settings.scale, 1.0)


@kernel
def rim_contact(settings: WheelSettings, ray: int, hit: Vector, face: Vector) -> Vector:
    """Where the rim touches what a ray hit. All is from the mount, in the car's frame.

    `ray` is an index into `RAY_OFFSETS`. The middle ray's hit stands for a whole plane.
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
    """What a wheel takes as the velocity of a loose body under it.

    The laws treat the ground as immovable, so a light body that flies past must count for less.
    """
    return scale(velocity, min(4.0 * ground_kg / car_kg, 1.0))


@kernel
def reaction_ns(wheel: Wheel, ground_kg: float, car_kg: float, dt: float) -> Vector:
    """The wheel's impulse on the loose body that it stands on, at `wheel.point`.

    It is equal and opposite for a body of twice the car's mass or more. A lighter one gets less,
    or it would overshoot the car's velocity further in every tick.
    """
    normal = load(wheel.normal)
    press = scale(normal, -min(wheel.load_n, MAX_PRESS_MPS2 * ground_kg) * dt)
    share = min(0.5 * ground_kg / car_kg, 1.0)
    return along(press, flatten(load(wheel.tire_force_n), normal), -share * dt)
