"""Splits a large level into compact patches, so that PyBullet gets only those near cars."""

import numpy as np
from numpy.typing import NDArray

from carsim.collision.ground import Ground
from carsim.compiler import Records
from carsim.world.gym import Gym

MIN_TRIANGLES = 50_000
"""PyBullet takes a quarter of a second to load this many."""
PATCH_TRIANGLES = 256
MAX_SPARE_PATCHES = 24
"""Each patch that PyBullet holds makes every tick a little slower."""


def wants_patches(gym: Gym) -> bool:
    """Whether the gym is a large level that should be split into patches.

    Meshes without an appearance don't count. Older recordings have them, and must replay with the
    ground in one piece.
    """
    meshes = (p.mesh for p in gym.pieces if p.solid and p.mesh.appearance is not None)
    return gym.road is None and sum(len(mesh.faces) for mesh in meshes) >= MIN_TRIANGLES


class GroundPatches:
    """A patch is a range of consecutive leaves of the tree, so its triangles are close together."""

    def __init__(self, ground: Ground) -> None:
        self._triangles = ground.triangles
        self._leaves = ground.nodes["triangle"][ground.nodes["skip"] == 1]
        self.numbers: NDArray[np.int32] = np.empty(len(self._leaves), np.int32)
        """Each triangle's patch."""
        self.numbers[self._leaves] = np.arange(len(self._leaves), dtype=np.int32) // PATCH_TRIANGLES

    def triangles(self, number: int) -> Records:
        return self._triangles[self._leaves[number * PATCH_TRIANGLES :][:PATCH_TRIANGLES]]
