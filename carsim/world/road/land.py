"""The landscape of one chunk: the solid grid, and distant hills that are only drawn."""

from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

from carsim.compiler import Records
from carsim.world.meshes import Points
from carsim.world.road import road as solid
from carsim.world.road.road import CHUNK_M, STATION_M, Road
from carsim.world.surfaces import Surface

ROWS = round(CHUNK_M / STATION_M) + 1
CONTEXT = ROWS - 1
"""How many stations before and after its own a chunk looks at."""

_HILLS_OUT_M = np.array([110.0, 240.0, 420.0])
_HILLS_RISE_M = np.array([5.0, 18.0, 36.0])
_HILLS_ROLLING_M = np.array([7.0, 12.0, 16.0])
_HILLS_WAVELENGTHS_M = np.array([[230.0], [610.0]])

RIGHT_EDGE, LEFT_EDGE = (edge + len(_HILLS_OUT_M) for edge in (solid.RIGHT_EDGE, solid.LEFT_EDGE))
RIGHT_SHOULDER, LEFT_SHOULDER = RIGHT_EDGE - 1, LEFT_EDGE + 1
RIGHT_VERGE, LEFT_VERGE = RIGHT_EDGE - 2, LEFT_EDGE + 2
COLUMNS = RIGHT_EDGE + LEFT_EDGE + 1


@dataclass(frozen=True, eq=False)
class Land:
    """Columns run from right to left."""

    number: int
    seed: int
    origin: Points
    """In world space. Points are relative to it, since the GPU's floats would lose precision."""
    points: Points
    """(ROWS, COLUMNS, 3), relative to the origin."""
    normals: Points
    around: Records
    """The stations of this chunk, with CONTEXT more at each end."""
    likes: NDArray[np.str_]
    """For each of those stations, the built-in surface that its surface is based on."""
    off_road: Surface

    @property
    def stations(self) -> Records:
        return self.around[CONTEXT:-CONTEXT]

    def nearness(self, like: str) -> Points:
        """How near each row is to this kind of surface: 0 far away, 1 in the middle of it."""
        window = np.hanning(CONTEXT + 1)
        share = np.convolve(self.likes == like, window / window.sum(), "same")
        return np.asarray(np.minimum(2.2 * share[CONTEXT:-CONTEXT], 1.0))

    def beside(self, rows: Points, left_m: Points) -> Points:
        """Points on the ground beside the road.

        A positive `left_m` is measured from the left edge, and a negative one from the right edge.
        """
        row = np.minimum(rows.astype(int), ROWS - 2)
        share = (rows - row)[:, None, None]
        lines = self.points[row] * (1 - share) + self.points[row + 1] * share
        on_left = (left_m > 0)[:, None, None]
        lines = np.where(on_left, lines[:, LEFT_EDGE:], lines[:, RIGHT_EDGE::-1])
        steps = np.diff(lines, axis=1)
        lengths = np.hypot(steps[..., 0], steps[..., 1])
        covered = (np.abs(left_m)[:, None] - lengths.cumsum(axis=1)) / lengths + 1
        return np.asarray(lines[:, 0] + (steps * covered.clip(0, 1)[..., None]).sum(axis=1))

    def gaps_m(self, places: Points) -> Points:
        """The distance to the nearest edge of the road, which may bend toward a place."""
        centres = self.around["position"] - self.origin
        x, y = (places[:, None, axis] - centres[:, axis] for axis in (0, 1))
        return np.asarray((np.sqrt(x * x + y * y) - self.around["width_m"] / 2).min(axis=1))


def land_of(road: Road, number: int) -> Land:
    sheet = road.sheet(number)
    right, right_normals = _hills(sheet.points[:, 0], -1, road.seed)
    left, left_normals = _hills(sheet.points[:, -1], 1, road.seed)
    points = np.hstack([right[:, ::-1], sheet.points, left])
    normals = np.hstack([right_normals[:, ::-1], sheet.normals, left_normals])
    around = road.stations((number - 1) * CHUNK_M, (number + 2) * CHUNK_M)
    looks = np.array([each.like for each in road.surfaces])
    origin = points[ROWS // 2, COLUMNS // 2].round()
    # Round in world space, so that two chunks have exactly the same shared row.
    points = np.round(points * 1024) / 1024 - origin
    likes, off_road = looks[around["surface"]], road.surfaces[sheet.surfaces[0, 0]]
    return Land(number, road.seed, origin, points, normals, around, likes, off_road)


def _hills(edge: Points, side: int, seed: int) -> tuple[Points, Points]:
    """Scenery beyond the solid terrain, high enough to be the skyline. Points and normals."""
    random = Random(f"{seed} hills {side}")
    phases = [[random.uniform(0, 2 * np.pi) for _ in _HILLS_OUT_M] for _ in _HILLS_WAVELENGTHS_M]
    per_m = 2 * np.pi / _HILLS_WAVELENGTHS_M
    angles = edge[:, :1, None] * per_m + phases
    points = np.repeat(edge[:, None], len(_HILLS_OUT_M), axis=1)
    points[..., 1] += side * _HILLS_OUT_M
    points[..., 2] *= 0.5
    points[..., 2] += 15 + _HILLS_RISE_M + _HILLS_ROLLING_M * np.sin(angles).sum(axis=1)
    along = _HILLS_ROLLING_M * (per_m * np.cos(angles)).sum(axis=1)
    normals = np.stack([-along, np.full_like(along, -0.15 * side), np.ones_like(along)], axis=-1)
    return points, normals / np.linalg.norm(normals, axis=2, keepdims=True)
