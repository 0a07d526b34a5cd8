"""Decides where cars go when they start, crash or are recovered, and puts them there."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from carsim.car.model import model_at
from carsim.compiler import Records
from carsim.sim import grid, placement
from carsim.sim.boxes import Boxes
from carsim.sim.laps.course import LapCourse
from carsim.sim.laps.track_sites import TrackSites
from carsim.sim.placement import Pose, Site, Slot
from carsim.sim.prop_state import placed_records
from carsim.sim.recovery import nearby_site, road_site
from carsim.sim.room import Footprint, Room, footprint_of
from carsim.sim.spawning import moved_note, usable_spawn
from carsim.sim.start import Start
from carsim.sim.terrain import Terrain
from carsim.world.gym import Gym, Spawn


@dataclass(frozen=True)
class Respawner:
    """After any of its moves, the cars must find the ground again."""

    cars: Records
    gym: Gym
    terrain: Terrain
    models: Records
    prop_states: Records
    course: LapCourse | None

    def line_up(self, start: Start) -> str:
        """Returns a note for the gym's author if the spawn had to be moved."""
        spawn = self._spawn(start)
        sites = self._track_grid(start, spawn)
        slots = iter(list(islice(self._slots(start, spawn), len(self.cars) - len(sites))))
        for number, car in enumerate(self.cars):
            if 0 < number <= len(sites):
                model = model_at(self.models, number)
                pose = placement.pose_on(sites[number - 1], model, self._gravity)
            else:
                pose = self._start_pose(start, spawn, number, next(slots))
            placement.place(self.cars, number, pose, self.models, start.velocity, start.spin)
            car["road_best_m"] = car["road_m"]
        self.terrain.surround(self.cars["road_m"])
        return moved_note(self.gym, placement.check_start(start, self.gym), spawn)

    def find_road(self) -> None:
        """Finds each car's position on the road, after the gym has changed."""
        road = self.terrain.road
        for car in self.cars:
            car["road_m"] = road.locate(*car["position"][:2]) if road else 0.0
            car["road_best_m"] = max(car["road_best_m"], car["road_m"])
        self.terrain.surround(self.cars["road_m"])

    def put_back(self, number: int, start: Start, *, nearby: bool) -> None:
        """Puts a car on the road or the track.

        If there is none, the car is set upright where it is (with `nearby`), or goes to its spawn.
        """
        car, others = self.cars[number], np.arange(len(self.cars)) != number
        bodies = Boxes(self.cars[others], self.models[others], self.gym.props, self.prop_states)
        room, site = Room(self.terrain, bodies, self._footprint(number)), None
        if (road := self.terrain.road) is not None:
            car["road_m"], site = road_site(room, road, float(car["road_m"]), number)
        elif (track := self._track(room)) and (found := track.for_putting_back(car, number)):
            car["lap_m"], site = found
            car["skipped_m"] = car["strayed_m"] = 0.0
        elif nearby and self._gravity > 0.0:
            site = nearby_site(room, *placement.whereabouts(car["position"], car["orientation"]))
        if site is None:
            pose = self._pose_at_spawn(number, Start(start.spawn), room, must_leave=nearby)
        else:
            pose = placement.pose_on(site, room.car.model, self._gravity)
        placement.place(self.cars, number, pose, self.models, keep_progress=True)
        self.terrain.surround(self.cars["road_m"])

    @property
    def _gravity(self) -> float:
        return self.gym.rules.gravity_mps2

    def _track(self, room: Room) -> TrackSites | None:
        if self.gym.course is None or self.course is None or self._gravity <= 0.0:
            return None
        return TrackSites(self.gym.course, self.course, room)

    def _track_grid(self, start: Start, spawn: Spawn) -> list[Site]:
        """Grid sites on the track for the cars after the first, or for as many as fit."""
        if len(self.cars) == 1 or start.at is not None or start.rpy is not None:
            return []
        track = self._track(self._room_at_start(self._largest_footprint()))
        return list(islice(track.grid(spawn), len(self.cars) - 1)) if track else []

    def _footprint(self, number: int) -> Footprint:
        return footprint_of(model_at(self.models, number), self._gravity)

    def _largest_footprint(self) -> Footprint:
        """A footprint with the greatest length, width and height among the cars."""
        sizes = self.models["dimensions"]
        numbers = (int(sizes[name].argmax()) for name in ("length_m", "width_m", "height_m"))
        long, wide, high = map(self._footprint, numbers)
        return long._replace(
            width_m=wide.width_m,
            height_m=high.height_m,
            low=(long.low[0], wide.low[1], 0.0),
            high=(long.high[0], wide.high[1], high.high[2]),
        )

    def _room_at_start(self, car: Footprint) -> Room:
        props = self.gym.props
        bodies = Boxes(self.cars[:0], self.models[:0], props, placed_records(props))
        return Room(self.terrain, bodies, car)

    def _spawn(self, start: Start) -> Spawn:
        spawn, road = placement.check_start(start, self.gym), self.terrain.road
        if start.at is not None or self._gravity <= 0.0:
            return spawn
        if road is not None:
            self.terrain.surround([road.locate(*spawn.position[:2])])
        return usable_spawn(spawn, self._room_at_start(self._footprint(0)))

    def _slots(self, start: Start, spawn: Spawn) -> Iterator[Slot]:
        if len(self.cars) == 1:
            return iter([(0.0, 0.0, 0.0)])
        largest = self._largest_footprint()
        if start.at is not None or self.terrain.road is not None or self._gravity <= 0.0:
            return grid.two_columns(largest)
        yaw_deg = start.rpy[2] if start.rpy else spawn.yaw_deg
        return grid.free_slots(spawn, yaw_deg, self._room_at_start(largest))

    def _start_pose(self, start: Start, spawn: Spawn, number: int, slot: Slot) -> Pose:
        model, road = model_at(self.models, number), self.terrain.road
        self.cars["road_m"][number] = 0.0
        if road is not None:
            rough = placement.start_pose(start, spawn, slot, model, 0.0, lambda *_: None)
            self.cars["road_m"][number] = road_m = road.locate(*rough.position[:2])
            self.terrain.surround([road_m])
        return placement.start_pose(start, spawn, slot, model, self._gravity, self.terrain.ray)

    def _pose_at_spawn(self, number: int, start: Start, room: Room, must_leave: bool) -> Pose:
        """The car's place on the grid, or the nearest to it if that is taken."""
        spawn = self._spawn(start)
        slot = next(islice(self._slots(start, spawn), number, None))
        pose = self._start_pose(start, spawn, number, slot)
        position, heading = placement.whereabouts(*pose)
        site = room.site_near(position, heading) if self._gravity > 0.0 else None
        must_move = site is not None and (must_leave or room.is_taken(site))
        if must_move and (free := nearby_site(room, position, heading)):
            return placement.pose_on(free, room.car.model, self._gravity)
        return pose
