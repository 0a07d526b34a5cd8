"""The `human` driver: the autopilot with a person's delay and unsteadiness."""

import math
from typing import Annotated

import numpy as np

from carsim.car.body import Friction
from carsim.car.controls import Controls
from carsim.car.model import Model
from carsim.compiler import entry, kernel
from carsim.drivers.autopilot import Autopilot
from carsim.drivers.course import CourseInfo
from carsim.drivers.fly import fly
from carsim.drivers.follow import OFF_PLAN, Output, Pilot, follow, is_off_plan
from carsim.drivers.line import LineStation
from carsim.records import Array, Struct
from carsim.sim.state import Car
from carsim.units import TICK_S
from carsim.vector import clamp

REACTION_TICKS = 30
REACTION_S = REACTION_TICKS * TICK_S
STEER_NOISE = (0.04, 0.3)
"""A standard deviation (here in stick travel), and how long an error lasts in seconds."""
PEDAL_NOISE = (0.15, 0.5)
"""As a share of how far the pedal is down."""
SPEED_NOISE = (0.06, 4.0)
"""As a share of the speed that it aims for."""
SIGHT_NOISE = (0.1, 0.5)
"""In flight, as a share of each angle and each rate of turn that it sees."""

_Decision = Annotated[Array[float], len(Controls._fields)]


class HumanState(Struct):
    pilot: Pilot
    # Steering, pedals and speed. Then, for flight, two for sight and two for each axis.
    errors: Annotated[Array[float], 11]
    decided: Annotated[Array[_Decision], REACTION_TICKS]  # not yet applied, by tick


@entry
def _drive(
    states: Array[HumanState],
    cars: Array[Car],
    models: Array[Model],
    courses: Array[CourseInfo],
    stations: Array[LineStation],
    surfaces: Array[Friction],
) -> Output:
    state, course = states[0], courses[0]
    car, errors = cars[course.number], state.errors
    if is_off_plan(car, course):
        return OFF_PLAN
    _forget_if_moved(state, car)
    steering = _wander(errors, 0, STEER_NOISE, course, car.tick)
    pedal = 1.0 + _wander(errors, 1, PEDAL_NOISE, course, car.tick)
    haste = 1.0 + _wander(errors, 2, SPEED_NOISE, course, car.tick)
    model = models[course.number]
    decision = follow(state.pilot, car, model, course, stations, surfaces, REACTION_S, haste)
    due = state.decided[car.tick % REACTION_TICKS]
    throttle, brake = clamp(due[0] * pedal, -1.0, 1.0), clamp(due[1] * pedal, 0.0, 1.0)
    output = throttle, brake, due[2], clamp(due[3] + steering, -1.0, 1.0), due[4], due[5], due[6]
    for control in range(len(decision)):
        due[control] = decision[control]
    return output


@entry
def _fly(
    states: Array[HumanState],
    cars: Array[Car],
    models: Array[Model],
    courses: Array[CourseInfo],
    rings: Array[LineStation],
    _: Array[Friction],
) -> Output:
    state, course = states[0], courses[0]
    car, errors = cars[course.number], state.errors
    _forget_if_moved(state, car)
    state.pilot.placements, state.pilot.stuck = car.placements, False
    angle = 1.0 + _wander(errors, 3, SIGHT_NOISE, course, car.tick)
    rate = 1.0 + _wander(errors, 4, SIGHT_NOISE, course, car.tick)
    decision = fly(car, models[course.number].tune.air, rings, REACTION_S, angle, rate)
    due = state.decided[car.tick % REACTION_TICKS]
    roll = _unsteady(due[4], errors, 5, course, car.tick)
    pitch = _unsteady(due[5], errors, 7, course, car.tick)
    yaw = _unsteady(due[6], errors, 9, course, car.tick)
    due[4], due[5], due[6] = decision
    return 0.0, 0.0, 0.0, 0.0, roll, pitch, yaw


@kernel
def _unsteady(
    stick: float, errors: Array[float], first: int, course: CourseInfo, tick: int
) -> float:
    """Adds noise to an air input: a tremor, and an error that grows with the input."""
    stick *= 1.0 + _wander(errors, first, PEDAL_NOISE, course, tick)
    return clamp(stick + _wander(errors, first + 1, STEER_NOISE, course, tick), -1.0, 1.0)


@kernel
def _forget_if_moved(state: HumanState, car: Car) -> None:
    if state.pilot.placements != car.placements:
        for tick in range(REACTION_TICKS):
            for control in range(len(OFF_PLAN)):
                state.decided[tick][control] = 0.0


@kernel
def _wander(
    errors: Array[float], which: int, noise: tuple[float, float], course: CourseInfo, tick: int
) -> float:
    """Steps one error, an Ornstein-Uhlenbeck process, and returns it."""
    size, lasting_s = noise
    kept = 1.0 - TICK_S / lasting_s
    # Use a hash instead of a random generator, so that there is no more state to save.
    bits = _mixed(_mixed(np.uint64(course.seed)) + np.uint64(len(errors) * course.number + which))
    bits = _mixed(bits + np.uint64(tick)) >> np.uint64(11)
    unit_variance = (float(bits) / 2.0**53 - 0.5) * math.sqrt(12.0)
    errors[which] = kept * errors[which] + size * math.sqrt(1.0 - kept * kept) * unit_variance
    return float(errors[which])


@kernel
def _mixed(bits: np.uint64) -> np.uint64:
    for _ in range(3):
        bits = (bits + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        bits ^= bits >> np.uint64(31)
    return bits


class Human(Autopilot):
    """Acts a quarter of a second late. To allow for that, it looks further and corrects gently."""

    _LAYOUT = HumanState.dtype
    _DRIVE = staticmethod(_drive)
    _FLY = staticmethod(_fly)
