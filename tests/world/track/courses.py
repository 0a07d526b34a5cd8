"""Tracks for the tests, and a look at their ground that doesn't use the track's own code."""

import json
import math

import numpy as np

from carsim.collision.ground import build_ground, cast_ray

EXAMPLE = [[0, 0, 0], [120, 0, 0], [160, 60, 4], [40, 90, 0]]
STRAIGHT = [[0, 0], [100, 0], [200, 0], [300, 0]]


def track(points=EXAMPLE, *stretches, **keys):
    """The text of a gym."""
    keys = {"type": "track"} | ({} if points is None else {"points": points}) | keys
    tables = [("piece", keys), *(("piece.stretch", each) for each in stretches)]
    return "".join(
        f"[[{name}]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())
        for name, table in tables
    )


def circle(radius_m, count=12, turn=1):
    angles = [math.tau * step / count for step in range(count)]
    return [[radius_m * math.sin(a), turn * radius_m * (1 - math.cos(a)), 0] for a in angles]


def eight(height_m):
    """It crosses itself at points 1 and 7."""
    angles = np.arange(12) * math.tau / 12
    heights = height_m * (1 - np.cos(angles)) / 2
    return np.column_stack([150 * np.sin(angles), 60 * np.sin(2 * angles), heights]).tolist()


class Probe:
    def __init__(self, gym):
        self.gym, self._ground = gym, build_ground(gym.pieces)

    def cast(self, origin, direction, reach_m=200.0):
        """The distance, the normal and the surface's name, or None."""
        way = tuple(map(float, direction))
        found, normal, surface = cast_ray(*self._ground, tuple(map(float, origin)), way, reach_m)
        return None if surface < 0 else (found, np.array(normal), self.gym.surfaces[surface].name)

    def height(self, x, y, above=100.0):
        hit = self.cast((x, y, above), (0, 0, -1))
        return hit and above - hit[0]

    def surface(self, x, y):
        hit = self.cast((x, y, 100), (0, 0, -1))
        return hit and hit[2]


def lefts(course):
    ahead = np.roll(course.points, -1, axis=0) - np.roll(course.points, 1, axis=0)
    if not course.closed:
        ahead[[0, -1]] = np.diff(course.points, axis=0)[[0, -1]]
    across = np.cross(course.normals, ahead)
    return across / np.linalg.norm(across, axis=1, keepdims=True)
