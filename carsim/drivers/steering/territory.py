"""The part of a gym that is worth driving in, and the way back into it."""

from functools import lru_cache

import numpy as np

from carsim.compiler import kernel
from carsim.vector import Vector, ramp
from carsim.world.gym import Gym

Territory = tuple[float, float, float, float]
"""The smallest x and y, then the largest x and y."""

BACKDROP_M = 3000.0
"""A piece this long is only the ground plane, and is left out."""
AROUND_SPAWN_M = 150.0
BORDER_M = 40.0


@lru_cache(maxsize=1)
def territory_of(gym: Gym) -> Territory:
    """A box around the gym's solid pieces and its marked points."""
    spawns = np.array([spawn.position for spawn in gym.spawns])
    points = [spawns, np.reshape(gym.waypoints + gym.checkpoints, (-1, 3))]
    pieces = [piece.mesh.vertices for piece in gym.pieces if piece.solid and len(piece.mesh.faces)]
    points += [vertices for vertices in pieces if np.ptp(vertices, axis=0).max() < BACKDROP_M]
    points += [spawns[:1] - AROUND_SPAWN_M, spawns[:1] + AROUND_SPAWN_M]
    everything = np.concatenate(points)
    (west, south, _), (east, north, _) = everything.min(axis=0), everything.max(axis=0)
    return float(west), float(south), float(east), float(north)


@kernel
def homeward(position: Vector, territory: Territory, speed_mps: float) -> Vector:
    """A velocity back into the territory.

    It is zero well inside. From the border outward, it outweighs any other behaviour of this speed.
    """
    west, south, east, north = territory
    x = ramp(position[0], west + BORDER_M, west) - ramp(position[0], east - BORDER_M, east)
    y = ramp(position[1], south + BORDER_M, south) - ramp(position[1], north - BORDER_M, north)
    return (2.5 * speed_mps * x, 2.5 * speed_mps * y, 0.0)
