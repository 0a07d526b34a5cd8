"""The `autopilot` driver."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from carsim.car.body import Friction
from carsim.car.controls import Controls
from carsim.car.model import Model
from carsim.car.tune import Tune
from carsim.compiler import Records, bound, entry
from carsim.drivers.course import CourseInfo
from carsim.drivers.fly import fly, is_flown
from carsim.drivers.follow import OFF_PLAN, AutopilotState, Output, follow, is_off_plan
from carsim.drivers.line import Line, LineStation
from carsim.drivers.memory import Memory
from carsim.drivers.route import Route
from carsim.drivers.steering.racing import race
from carsim.drivers.steering.traffic import Sighting
from carsim.errors import InputError
from carsim.records import Array
from carsim.sim.state import Car

if TYPE_CHECKING:
    from carsim.sim.simulation import Simulation

PACES = (0.05, 3.0)
MAX_LANE_M = 100.0
FLYING_DELAY_S = 0.15
"""The autopilot has no delay, but it flies as gently as a pilot with this delay would."""

_new = tuple.__new__


@entry
def _drive(
    states: Array[AutopilotState],
    cars: Array[Car],
    models: Array[Model],
    courses: Array[CourseInfo],
    stations: Array[LineStation],
    surfaces: Array[Friction],
) -> Output:
    course = courses[0]
    car = cars[course.number]
    if is_off_plan(car, course):
        return OFF_PLAN
    return follow(states[0].pilot, car, models[course.number], course, stations, surfaces, 0.0, 1.0)


@entry
def _fly(
    states: Array[AutopilotState],
    cars: Array[Car],
    models: Array[Model],
    courses: Array[CourseInfo],
    rings: Array[LineStation],
    _: Array[Friction],
) -> Output:
    course = courses[0]
    states[0].pilot.stuck = False
    air = models[course.number].tune.air
    roll, pitch, yaw = fly(cars[course.number], air, rings, FLYING_DELAY_S, 1.0, 1.0)
    return 0.0, 0.0, 0.0, 0.0, roll, pitch, yaw


class Autopilot(Memory):
    """Follows `line`, or else the road, or else the gym's lap, as fast as is safe for the tune.

    `paced_by` plans the speeds for another tune, so that two cars can be driven at the same speeds.
    In a gym without gravity, it flies to the checkpoints. On a track with other cars, it races
    them.
    """

    _LAYOUT: np.dtype[Any] = AutopilotState.dtype
    _DRIVE: Callable[..., Output] = staticmethod(_drive)
    _FLY: Callable[..., Output] = staticmethod(_fly)

    def __init__(
        self,
        number: int = 0,
        *,
        pace: float = 1.0,
        lane_m: float = 0.0,
        line: Line | None = None,
        paced_by: Tune | None = None,
    ) -> None:
        super().__init__(self._LAYOUT)
        self.number = number
        self._pilot = self._state["pilot"]
        self._stuck = self._pilot["stuck"].data
        self.pace, self.lane_m = pace, lane_m
        self._is_free = line is None and not lane_m
        self._route = Route(number, line, paced_by)
        self._surfaces: Records = None
        self._start: object = None
        self._arguments: tuple[Records, ...] = ()

    @property
    def pace(self) -> float:
        """Multiplies every planned speed. From about 1.2, bends need more grip than the car has."""
        return float(self._pilot["pace"][0])

    @pace.setter
    def pace(self, value: float) -> None:
        self._pilot["pace"] = _within("pace", value, *PACES)

    @property
    def lane_m(self) -> float:
        """How far left of the line it drives, where there is room."""
        return float(self._pilot["lane_m"][0])

    @lane_m.setter
    def lane_m(self, value: float) -> None:
        self._pilot["lane_m"] = _within("lane_m", value, -MAX_LANE_M, MAX_LANE_M)

    @property
    def stuck(self) -> bool:
        return bool(self._stuck[0])

    @property
    def along_m(self) -> float:
        """Its position along the line. On a lap it keeps growing."""
        return float(self._pilot["along_m"][0])

    @property
    def finished(self) -> bool:
        """It has passed the end of an open line, and brakes."""
        return bool(self._pilot["finished"][0])

    def controls(self, sim: "Simulation") -> Controls:
        # A new tune, gym or seed replaces `sim.surfaces`, so one check covers all three.
        if sim.surfaces is not self._surfaces or sim.start is not self._start:
            self._plan(sim)
            driving = race if self._minds_others(sim) else self._DRIVE
            self._drive = bound(self._FLY if is_flown(sim.gym) else driving, *self._arguments)
            self._surfaces, self._start = sim.surfaces, sim.start
        output = self._drive(*self._arguments)
        if output[0] > 1.0:
            self._plan(sim)
            output = self._drive(*self._arguments)
        return _new(Controls, output)

    def _plan(self, sim: "Simulation") -> None:
        route = self._route
        route.prepare(sim)
        line = (route.course, route.stations, sim.car_surfaces[self.number])
        self._arguments = (self._state, sim.cars, sim.models, *line)
        if self._minds_others(sim) and not is_flown(sim.gym):
            self._arguments += (np.zeros(len(sim.cars), Sighting.dtype),)

    def _minds_others(self, sim: "Simulation") -> bool:
        """Whether it avoids other cars, and so chooses its own lane."""
        has_delay = self._DRIVE is not _drive
        return self._is_free and not has_delay and len(sim.cars) > 1 and sim.gym.course is not None


def _within(name: str, value: float, low: float, high: float) -> float:
    if not low <= value <= high:
        raise InputError(f'A driver\'s "{name}" must be from {low:g} to {high:g}, not {value:g}.')
    return value
