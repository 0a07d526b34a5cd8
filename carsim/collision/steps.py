"""Wheels on kerbs. The result must not depend on when in a tick the wheel reaches the kerb."""

from carsim.car.model import WheelSettings
from carsim.car.state import State
from carsim.collision.bvh import Node
from carsim.collision.ground import Triangle, cast_ray
from carsim.compiler import kernel
from carsim.records import Array
from carsim.units import GRAVITY
from carsim.vector import Vector, along, clamp, dot, flatten, length, load, scale, store, unit

KINK_MPS = 3.0
"""If a wheel closes on a new slope this much faster than on the last, it has hit a kink."""
PROBES = 6
STANDING_MPS = 0.3


@kernel
def is_short_slope(
    car: State,
    nodes: Array[Node],
    triangles: Array[Triangle],
    point: Vector,
    normal: Vector,
    last_normal: Vector,
    radius_m: float,
    dt: float,
) -> bool:
    """Whether the car has met a slope so short that one tick could have passed over it.

    The side of a kerb is such a slope. It should lift the car, and not launch it as a ramp does.
    """
    velocity = load(car.velocity)
    before_mps, closing_mps = -dot(velocity, last_normal), -dot(velocity, normal)
    if closing_mps < max(before_mps, 0.0) + KINK_MPS:
        return False
    spacing_m = max(3.0 * car.speed_mps * dt, 3.0 * radius_m) / PROBES
    uphill, above = unit(flatten(velocity, normal)), along(point, normal, radius_m)
    count = 0
    for sense in (1.0, -1.0):
        for probe in range(1, PROBES + 1):
            origin, down = along(above, uphill, sense * probe * spacing_m), scale(normal, -1.0)
            _, there, surface = cast_ray(nodes, triangles, origin, down, 2.0 * radius_m)
            if surface < 0 or -dot(velocity, there) < 0.5 * (before_mps + closing_mps):
                break
            count += 1
    return count < PROBES


@kernel
def step_cost_jpkg(
    settings: WheelSettings, reach_m: float, step_m: float, gravity_scale: float
) -> float:
    """The energy that a step adds at one wheel: in the spring, and as height past the bump stop."""
    travel_m = settings.travel_m
    before_m, after_m = clamp(reach_m - step_m, 0.0, travel_m), clamp(reach_m, 0.0, travel_m)
    lift_m = clamp(reach_m - travel_m, 0.0, step_m)
    return (
        0.5 * settings.stiffness * (after_m**2 - before_m**2)
        + 0.5 * GRAVITY * gravity_scale * lift_m
    )


@kernel
def slowed(velocity: Vector, normal: Vector, cost_jpkg: float) -> Vector:
    """The velocity after removing this much energy from its motion along the ground, down to 0."""
    rolling = flatten(velocity, normal)
    speed_mps = length(rolling)
    left_mps = max(speed_mps**2 - 2.0 * cost_jpkg, 0.0) ** 0.5
    return along(velocity, unit(rolling), left_mps - speed_mps)


@kernel
def can_climb(car: State, cost_jpkg: float) -> bool:
    """Whether the car has the speed or the throttle to climb a step. A parked car always does."""
    return (
        car.throttle != 0.0 or car.speed_mps < STANDING_MPS or 0.5 * car.speed_mps**2 >= cost_jpkg
    )


@kernel
def pay_for_climb(car: State, cost_jpkg: float) -> None:
    """Takes the energy for climbing a kerb from the car's speed.

    A kerb pushes the wheel straight up, so nothing else would slow the car.
    """
    car.work_jpkg += max(cost_jpkg - 0.5 * car.speed_mps**2, 0.0) * (car.throttle != 0.0)
    for velocity in (car.velocity, car.aimed_velocity):
        store(velocity, slowed(load(velocity), load(car.ground_normal), cost_jpkg))
