"""A driver that passes a given point at a given time."""

import math
from typing import TYPE_CHECKING

from carsim.car.body import Friction
from carsim.car.controls import Controls
from carsim.car.model import Model
from carsim.compiler import Records, bound, entry, kernel
from carsim.drivers import pid
from carsim.drivers.course import wrapped
from carsim.drivers.driver import MAX_RUN_S, check_number
from carsim.drivers.footprint import spacing_of
from carsim.drivers.limits import limits_of, pedal_limits, underfoot
from carsim.drivers.line import MAX_REACH_M
from carsim.drivers.memory import Memory
from carsim.drivers.pedals import pedals
from carsim.drivers.wheel import steer_for, travel_rad, turn_toward
from carsim.errors import InputError
from carsim.records import Array, Struct, Vector2
from carsim.sim.state import Car
from carsim.units import TICK_HZ, TICK_S
from carsim.vector import ramp

if TYPE_CHECKING:
    from carsim.sim.simulation import Simulation

ADJUST_TICKS = TICK_HZ // 10
NEAR_M = 3.0
"""It has arrived when the point is this near and no longer ahead."""
TURNING_MPS = 5.0


class ArriveState(Struct):
    point: Vector2
    time_s: float
    placements: int
    speed_mps: float  # the target speed until the next adjustment
    arrived_s: float  # the time of arrival; negative until then
    pid: pid.PidState


class Arrive(Memory):
    """Heads straight for the point (x, y), passes it at the simulation's `time_s`, and stops."""

    stuck = False

    def __init__(self, point: tuple[float, float], time_s: float, number: int = 0) -> None:
        if len(point) != 2 or not all(abs(part) <= MAX_REACH_M for part in point):
            raise InputError(f"The point must be x, y within {MAX_REACH_M:g} m, not {point!r:.60}.")
        if not 0.0 <= time_s <= MAX_RUN_S:
            raise InputError(f"The time must be from 0 to {MAX_RUN_S} s, not {time_s:g}.")
        super().__init__(ArriveState.dtype)
        self.number = number
        self._state["point"], self._state["time_s"], self._state["arrived_s"] = point, time_s, -1.0
        self._surfaces: Records = None

    @property
    def arrived_s(self) -> float | None:
        time_s = float(self._state["arrived_s"][0])
        return None if time_s < 0.0 else time_s

    def controls(self, sim: "Simulation") -> Controls:
        if sim.surfaces is not self._surfaces:  # another simulation, tune or gym
            check_number(self.number, sim)
            self._surfaces, own = sim.surfaces, sim.car_surfaces[self.number]
            self._arguments = (self._state, sim.cars, self.number, sim.models, own)
            self._drive = bound(_drive, *self._arguments)
        throttle, brake, steer = self._drive(*self._arguments)
        return Controls(throttle, brake, steer=steer)


@entry
def _drive(
    states: Array[ArriveState],
    cars: Array[Car],
    number: int,
    models: Array[Model],
    surfaces: Array[Friction],
) -> tuple[float, float, float]:
    state, car, model = states[0], cars[number], models[number]
    tune = model.tune
    x, y = state.point[0] - car.position[0], state.point[1] - car.position[1]
    distance_m, astray = math.hypot(x, y), wrapped(math.atan2(y, x) - travel_rad(car))
    moved, near_m = state.placements != car.placements, NEAR_M * spacing_of(model)
    if moved:
        state.placements, state.arrived_s = car.placements, -1.0
        pid.reset(state.pid)
    if state.arrived_s < 0.0 and distance_m < near_m and abs(astray) > 0.5 * math.pi:
        state.arrived_s = car.tick * TICK_S
    grip, traction = underfoot(car, surfaces)
    limits, turn = limits_of(model, grip, traction), 0.0
    if state.arrived_s >= 0.0:
        state.speed_mps = 0.0
    else:
        if moved or car.tick % ADJUST_TICKS == 0:
            state.speed_mps = _timely_mps(state, car, distance_m, astray)
        most = 0.6 * limits.cornering_mps2
        turn = turn_toward(car, model, grip, astray, most) * ramp(distance_m, near_m / 6.0, near_m)
    drive, braking = pedal_limits(car, tune, limits, turn, 1.0)
    throttle, brake = pedals(state.pid, car, tune, state.speed_mps, 0.0, drive, braking)
    return throttle, brake, steer_for(car, model, grip, turn, 0.0, 0.0)


@kernel
def _timely_mps(state: ArriveState, car: Car, distance_m: float, astray: float) -> float:
    left_s = state.time_s - car.tick * TICK_S
    if distance_m < 0.2 * car.speed_mps:
        return float(state.speed_mps)  # too near to change anything
    speed = distance_m / max(left_s, 0.05)
    return float(speed + ramp(abs(astray), 0.4, 1.0) * min(TURNING_MPS - speed, 0.0))
