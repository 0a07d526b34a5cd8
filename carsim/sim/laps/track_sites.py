"""Places for cars on a track: the starting grid, and where a car is put back."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, product

import numpy as np

from carsim.sim.grid import spacing_m
from carsim.sim.laps.course import LapCourse
from carsim.sim.laps.locating import spot_anywhere, spot_near
from carsim.sim.placement import Site, level_heading, whereabouts
from carsim.sim.recovery import LANES
from carsim.sim.room import Room
from carsim.vector import along, cross, dot
from carsim.world.course import TrackCourse
from carsim.world.gym import Spawn

NEAR_M = 40.0
"""A car that is not on a lap is put back on the track only if it is this near the edge."""
STEPS = 12
"""A place is looked for within this many lengths of the car."""
RUN_UP_M = 20.0
"""A car that would be put back less than this far before a gap is put after the gap."""
EDGE_M = 0.3
PASSING_M = 0.8
"""The columns leave this much room beside the first car, in case it is slow to start."""


@dataclass(frozen=True)
class TrackSites:
    track: TrackCourse
    course: LapCourse
    room: Room

    def grid(self, spawn: Spawn) -> Iterator[Site]:
        """Two columns that follow the road behind a spawn, and then ahead of it.

        There is none for a spawn that is off the track, or faces the wrong way.
        """
        course, heading = self.course, level_heading(spawn.yaw_deg)
        spot = spot_anywhere(*course.by_attribute, spawn.position, heading)
        if spot.beyond_m > 0.0 or dot(heading, spot.forward) < 0.7:
            return
        row_m, column_m = spacing_m(self.room.car)
        aside_m = max(column_m / 2, self._width_m + PASSING_M)
        rows = int(course.stations["along_m"][-1] / row_m)
        behind, ahead = range(-1, -rows, -1), range(1, 0 if course.closed else rows)
        last = dict.fromkeys((1, 0, -1), spawn.position)
        for row in chain(behind, ahead):
            lap_m = spot.lap_m + row * row_m
            abreast = 2 * self._room_m(lap_m) > 1.2 * self._width_m
            for side in (1, -1) if abreast else (0,):
                site = self._site(lap_m, side * aside_m)
                if site is None or math.dist(site.point, last[side]) < 0.8 * row_m:
                    continue  # the inside of a tight bend has room for fewer cars
                if not (self.room.is_blocked(site) or self.room.is_taken(site)):
                    last[side] = site.point
                    yield site

    def for_putting_back(self, car: np.void, number: int) -> tuple[float, Site] | None:
        """A site at or behind where the car left the track, and its distance along the lap."""
        course, (position, heading) = self.course, whereabouts(car["position"], car["orientation"])
        lap_m = float(car["lap_m"] - max(car["skipped_m"], 0.0))
        if not car["on_lap"]:
            spot = spot_near(*course.by_attribute, position, heading, float(car["lap_m"]))
            if spot.beyond_m > NEAR_M:
                return None
        lap_m = self._past_any_gap(lap_m)
        backward, forward = range(0, -STEPS - 1, -1), range(1, STEPS + 1)
        for steps, lane in product(chain(backward, forward), range(len(LANES))):
            at_m = lap_m + steps * self.room.car.length_m
            left_m = 4 * LANES[(number + lane) % len(LANES)] * self._room_m(at_m) / 2
            site = self._site(at_m, left_m) if self._past_any_gap(at_m) == at_m else None
            if site and self.room.can_stand(site) and self.room.can_leave(site):
                return at_m, site
        return None

    @property
    def _width_m(self) -> float:
        """The car's width, including wheels that stick out of the body."""
        return self.room.car.high[1] - self.room.car.low[1]

    def _past_any_gap(self, lap_m: float) -> float:
        step_m = self.room.car.length_m
        ahead = (lap_m + ahead_m for ahead_m in np.arange(-step_m, RUN_UP_M).tolist())
        if (at_m := next(filter(self._is_gap, ahead), None)) is None:
            return lap_m
        while self._is_gap(at_m) and at_m < lap_m + self.course.length_m:
            at_m += 1.0
        return float(at_m + 2 * step_m)

    def _is_gap(self, lap_m: float) -> bool:
        return bool(self.track.gaps[min(self.course.leg_at(lap_m)[0], len(self.track.gaps) - 1)])

    def _room_m(self, lap_m: float) -> float:
        """How far from the middle of the road a car can stand."""
        half_m = float(self.course.stations["half_width_m"][self.course.leg_at(lap_m)[0]])
        return max(half_m - self._width_m / 2 - EDGE_M, 0.0)

    def _site(self, lap_m: float, left_m: float) -> Site | None:
        course, car = self.course, self.room.car
        along_m, end_m = course.rules["start_m"] + lap_m, course.stations["along_m"][-1]
        has_ended = not (course.closed or car.length_m / 2 < along_m < end_m - car.length_m)
        if has_ended or self._is_gap(lap_m):
            return None
        index, most_m = course.leg_at(lap_m)[0], self._room_m(lap_m)
        heading = tuple(course.stations["forward"][index].tolist())
        normal = tuple(self.track.normals[index].tolist())
        left_m = min(max(left_m, -most_m), most_m)
        point = along(tuple(course.point_at(lap_m).tolist()), cross(normal, heading), left_m)
        return self.room.site_near(point, heading)
