"""The landing aid: when it acts and which surface it aims at. Also the statistics of each jump."""

import math

from carsim.car import air
from carsim.car.body import Body
from carsim.car.parameters import CarParameters
from carsim.car.state import State
from carsim.compiler import kernel
from carsim.vector import (
    UP,
    ZERO,
    Axes,
    Vector,
    add,
    along,
    clamp,
    dot,
    flatten,
    length,
    load,
    scale,
    store,
    sub,
    to_local,
    unit,
)

MIN_JUMP_S = 0.25
"""A shorter flight is a hop over a bump, and does not count as a jump."""
MIN_FALL_S = 0.1
MIN_FALL_MPS = 2.0
WALL_UPRIGHT = 0.25
"""After take-off from ground this steep, the car is expected to land on the same wall."""
VERTICAL_UPRIGHT = 0.08
GROUND_SPIN_RATE = 30.0
"""The rate, in 1/s, of the filter that smooths the ground's spin over a mesh's flat faces."""
PIPE_SPIN = 0.8
CALM_SPIN = 0.2
FLIGHT_RAYS = 2
CLEARANCE_RADII = 0.6 / 0.34
"""The wheels touch down when the centre of mass is this many wheel radii above the ground."""


@kernel
def needs_flight_rays(car: State, tune: CarParameters) -> bool:
    return car.grounded == 0 and tune.air.leveling > 0.0


@kernel
def flight_ray(car: State, tune: CarParameters, gravity: Vector, ray: int) -> Vector:
    """The vector from the start of a flight ray to its end.

    The first ray starts at the car. Each further ray starts where the last one ended.
    """
    step_s = tune.air.look_ahead_s / FLIGHT_RAYS
    up, pull = up_of(gravity), length(gravity) * tune.body.gravity_scale
    path = along(scale(load(car.velocity), step_s), up, -pull * step_s * step_s * (ray + 0.5))
    clearance_m = CLEARANCE_RADII * tune.wheels.radius_m + max(tune.body.mass_height_m, 0.0)
    return along(path, up, -clearance_m) if ray == FLIGHT_RAYS - 1 and pull > 0.0 else path


@kernel
def up_of(gravity: Vector) -> Vector:
    pull = length(gravity)
    return (-gravity[0] / pull, -gravity[1] / pull, -gravity[2] / pull) if pull > 0.0 else UP


@kernel
def aid_landing(
    body: Body, car: State, tune: CarParameters, axes: Axes, normal: Vector, gravity: Vector
) -> None:
    """Applies the landing aid. `normal` is from the first hit along the flight path, or zero."""
    if car.grounded:
        return
    wall, up = load(car.ground_normal), up_of(gravity)
    just_left = 0.0 < car.air_s < 1.5 * body.dt
    if just_left and abs(dot(wall, up)) < VERTICAL_UPRIGHT:
        air.catch_lip(body, tune, to_local(axes, wall))
    if tune.air.leveling == 0.0:
        return
    if dot(normal, normal) > 0.0:
        # Don't help in a crash: flying nose first at a wall, falling on the roof, or tumbling after
        # either.
        landable = dot(normal, up) > 0.5 or dot(normal, axes[2]) > 0.5
        hopeless = 0.5 if car.tumbling else -0.4 * tune.air.leveling
        if landable and dot(normal, axes[2]) > hopeless:
            air.aim_at(body, car, tune, to_local(axes, normal))
        return
    risen_m = dot(sub(load(car.position), load(car.takeoff)), up)
    if abs(dot(wall, up)) < WALL_UPRIGHT and risen_m > -1.0:
        air.aim_at(body, car, tune, to_local(axes, wall))


@kernel
def follow_jump(car: State, axes: Axes, arriving: bool, elapsed_s: float) -> None:
    """Tracks take-offs and landings. `arriving` means that no wheel was down before this step."""
    normals, bends, bottomed = ZERO, ZERO, False
    for wheel in car.wheels:
        if wheel.contact:
            normals, bends = add(normals, load(wheel.normal)), add(bends, load(wheel.bend))
            bottomed = bottomed or wheel.bottomed != 0
    car.settle_s = max(car.settle_s - elapsed_s, 0.0)
    car.tumbling = not car.grounded and (car.tumbling or car.scraping)
    if not car.grounded:
        car.air_s += elapsed_s
        return
    normal, ground_spin = unit(normals), load(car.ground_spin)
    if elapsed_s > 0.0:
        change = sub(scale(bends, 1.0 / (car.grounded * elapsed_s)), ground_spin)
        ground_spin = along(ground_spin, change, 1.0 if arriving else GROUND_SPIN_RATE * elapsed_s)
    falling_mps = max(-dot(sub(load(car.velocity), load(car.ground_velocity)), normal), 0.0)
    landed = car.air_s > MIN_FALL_S or (arriving and falling_mps > MIN_FALL_MPS)
    # Also settle where a pipe or loop ends. The car keeps rotating there, and would do a wheelie.
    if landed or (bottomed and length(ground_spin) > PIPE_SPIN):
        car.settle_s = air.SETTLE_S
    elif (
        car.grounded == 4 and length(flatten(sub(load(car.spin), ground_spin), normal)) < CALM_SPIN
    ):
        # The car is steady. End early, or the aid would also act on the next take-off.
        car.settle_s = max(car.settle_s - 10.0 * elapsed_s, 0.0)
    if car.air_s >= MIN_JUMP_S:
        flown = sub(load(car.position), load(car.takeoff))
        car.jumps += 1
        car.jump_s, car.jump_m = car.air_s, math.sqrt(flown[0] ** 2 + flown[1] ** 2)
        car.landing_mps = falling_mps
        car.landing_tilt_deg = math.degrees(math.acos(clamp(dot(normal, axes[2]), -1.0, 1.0)))
    car.air_s = 0.0
    store(car.takeoff, load(car.position))
    store(car.ground_normal, normal)
    store(car.ground_spin, ground_spin if length(ground_spin) > 1e-9 else ZERO)
