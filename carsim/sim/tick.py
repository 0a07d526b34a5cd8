"""The compiled halves of a tick: `act` before PyBullet steps, and `sense` after."""

import math

import numpy as np
from numpy.typing import NDArray

from carsim.car import body as rigid
from carsim.car.body import BODY
from carsim.car.controls import LOWEST
from carsim.car.forces import apply_forces
from carsim.car.packed import TUNE
from carsim.compiler import Record, Records, entry, kernel
from carsim.sim import flight, hull, readouts, rules
from carsim.sim.wheels import find_ground
from carsim.units import TICK_S
from carsim.vector import axes_of, clamp, length, load, scale, store, sub, to_world
from carsim.world.road.road import CHUNK_M

SETTING = np.dtype(
    [("tune", TUNE), ("rules", rules.RULES), ("lost_below_m", "f8"), ("seed", "i8"), ("body", BODY)]
)
"""What a tick needs beside the cars and the ground. `body` is only room to work in."""

MAX_SPEED_MPS = 1000.0
MAX_SPIN = 60.0
"""rad/s. PyBullet cannot integrate much more at this tick."""
BAD_CONTROLS = -1
LOST, CRASHED, NEW_STRETCH = 1, 2, 4
"""The bits that `sense` returns."""
STRETCH_M = CHUNK_M / 2
"""The loaded road is looked at again whenever a car enters another stretch."""
_LOWEST = np.array(LOWEST)


@entry
def act(
    cars: Records,
    controls: NDArray[np.float64],
    setting: Records,
    surfaces: Records,
    nodes: Records,
    triangles: Records,
) -> int:
    """Applies the force laws to each car's velocity. Returns all the cars' TOUCH_ bits together.

    With a NaN among the controls it changes nothing, and returns BAD_CONTROLS.
    """
    for value in controls.flat:
        if math.isnan(value):
            return BAD_CONTROLS
    tune, body, gravity_mps2 = setting[0].tune, setting[0].body, setting[0].rules.gravity_mps2
    for index in range(len(cars)):
        car = cars[index]
        _take_controls(car, controls[index])
        axes = axes_of(car.orientation)
        rigid.begin(body, car, tune, axes, gravity_mps2)
        flight.aid_landing(body, car, tune, nodes, triangles, axes, gravity_mps2)
        apply_forces(body, car, tune, surfaces, axes)
        if setting[0].rules.constant_speed_mps > 0.0:
            store(body.velocity, (setting[0].rules.constant_speed_mps, 0.0, 0.0))
        hull.guard_hull(body, car, nodes, triangles, axes)
        velocity, spin = to_world(axes, load(body.velocity)), to_world(axes, load(body.spin))
        store(car.last_velocity, load(car.velocity))
        store(car.velocity, scale(velocity, MAX_SPEED_MPS / max(length(velocity), MAX_SPEED_MPS)))
        store(car.spin, scale(spin, MAX_SPIN / max(length(spin), MAX_SPIN)))
        store(car.aimed_velocity, load(car.velocity))
    hull.pair_cars(cars)
    touching = 0
    for car in cars:
        touching |= car.touching
    return touching


@entry
def sense(
    cars: Records,
    setting: Records,
    nodes: Records,
    triangles: Records,
    stations: Records,
    checkpoints: NDArray[np.float64],
    ticks: int,
) -> int:
    """Reads the ground under the cars' new poses, and applies the rules. Returns what needs doing.

    `ticks` is 1 after a step, and 0 after the cars or the ground were put somewhere.
    """
    tune, needs = setting[0].tune, 0
    for car in cars:
        axes = axes_of(car.orientation)
        readouts.read_motion(car, axes)
        find_ground(car, tune, nodes, triangles, axes, setting[0].seed)
        flight.follow_jump(car, axes, ticks * TICK_S)
        if ticks:
            car.tick += 1
            car.distance_m += car.speed_mps * TICK_S
            knock_mps = length(sub(load(car.velocity), load(car.aimed_velocity)))
            car.scraping = car.touching != 0 and knock_mps > 1e-6
            car.impacts_mps += knock_mps * car.scraping
            readouts.turn_wheels(car, tune)
            rules.judge(car, axes, setting[0].rules, checkpoints)
        if len(stations):
            stretch = math.floor(car.road_m / STRETCH_M)
            station = rules.follow_road(car, stations)
            if ticks:
                rules.judge_road(car, station)
            needs |= NEW_STRETCH * (stretch != math.floor(car.road_m / STRETCH_M))
        needs |= LOST * (car.position[2] < setting[0].lost_below_m) | CRASHED * (car.crashed != 0)
    return needs


@kernel
def _take_controls(car: Record, wanted: NDArray[np.float64]) -> None:
    # Adding 0 turns -0 into 0, which would otherwise give another digest for the same run.
    car.throttle = clamp(wanted[0], _LOWEST[0], 1.0) + 0.0
    car.brake = clamp(wanted[1], _LOWEST[1], 1.0) + 0.0
    car.handbrake = clamp(wanted[2], _LOWEST[2], 1.0) + 0.0
    car.steer = clamp(wanted[3], _LOWEST[3], 1.0) + 0.0
    car.air_roll = clamp(wanted[4], _LOWEST[4], 1.0) + 0.0
    car.air_pitch = clamp(wanted[5], _LOWEST[5], 1.0) + 0.0
    car.air_yaw = clamp(wanted[6], _LOWEST[6], 1.0) + 0.0
