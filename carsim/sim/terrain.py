"""The ground that is loaded: a gym's pieces, and the chunks of road around each car.

Which chunks those are follows from the cars' state alone, so how they got there changes nothing.
"""

import math
from collections.abc import Iterable

import numpy as np

from carsim.car.model import Model
from carsim.collision.ground import Hit, build_ground, cast_ray, join_grounds
from carsim.collision.hull import mark_near
from carsim.compiler import Records, announced, bound
from carsim.errors import InputError
from carsim.sim.boxes import OrientedBox
from carsim.sim.bullet_world import BulletWorld
from carsim.sim.overlap import check_box, count_exits
from carsim.sim.road_chunks import ChunkBuilder, SolidChunk
from carsim.sim.state import CAR
from carsim.units import TICK_S
from carsim.vector import UP, Vector
from carsim.world.gym import Gym
from carsim.world.road.road import CHUNK_M, STATION, Road

CHUNKS_AROUND = 2
SLICE_TRIANGLES = 112
"""10 m of ground. PyBullet takes milliseconds to load a chunk, so it gets the slices near hulls."""
SLICES = 100
"""More than a chunk has, with all that stands on it."""

_PIECES_KEY = -(2**62)


class Terrain:
    def __init__(self, gym: Gym, seed: int, bullet: BulletWorld) -> None:
        self.road = None if gym.road is None else Road(gym.road, gym.surfaces, seed)
        with announced():
            self._pieces = build_ground(gym.pieces)
        self.nodes, self.triangles = self._pieces
        self.stations: Records = np.zeros(0, STATION)
        self.roadside: Records = self.nodes[:0]
        """Those of the nodes that hold trees, rocks and posts."""
        self._slices: dict[int, Records] = {}
        self._slice_keys = np.zeros(0, np.int64)
        """For each triangle of the road."""
        self._builder = None if self.road is None else ChunkBuilder(self.road)
        self._window: list[int] = []
        self._chunks: dict[int, SolidChunk] = {}
        self._cast = bound(cast_ray, self.nodes, self.triangles, UP, UP, 1.0)
        self._check_box = bound(check_box, self.nodes, self.triangles, UP, (UP, UP, UP), UP)
        self._count_exits = bound(count_exits, self.nodes, self.triangles, UP, UP)
        if self.road is not None:
            cars, models = np.zeros(1, CAR), np.zeros(1, Model.dtype)
            self._mark_near = bound(mark_near, cars, models, self.nodes, 1, np.zeros(1, bool), 0.0)
        self._bullet = bullet
        self._empty_bullet()

    def ray(self, origin: Vector, direction: Vector, length_m: float) -> Hit | None:
        try:
            (x, y, z), (u, v, w) = map(float, origin), map(float, direction)
            size, length_m = math.hypot(u, v, w), float(length_m)
        except (TypeError, ValueError):
            raise InputError(
                "A ray needs an origin and a direction as x, y, z, and a length."
            ) from None
        if not size > 0.0:
            return None
        heading = (u / size, v / size, w / size)
        hit = Hit(*self._cast(self.nodes, self.triangles, (x, y, z), heading, length_m))
        return hit if hit.surface >= 0 else None

    def meets(self, box: OrientedBox) -> bool:
        return self._check_box(self.nodes, self.triangles, *box)

    def exits(self, origin: Vector, direction: Vector) -> int:
        """As `count_exits`. The direction's x and y must not be 0."""
        return self._count_exits(self.nodes, self.triangles, origin, direction)

    def surround(self, road_m: Iterable[float]) -> None:
        """Loads the road around these distances along it, and drops the rest."""
        if self._builder is None:
            return
        middles = {math.floor(distance_m / CHUNK_M) for distance_m in road_m}
        near = range(-CHUNKS_AROUND, CHUNKS_AROUND + 1)
        window = sorted({middle + step for middle in middles for step in near})
        if window == self._window:
            # Emptying PyBullet is slow too, so it waits for a call that builds nothing.
            if any(k != _PIECES_KEY and k // SLICES not in window for k in self._bullet.loaded):
                self._empty_bullet()
            else:
                self._builder.work_ahead()
            return
        chunks = {n: self._chunks.get(n) or self._builder.chunk(n) for n in window}
        self._builder.expect([n + way for way in (1, -1) for n in window if n + way not in chunks])
        self._chunks, self._window = chunks, window
        grounds = [chunk.ground for chunk in chunks.values()]
        roadsides = [chunk.roadside for chunk in chunks.values()]
        self.nodes, self.triangles = join_grounds([*grounds, *roadsides, self._pieces])
        first = sum(len(ground.nodes) for ground in grounds)
        self.roadside = self.nodes[first : len(self.nodes) - len(self._pieces.nodes)]
        self._cut_slices(chunks)
        stations = np.concatenate([chunk.stations.view(np.int64) for chunk in chunks.values()])
        self.stations = stations.view(STATION)

    def prepare_contacts(self, cars: Records, models: Records) -> None:
        """Gives PyBullet the road that hulls may touch in this tick."""
        near = np.zeros(len(self._slice_keys), np.bool_)
        self._mark_near(cars, models, self.nodes, 1, near, TICK_S)
        for key in set(self._slice_keys[near].tolist()).difference(self._bullet.loaded):
            self._bullet.add_ground(key, self._slices[key])

    def _cut_slices(self, chunks: dict[int, SolidChunk]) -> None:
        """In the order of the joined triangles."""
        parts = [(n * SLICES, chunk.ground) for n, chunk in chunks.items()]
        parts += [(n * SLICES + SLICES // 2, chunk.roadside) for n, chunk in chunks.items()]
        self._slices = {
            key + number: part.triangles[first : first + SLICE_TRIANGLES]
            for key, part in parts
            for number, first in enumerate(range(0, len(part.triangles), SLICE_TRIANGLES))
        }
        self._slice_keys = np.repeat(list(self._slices), list(map(len, self._slices.values())))

    def _empty_bullet(self) -> None:
        if self._bullet.loaded:
            self._bullet.clear()
        self._bullet.add_ground(_PIECES_KEY, self._pieces.triangles)
