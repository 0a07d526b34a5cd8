"""Follows each jump: where the car is about to land, and how it went."""

import math

from carsim.car import air
from carsim.compiler import Record, Records, kernel
from carsim.sim.ground import cast_ray
from carsim.units import TICK_S
from carsim.vector import (
    ZERO,
    Axes,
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
"""Anything shorter is a hop over a bump."""
MIN_FALL_S = 0.1
MIN_FALL_MPS = 2.0
WALL_NORMAL_Z = 0.25
"""A take-off from ground this steep comes back down the same wall."""
VERTICAL_NORMAL_Z = 0.08
GROUND_SPIN_BLEND = 0.25
"""A mesh of flat facets turns in steps, which this smooths."""
PIPE_SPIN = 0.8
CALM_SPIN = 0.2
PATH_STEPS = 2
CLEARANCE_M = 0.6
"""The wheels land this far ahead of the centre of mass."""


@kernel
def aid_landing(
    body: Record,
    car: Record,
    tune: Record,
    nodes: Records,
    triangles: Records,
    axes: Axes,
    gravity_mps2: float,
) -> None:
    if car.grounded:
        return
    wall = load(car.ground_normal)
    if car.air_s == TICK_S and abs(wall[2]) < VERTICAL_NORMAL_Z:
        air.catch_lip(body, tune, to_local(axes, wall))
    if tune.air.leveling == 0.0:
        return
    step_s, velocity = tune.air.look_ahead_s / PATH_STEPS, load(car.velocity)
    start = load(car.position)
    for step in range(PATH_STEPS):
        path = along(ZERO, velocity, step_s)
        path = (path[0], path[1], path[2] - gravity_mps2 * step_s * step_s * (step + 0.5))
        if step == PATH_STEPS - 1 and gravity_mps2 > 0.0:
            path = (path[0], path[1], path[2] - CLEARANCE_M)
        _, normal, surface = cast_ray(nodes, triangles, start, path, 1.0)
        if surface >= 0:
            # A wall that the car flies at nose first is a crash, not a landing.
            # So is a fall on the roof, and whatever follows one.
            landable = normal[2] > 0.5 or dot(normal, axes[2]) > 0.5
            hopeless = 0.5 if car.tumbling else -0.4 * tune.air.leveling
            if landable and dot(normal, axes[2]) > hopeless:
                air.aim_at(body, car, tune, to_local(axes, normal))
            return
        start = add(start, path)
    if abs(wall[2]) < WALL_NORMAL_Z and car.position[2] > car.takeoff[2] - 1.0:
        air.aim_at(body, car, tune, to_local(axes, wall))


@kernel
def follow_jump(car: Record, axes: Axes, elapsed_s: float) -> None:
    """Call it once the wheels have found the ground."""
    arriving, normals, bends, bottomed = car.grounded == 0, ZERO, ZERO, False
    car.grounded = 0
    for wheel in car.wheels:
        if wheel.contact:
            normals, bends = add(normals, load(wheel.normal)), add(bends, load(wheel.bend))
            bottomed = bottomed or wheel.bottomed != 0
            car.grounded += 1
    car.settle_s = max(car.settle_s - elapsed_s, 0.0)
    car.tumbling = not car.grounded and (car.tumbling or car.scraping)
    if not car.grounded:
        car.air_s += elapsed_s
        return
    normal, ground_spin = unit(normals), load(car.ground_spin)
    if elapsed_s > 0.0:
        change = sub(scale(bends, 1.0 / (car.grounded * elapsed_s)), ground_spin)
        ground_spin = along(ground_spin, change, 1.0 if arriving else GROUND_SPIN_BLEND)
    falling_mps = max(-dot(load(car.velocity), normal), 0.0)
    landed = car.air_s > MIN_FALL_S or (arriving and falling_mps > MIN_FALL_MPS)
    # Where a pipe or loop ends, the car goes on turning: the same wheelie as after a landing.
    if landed or (bottomed and length(ground_spin) > PIPE_SPIN):
        car.settle_s = air.SETTLE_S
    elif (
        car.grounded == 4 and length(flatten(sub(load(car.spin), ground_spin), normal)) < CALM_SPIN
    ):
        car.settle_s = max(car.settle_s - 10.0 * elapsed_s, 0.0)  # or it would hide a take-off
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
