"""Builds the solid chunks of a road, a step at a time before they are needed.

A whole chunk takes too long for one tick. Building ahead saves time, and changes no result.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from carsim.collision.ground import Ground, build_ground
from carsim.compiler import Records
from carsim.world.gym import Piece
from carsim.world.road import shape
from carsim.world.road.land import Land, land_of
from carsim.world.road.road import CHUNK_M, STATION_M, Road
from carsim.world.road.roadside import solid_mesh
from carsim.world.roughness import class_scale

KEPT_CHUNKS = 10


class SolidChunk(NamedTuple):
    ground: Ground
    roadside: Ground
    stations: Records


class ChunkBuilder:
    def __init__(self, road: Road) -> None:
        kept = lru_cache(maxsize=KEPT_CHUNKS)
        self._road = road
        self._land = kept(partial(land_of, road))
        self._ground = kept(partial(_ground, road))
        self._roadside = kept(partial(_roadside, self._land))
        self._steps: Iterator[Callable[[], object]] = iter(())

    def chunk(self, number: int) -> SolidChunk:
        stations = self._road.stations(number * CHUNK_M, (number + 1) * CHUNK_M - STATION_M)
        return SolidChunk(self._ground(number), self._roadside(number), stations)

    def expect(self, numbers: Iterable[int]) -> None:
        """Names the chunks for `work_ahead`, the likeliest first."""
        steps = (self._land, self._ground, self._roadside)
        self._steps = iter([partial(step, number) for number in numbers for step in steps])

    def work_ahead(self) -> None:
        if step := next(self._steps, None):
            step()


def _ground(road: Road, number: int) -> Ground:
    sheet = road.sheet(number)
    ground = build_ground([Piece("road", shape.mesh(sheet.points, sheet.normals))])
    ground.triangles["surface"] = surfaces = sheet.surfaces.repeat(2)
    roughness = np.array([class_scale(surface.roughness) for surface in road.surfaces])
    ground.triangles["roughness"] = roughness[surfaces]
    return ground


def _roadside(land: Callable[[int], Land], number: int) -> Ground:
    return build_ground([Piece("roadside", solid_mesh(land(number)))])
