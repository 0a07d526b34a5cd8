"""The ground that is loaded: a gym's pieces, and the chunks of road around each car.

Which chunks those are follows from the cars' state alone, so how they got there changes nothing.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from carsim.car.model import Model
from carsim.collision.ground import Ground, Hit, build_ground, cast_ray, join_grounds
from carsim.collision.hull import mark_near
from carsim.compiler import Records, announced, bound
from carsim.errors import InputError
from carsim.sim.bullet_world import BulletWorld
from carsim.sim.state import CAR
from carsim.units import TICK_S
from carsim.vector import UP, Vector
from carsim.world.gym import Gym, Piece
from carsim.world.road import shape
from carsim.world.road.road import CHUNK_M, STATION, STATION_M, Road
from carsim.world.roughness import class_scale

CHUNKS_AROUND = 2
SPARE_CHUNKS = 4
SLICES = 10
"""PyBullet takes milliseconds to load a chunk, so it gets only the slices near a hull."""

_PIECES_KEY = -(2**62)


class _Chunk(NamedTuple):
    ground: Ground
    stations: Records


class Terrain:
    def __init__(self, gym: Gym, seed: int, bullet: BulletWorld) -> None:
        self.road = None if gym.road is None else Road(gym.road, gym.surfaces, seed)
        with announced():
            self._pieces = build_ground(gym.pieces)
        self.nodes, self.triangles = self._pieces
        self.stations: Records = np.zeros(0, STATION)
        self._roughness = np.array([class_scale(surface.roughness) for surface in gym.surfaces])
        self._window: list[int] = []
        self._chunks: dict[int, _Chunk] = {}
        self._cast = bound(cast_ray, self.nodes, self.triangles, UP, UP, 1.0)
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

    def surround(self, road_m: Iterable[float]) -> None:
        """Loads the road around these distances along it, and drops the rest."""
        if self.road is None:
            return
        middles = {math.floor(distance_m / CHUNK_M) for distance_m in road_m}
        near = range(-CHUNKS_AROUND, CHUNKS_AROUND + 1)
        window = sorted({middle + step for middle in middles for step in near})
        if window == self._window:
            # Emptying PyBullet is slow too, so it waits for a call that builds nothing.
            if any(k != _PIECES_KEY and k // SLICES not in window for k in self._bullet.loaded):
                self._empty_bullet()
            return
        chunks = {n: self._chunks.get(n) or self._build(self.road, n) for n in window}
        spare = [(n, chunk) for n, chunk in self._chunks.items() if n not in chunks]
        self._chunks = dict(spare[-SPARE_CHUNKS:]) | chunks
        self._window = window
        grounds = [*(chunk.ground for chunk in chunks.values()), self._pieces]
        self.nodes, self.triangles = join_grounds(grounds)
        stations = np.concatenate([chunk.stations.view(np.int64) for chunk in chunks.values()])
        self.stations = stations.view(STATION)

    def prepare_contacts(self, cars: Records, models: Records) -> None:
        """Gives PyBullet the road that hulls may touch in this tick."""
        near = np.zeros(len(self._window) * SLICES, np.bool_)
        road_triangles = len(self.triangles) - len(self._pieces.triangles)
        self._mark_near(cars, models, self.nodes, road_triangles // len(near), near, TICK_S)
        for index in np.flatnonzero(near).tolist():
            chunk, part = self._window[index // SLICES], index % SLICES
            if chunk * SLICES + part not in self._bullet.loaded:
                triangles = self._chunks[chunk].ground.triangles.reshape(SLICES, -1)[part]
                self._bullet.add_ground(chunk * SLICES + part, triangles)

    def _build(self, road: Road, chunk: int) -> _Chunk:
        sheet = road.sheet(chunk)
        ground = build_ground([Piece("road", shape.mesh(sheet.points, sheet.normals))])
        ground.triangles["surface"] = surfaces = sheet.surfaces.repeat(2)
        ground.triangles["roughness"] = self._roughness[surfaces]
        return _Chunk(ground, road.stations(chunk * CHUNK_M, (chunk + 1) * CHUNK_M - STATION_M))

    def _empty_bullet(self) -> None:
        if self._bullet.loaded:
            self._bullet.clear()
        self._bullet.add_ground(_PIECES_KEY, self._pieces.triangles)
