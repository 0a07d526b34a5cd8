"""Builds a road's collision chunks in small steps, before they are needed.

A whole chunk takes too long for one tick. Building ahead never changes a result.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial

import numpy as np

from carsim.collision.ground import Ground, build_ground
from carsim.world.gym import Piece
from carsim.world.road import shape
from carsim.world.road.land import Land, land_of
from carsim.world.road.road import Road
from carsim.world.road.roadside import solid_mesh
from carsim.world.roughness import class_scale

KEPT_CHUNKS = 10


class ChunkBuilder:
    def __init__(self, road: Road, chunks: int = KEPT_CHUNKS) -> None:
        kept = lru_cache(maxsize=chunks)
        self._land = kept(partial(land_of, road))
        self.ground = kept(partial(_ground, road))
        self.roadside = kept(partial(_roadside, self._land))

    def steps(self, numbers: Iterable[int], roadside: bool) -> Iterator[Callable[[], object]]:
        """The steps that build these chunks. Each step is short enough for one tick."""
        steps = (self.ground, self._land, self.roadside) if roadside else (self.ground,)
        return iter([partial(step, number) for number in numbers for step in steps])


def _ground(road: Road, number: int) -> Ground:
    sheet = road.sheet(number)
    ground = build_ground([Piece("road", shape.mesh(sheet.points, sheet.normals))])
    ground.triangles["surface"] = surfaces = sheet.surfaces.repeat(2)
    roughness = np.array([class_scale(surface.roughness) for surface in road.surfaces])
    ground.triangles["roughness"] = roughness[surfaces]
    return ground


def _roadside(land: Callable[[int], Land], number: int) -> Ground:
    return build_ground([Piece("roadside", solid_mesh(land(number)))])
