"""The ground that is loaded: a gym's pieces, and the chunks of road around each car.

The choice of chunks depends only on where the cars are, and not on how they got there. Roadside
objects are slow to build, so they are loaded only when a car or a ray may hit them.
"""

import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from carsim.car.model import Model
from carsim.collision.bvh import Node
from carsim.collision.ground import Ground, Hit, build_ground, cast_ray, join_grounds
from carsim.collision.hull import mark_near
from carsim.compiler import Records, announced, bound, entry
from carsim.errors import InputError
from carsim.records import Array, Array1D
from carsim.sim.boxes import OrientedBox
from carsim.sim.bullet_world import BulletWorld
from carsim.sim.ground_patches import MAX_SPARE_PATCHES, GroundPatches, wants_patches
from carsim.sim.overlap import check_box, count_exits
from carsim.sim.road_chunks import ChunkBuilder
from carsim.sim.state import CAR, Car
from carsim.units import TICK_S
from carsim.vector import UP, Vector
from carsim.world.gym import Gym
from carsim.world.road.road import CHUNK_M, STATION, STATION_M, Road

CHUNKS_AROUND = 2
SLICE_TRIANGLES = 112
"""About 10 m of road. PyBullet loads a whole chunk too slowly, so it gets slices near cars."""
SLICES = 100
"""More slices than any chunk has, including its roadside objects."""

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
        """The slice of each triangle of the road."""
        self._builder = None if self.road is None else ChunkBuilder(self.road)
        self._kept_m = 0.0
        self._window: list[int] = []
        self._grounds: dict[int, Ground] = {}
        self._roadsides: dict[int, Ground] = {}
        self._has_props = bool(gym.props)
        self._lacks_roadside = False
        self._roadside_used = False
        """Whether the roadside was needed since the set of loaded chunks last changed."""
        self._steps_ahead: Iterator[Callable[[], object]] = iter(())
        self._steps_now: Iterator[Callable[[], object]] = iter(())
        self._cast = bound(cast_ray, self.nodes, self.triangles, UP, UP, 1.0)
        self._check_box = bound(check_box, self.nodes, self.triangles, UP, (UP, UP, UP), UP)
        self._count_exits = bound(count_exits, self.nodes, self.triangles, UP, UP)
        self._patches = GroundPatches(self._pieces) if wants_patches(gym) else None
        self.loads_near_hulls = self.road is not None or self._patches is not None
        """Whether a tick in which a hull is near the ground needs `prepare_contacts`."""
        if self.loads_near_hulls:
            cars, models = np.zeros(1, CAR), np.zeros(1, Model.dtype)
            self._mark_near = bound(_mark_near, cars, models, self.nodes, np.zeros(1, bool))
        self._bullet = bullet
        self._empty_bullet()

    def keep_road(self, length_m: float) -> None:
        """From now on it remembers this much of the road that it has built."""
        if self.road is not None and length_m > self._kept_m:
            self._builder = ChunkBuilder(self.road, math.ceil(length_m / CHUNK_M))
            self._kept_m = length_m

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
        self.load_roadside()
        heading = (u / size, v / size, w / size)
        hit = Hit(*self._cast(self.nodes, self.triangles, (x, y, z), heading, length_m))
        return hit if hit.surface >= 0 else None

    def meets(self, box: OrientedBox) -> bool:
        self.load_roadside()
        return self._check_box(self.nodes, self.triangles, *box)

    def exits(self, origin: Vector, direction: Vector) -> int:
        """As `count_exits`. The direction's x and y must not be 0."""
        self.load_roadside()
        return self._count_exits(self.nodes, self.triangles, origin, direction)

    def surround(self, road_m: Iterable[float]) -> None:
        """Loads the road around these distances along it, and drops the rest."""
        self.follow(road_m)
        self.load_roadside()

    def follow(self, road_m: Iterable[float]) -> None:
        """Like `surround`, for use in a tick. It may leave the roadside for `load_roadside`."""
        if self.road is None or (builder := self._builder) is None:
            return
        middles = {math.floor(distance_m / CHUNK_M) for distance_m in road_m}
        near = range(-CHUNKS_AROUND, CHUNKS_AROUND + 1)
        window = sorted({middle + step for middle in middles for step in near})
        if window == self._window:
            # Emptying PyBullet is slow too, so do it only in a call that builds nothing.
            if any(k != _PIECES_KEY and k // SLICES not in window for k in self._bullet.loaded):
                self._empty_bullet()
            elif step := next(self._steps_ahead, None):
                step()
            return
        in_use = self._roadside_used or self._has_props
        self._grounds = {n: self._grounds.get(n) or builder.ground(n) for n in window}
        self._roadsides = {n: each for n, each in self._roadsides.items() if n in window}
        coming = [n + way for way in (1, -1) for n in window if n + way not in window]
        self._steps_ahead = builder.steps(coming, roadside=in_use)
        self._steps_now = builder.steps([n for n in window if n not in self._roadsides], True)
        parts = [self.road.stations(n * CHUNK_M, (n + 1) * CHUNK_M - STATION_M) for n in window]
        self.stations = np.concatenate([part.view(np.int64) for part in parts]).view(STATION)
        self._window, self._lacks_roadside = window, True
        if in_use:
            self.load_roadside()
        else:
            self._join({})
        self._roadside_used = False

    def approach_roadside(self) -> None:
        """Does one tick's share of `load_roadside`."""
        (next(self._steps_now, None) or self.load_roadside)()

    def load_roadside(self) -> None:
        self._roadside_used = True
        if self._lacks_roadside and (builder := self._builder) is not None:
            kept, self._lacks_roadside, self._steps_now = self._roadsides, False, iter(())
            self._roadsides = {n: kept.get(n) or builder.roadside(n) for n in self._window}
            self._join(self._roadsides)

    def prepare_contacts(self, cars: Records, models: Records) -> None:
        """Gives PyBullet the road, or the patches of a level, that hulls may touch in this tick."""
        patches, loaded = self._patches, self._bullet.loaded
        keys = patches.numbers if patches else self._slice_keys
        near = np.zeros(len(keys), np.bool_)
        self._mark_near(cars, models, self.nodes, near)
        wanted = set(keys[near.nonzero()].tolist())
        if patches and wanted - loaded.keys() and len(loaded) > 2 * len(wanted) + MAX_SPARE_PATCHES:
            self._empty_bullet()
        for key in wanted.difference(self._bullet.loaded):
            self._bullet.add_ground(key, patches.triangles(key) if patches else self._slices[key])

    def _join(self, roadsides: dict[int, Ground]) -> None:
        grounds = list(self._grounds.values())
        self.nodes, self.triangles = join_grounds([*grounds, *roadsides.values(), self._pieces])
        first = sum(len(ground.nodes) for ground in grounds)
        self.roadside = self.nodes[first : len(self.nodes) - len(self._pieces.nodes)]
        parts = [(n * SLICES, ground) for n, ground in self._grounds.items()]
        parts += [(n * SLICES + SLICES // 2, roadside) for n, roadside in roadsides.items()]
        self._slices = {
            key + number: part.triangles[first : first + SLICE_TRIANGLES]
            for key, part in parts
            for number, first in enumerate(range(0, len(part.triangles), SLICE_TRIANGLES))
        }
        self._slice_keys = np.repeat(list(self._slices), list(map(len, self._slices.values())))

    def _empty_bullet(self) -> None:
        if self._bullet.loaded:
            self._bullet.clear()
        if self._patches is None:
            self._bullet.add_ground(_PIECES_KEY, self._pieces.triangles)


@entry
def _mark_near(
    cars: Array[Car], models: Array[Model], nodes: Array[Node], near: Array1D[np.bool_]
) -> None:
    mark_near(cars, models, nodes, 1, near, TICK_S)
