"""Follows each jump: where the car is about to land, and how it went."""

import math

from carsim.car import air
from carsim.compiler import Record, Records, kernel
from carsim.sim.ground import cast_ray
from carsim.units import TICK_S
from carsim.vector import ZERO, Axes, add, along, clamp, dot, load, store, sub, to_local, unit

MIN_JUMP_S = 0.25
"""Anything shorter is a hop over a bump."""
MIN_FALL_S = 0.1
MIN_FALL_MPS = 2.0
WALL_NORMAL_Z = 0.25
"""A take-off from ground this steep comes back down the same wall."""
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
    if car.grounded or tune.air.leveling == 0.0:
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
            if normal[2] > 0.5 or dot(normal, axes[2]) > 0.5:
                air.aim_at(body, car, tune, to_local(axes, normal))
            return
        start = add(start, path)
    wall = load(car.ground_normal)
    if abs(wall[2]) < WALL_NORMAL_Z and car.position[2] > car.takeoff[2] - 1.0:
        air.aim_at(body, car, tune, to_local(axes, wall))


@kernel
def follow_jump(car: Record, axes: Axes) -> None:
    """Call it once the wheels have found the ground."""
    normals, car.grounded = ZERO, 0
    for wheel in car.wheels:
        if wheel.contact:
            normals = add(normals, load(wheel.normal))
            car.grounded += 1
    car.settle_s = max(car.settle_s - TICK_S, 0.0)
    if not car.grounded:
        car.air_s += TICK_S
        return
    normal = unit(normals)
    falling_mps = max(-dot(load(car.velocity), normal), 0.0)
    if car.air_s > MIN_FALL_S or (car.air_s > 0.0 and falling_mps > MIN_FALL_MPS):
        car.settle_s = air.SETTLE_S
    if car.air_s >= MIN_JUMP_S:
        flown = sub(load(car.position), load(car.takeoff))
        car.jumps += 1
        car.jump_s, car.jump_m = car.air_s, math.sqrt(flown[0] ** 2 + flown[1] ** 2)
        car.landing_mps = falling_mps
        car.landing_tilt_deg = math.degrees(math.acos(clamp(dot(normal, axes[2]), -1.0, 1.0)))
    car.air_s = 0.0
    store(car.takeoff, load(car.position))
    store(car.ground_normal, normal)
