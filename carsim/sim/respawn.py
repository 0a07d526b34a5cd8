"""Decides where cars go when they start, crash or are recovered, and puts them there."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from carsim.car.model import model_at
from carsim.compiler import Records
from carsim.sim import grid, placement
from carsim.sim.placement import Pose, Slot
from carsim.sim.start import Start
from carsim.sim.terrain import Terrain
from carsim.vector import along
from carsim.world.gym import Gym
from carsim.world.road.road import Road

LANES = (0.0, 0.25, -0.25)
"""Cars are put back on the road at these shares of its width, by their number."""


@dataclass(frozen=True)
class Respawner:
    """Afterward the cars must sense the ground again."""

    cars: Records
    gym: Gym
    terrain: Terrain
    models: Records

    def line_up(self, start: Start) -> None:
        for number, slot in enumerate(islice(self._slots(start), len(self.cars))):
            car, pose = self.cars[number], self._start_pose(start, number, slot)
            placement.place(self.cars, number, pose, self.models, start.velocity, start.spin)
            car["road_best_m"] = car["road_m"]
        self.terrain.surround(self.cars["road_m"])

    def find_road(self) -> None:
        """After the gym has changed under the cars."""
        road = self.terrain.road
        for car in self.cars:
            car["road_m"] = road.locate(*car["position"][:2]) if road else 0.0
            car["road_best_m"] = max(car["road_best_m"], car["road_m"])
        self.terrain.surround(self.cars["road_m"])

    def put_back(self, number: int, start: Start, *, nearby: bool) -> None:
        """On the road; or else upright `nearby`, if asked and there is room; or on its spawn."""
        car, pose = self.cars[number], None
        if self.terrain.road is not None:
            pose = self._road_pose(self.terrain.road, number)
        elif nearby and self._gravity > 0.0:
            pose = placement.upright_pose(
                car, model_at(self.models, number), self._gravity, self.terrain.ray
            )
        if pose is None:
            start = Start(start.spawn)
            pose = self._start_pose(start, number, next(islice(self._slots(start), number, None)))
        placement.place(self.cars, number, pose, self.models, keep_progress=True)
        self.terrain.surround(self.cars["road_m"])

    @property
    def _gravity(self) -> float:
        return self.gym.rules.gravity_mps2

    def _slots(self, start: Start) -> Iterator[Slot]:
        if start.at is not None or self.terrain.road is not None or self._gravity <= 0.0:
            return grid.two_columns()
        spawn = placement.check_start(start, self.gym)
        return grid.free_slots(
            spawn, start.rpy[2] if start.rpy else spawn.yaw_deg, self.terrain.ray
        )

    def _start_pose(self, start: Start, number: int, slot: Slot) -> Pose:
        spawn, road = placement.check_start(start, self.gym), self.terrain.road
        self.cars["road_m"][number] = 0.0
        if road is not None:
            rough = placement.start_pose(
                start, spawn, slot, model_at(self.models, number), 0.0, lambda *_: None
            )
            self.cars["road_m"][number] = road_m = road.locate(*rough.position[:2])
            self.terrain.surround([road_m])
        return placement.start_pose(
            start, spawn, slot, model_at(self.models, number), self._gravity, self.terrain.ray
        )

    def _road_pose(self, road: Road, number: int) -> Pose:
        road_m = float(self.cars["road_m"][number])
        station = road.stations(road_m, road_m)[0]
        cosine, sine = math.cos(station["heading_rad"]), math.sin(station["heading_rad"])
        left_m = LANES[number % len(LANES)] * station["width_m"]
        point = along(tuple(station["position"].tolist()), (-sine, cosine, 0.0), left_m)
        return placement.standing(
            point,
            (cosine, sine, 0.0),
            model_at(self.models, number),
            self._gravity,
            self.terrain.ray,
        )
