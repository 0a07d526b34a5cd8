"""A cache of the stations ahead of one driver, with their planned speeds."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from carsim.car.model import build_model
from carsim.car.tune import Tune
from carsim.compiler import Records, bound
from carsim.drivers.course import ROAD, CourseInfo
from carsim.drivers.driver import check_number
from carsim.drivers.fly import is_flown, ring_line
from carsim.drivers.laps import gym_lap, oval_needs_m, surveyed
from carsim.drivers.line import STATION, Line
from carsim.drivers.plan import plan_speeds
from carsim.drivers.track_line import add_shoulders, level_gaps, passing_needs_m
from carsim.world.road.road import STATION_M
from carsim.world.roughness import class_scale

if TYPE_CHECKING:
    from carsim.sim.simulation import Simulation

SECTION_M = 200.0
"""The road is planned in sections of this length. A plan doesn't depend on the car's history."""
SIGHT_M = 400.0
"""How far past its section a plan looks."""


class Route:
    """Along `line` if there is one, or else the gym's road, or else its lap."""

    def __init__(self, number: int, line: Line | None, paced_by: Tune | None) -> None:
        self.course: Records = np.zeros(1, CourseInfo.dtype)
        self.stations: Records = np.zeros(2, STATION)
        self._number, self._given = number, line
        self._paced_by: Records = None if paced_by is None else build_model(paced_by.values)
        self._ground: object = None
        self._lap: Line | None = None
        self._plan: Callable[..., None] | None = None

    def prepare(self, sim: "Simulation") -> None:
        """Plans for this car's tune, the gym, and the car's position on the road."""
        check_number(self._number, sim)
        course = self.course[0]
        course["number"], course["seed"] = self._number, sim.seed
        course["gravity_mps2"] = gravity = float(sim.gym.rules.gravity_mps2)
        line = self._line(sim)
        course["key"], course["closed"], course["spacing_m"] = line.key, line.closed, line.spacing_m
        self.stations = line.stations
        if not line.has_speeds:
            own, surfaces = sim.models[self._number :], sim.car_surfaces[self._number]
            models = own if self._paced_by is None else self._paced_by
            roughness = np.array([class_scale(each.roughness) for each in sim.gym.surfaces])
            ground = (surfaces, roughness, gravity)
            known = (line.stations, line.spacing_m, line.closed, models, *ground)
            if self._plan is None:
                self._plan = bound(plan_speeds, *known)
            self._plan(*known)

    def _line(self, sim: "Simulation") -> Line:
        if is_flown(sim.gym):
            return ring_line(sim.gym)
        if self._given is None and sim.road is not None:
            return self._section(sim)
        course = self.course[0]
        course["first_m"], course["from_m"], course["to_m"] = 0.0, -math.inf, math.inf
        passing_m = passing_needs_m(sim, self._number)
        ground = (sim.gym, sim.seed, sim.start.spawn, oval_needs_m(sim, self._number), passing_m)
        if self._lap is None or ground != self._ground:
            line = self._given or gym_lap(sim, self._number)
            self._ground, self._lap = ground, surveyed(line, sim)
            if self._given is None and sim.gym.course is not None:
                level_gaps(self._lap.stations, sim.gym.course)
                add_shoulders(self._lap.stations, sim, passing_m)
        return self._lap

    def _section(self, sim: "Simulation") -> Line:
        assert sim.road is not None
        from_m = SECTION_M * math.floor(sim.cars["road_m"][self._number] / SECTION_M)
        found = sim.road.stations(from_m - STATION_M, from_m + SECTION_M + SIGHT_M)
        stations = np.zeros(len(found), STATION)
        for name in set(STATION.names or ()) - {"speed_mps", "shoulder_m"}:
            stations[name] = found[name]
        course = self.course[0]
        course["first_m"], course["from_m"] = found["distance_m"][0], from_m
        course["to_m"] = from_m + SECTION_M
        return Line(stations, STATION_M, key=ROAD)
