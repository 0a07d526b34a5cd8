"""A top-down grid around one point of a level, showing where a car fits on the road."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.compiler import announced, entry, kernel
from carsim.records import Array2D
from carsim.vector import Vector, along, cross, highest, length, lowest, sub
from carsim.world.gym import Mesh
from carsim.world.meshes import Points

MIN_UPRIGHT = 0.8
"""The smallest z of a road's normal. Steeper ground is not road."""
KERB_M, HEADROOM_M = 0.25, 2.0
_ROAD, _BESIDE, _OTHER = 0, 1, 2


class RoadMap(NamedTuple):
    corner: Points
    """x and y of the middle of the first cell."""
    cell_m: float
    heights: Points
    """The road's height in each cell, or NaN."""

    def at(self, places: Points, values: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Looks up places in `values`, which has an entry per cell and a False border."""
        cells = np.rint((places - self.corner) / self.cell_m).astype(np.intp)
        rows, columns = (cells[..., n].clip(0, values.shape[n] - 1) for n in (0, 1))
        return np.asarray(values[rows, columns])


def road_map(
    roads: Sequence[Mesh], others: Sequence[Mesh], middle: Points, reach_m: float, cell_m: float
) -> RoadMap:
    """Builds the map.

    Where there are several floors, it uses the one nearest to `middle`'s height.
    """
    side = 2 * math.ceil(reach_m / cell_m) + 1
    corner = middle[:2] - side // 2 * cell_m
    heights = np.full((side, side), np.inf)
    passes = [(m, _ROAD) for m in roads] + [(m, _BESIDE) for m in roads]
    origin = (float(corner[0]), float(corner[1]), float(middle[2]))
    with announced():
        for mesh, role in passes + [(mesh, _OTHER) for mesh in others]:
            _draw(heights, mesh.vertices, mesh.faces, origin, float(cell_m), role)
    heights[[0, -1]] = heights[:, [0, -1]] = np.nan
    return RoadMap(corner, cell_m, np.where(np.isinf(heights), np.nan, heights + middle[2]))


@entry
def _draw(
    heights: Array2D[np.float64],
    vertices: Array2D[np.float64],
    faces: Array2D[np.int32],
    origin: Vector,
    cell_m: float,
    role: int,
) -> None:
    last = len(heights) - 1
    for face in range(len(faces)):
        a = _in_cells(vertices, faces[face, 0], origin, cell_m)
        b = _in_cells(vertices, faces[face, 1], origin, cell_m)
        c = _in_cells(vertices, faces[face, 2], origin, cell_m)
        low, high = lowest(lowest(a, b), c), highest(highest(a, b), c)
        if min(high[0], high[1]) < 0 or max(low[0], low[1]) > last:
            continue
        across = cross(sub(b, a), sub(c, a))
        if abs(across[2]) * cell_m < MIN_UPRIGHT * length(
            (across[0], across[1], across[2] * cell_m)
        ):
            if role != _ROAD:
                for start, end in ((a, b), (b, c), (c, a)):
                    _block_along(heights, start, end, low[2], high[2])
            continue
        for x in range(max(0, math.ceil(low[0])), min(last, math.floor(high[0])) + 1):
            for y in range(max(0, math.ceil(low[1])), min(last, math.floor(high[1])) + 1):
                of_b = ((x - a[0]) * (c[1] - a[1]) - (y - a[1]) * (c[0] - a[0])) / across[2]
                of_c = ((y - a[1]) * (b[0] - a[0]) - (x - a[0]) * (b[1] - a[1])) / across[2]
                if min(of_b, of_c, 1 - of_b - of_c) > -1e-9:
                    z = a[2] + of_b * (b[2] - a[2]) + of_c * (c[2] - a[2])
                    heights[x, y] = _covered(heights[x, y], z, role)


@kernel
def _in_cells(vertices: Points, number: int, origin: Vector, cell_m: float) -> Vector:
    x, y, z = sub((vertices[number, 0], vertices[number, 1], vertices[number, 2]), origin)
    return (x / cell_m, y / cell_m, z)


@kernel
def _covered(height: float, z: float, role: int) -> float:
    if role == _ROAD:
        is_same_floor = abs(z - height) < KERB_M
        return max(z, height) if is_same_floor else z if abs(z) < abs(height) else height
    return math.nan if (KERB_M if role == _BESIDE else 0.002) < z - height < HEADROOM_M else height


@kernel
def _block_along(heights: Points, start: Vector, end: Vector, bottom: float, top: float) -> None:
    """Blocks the cells along an edge. A vertical wall covers no cell's centre, but its edges do."""
    way = sub(end, start)
    steps = min(math.ceil(2 * max(abs(way[0]), abs(way[1]))) + 1, 100_000)
    for step in range(steps):
        place = along(start, way, step / steps)
        x, y = math.floor(place[0] + 0.5), math.floor(place[1] + 0.5)
        if 0 <= min(x, y) <= max(x, y) < len(heights):  # noqa: SIM102
            if top > heights[x, y] + KERB_M and bottom < heights[x, y] + HEADROOM_M:
                heights[x, y] = math.nan
