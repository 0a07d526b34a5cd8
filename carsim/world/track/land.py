"""Ground around a track, which follows its rises and falls and stays just under it."""

from dataclasses import dataclass

import numpy as np

from carsim.world.gym import Mesh
from carsim.world.meshes import Points, moved, points, sheet
from carsim.world.shapes import plane
from carsim.world.track.curves import Indices
from carsim.world.track.ribbon import Ribbon

CELLS = 1200
"""The number of cells in the track's bounds and their margin. A long track has more."""
MAX_CELLS = 20_000
MARGIN_M = 60.0
BEYOND_M = (40.0, 100.0, 200.0, 400.0, 1000.0, 5000.0)
"""The grid's lines outside that margin."""
GAP_DEPTH_M = 2.5
UNDER_M = 0.04
_NEAREST_SAMPLES = 400


@dataclass(frozen=True, eq=False)
class TrackLand:
    """A grid of heights. Each cell is two triangles, which meet from south-west to north-east."""

    x: Points
    y: Points
    z: Points
    """(len(x), len(y))."""

    def height_at(self, places: Points) -> Points:
        corners, weights = self.corners_of(places)
        heights: Points = (self.z.ravel()[corners] * weights).sum(axis=1)
        return heights

    def corners_of(self, places: Points) -> tuple[Indices, Points]:
        """For each place, the three corners of the triangle under it, and their weights."""
        (i, u), (j, v) = _cells(self.x, places[:, 0]), _cells(self.y, places[:, 1])
        first, row = i * len(self.y) + j, len(self.y)
        corners = np.column_stack([first, first + np.where(u > v, row, 1), first + row + 1])
        return corners, np.column_stack([1 - np.maximum(u, v), np.abs(u - v), np.minimum(u, v)])

    def mesh(self) -> Mesh:
        if not np.ptp(self.z):
            middle = (self.x[[0, -1]].mean(), self.y[[0, -1]].mean(), self.z[0, 0])
            return moved(plane(np.ptp(self.x), np.ptp(self.y)), middle)
        east, north = np.gradient(self.z, self.x, self.y)
        return sheet(points(self.x[:, None], self.y, self.z), points(-east, -north, 1))


def land_around(ribbon: Ribbon, verge_m: float, hills_m: float) -> TrackLand:
    size = ribbon.size
    samples = ribbon.spaced(min(1 / size, 50_000 / ribbon.length_m))
    reach_m = (ribbon.half_m[samples] + verge_m)[:, None] * np.linspace(-1, 1, 9)
    road = ribbon.place(samples[:, None], reach_m)
    for first, last in ribbon.gap_ends:
        inside = (samples > first) & (samples < last)
        road[inside, :, 2] = ribbon.middle[[first, last], 2].min() - GAP_DEPTH_M * size
    low, high = (ends(road[..., :2], axis=(0, 1)) for ends in (np.min, np.max))
    low, high = low - MARGIN_M * size, high + MARGIN_M * size
    cells = np.clip(0.5 * ribbon.length_m / size, CELLS, MAX_CELLS)
    cell_m = np.sqrt(np.prod(high - low) / cells)
    x, y = (_lines(start, end, cell_m, size) for start, end in zip(low, high, strict=True))
    if not np.ptp(road[..., 2]) and not hills_m:
        return TrackLand(x, y, np.full((len(x), len(y)), road[0, 0, 2] - UNDER_M * size))

    some = slice(None, None, len(samples) // _NEAREST_SAMPLES + 1)
    middles, lowest = ribbon.middle[samples[some]], road[some, :, 2].min(axis=1)
    z = np.array([_row(east, y, middles, lowest, hills_m, cell_m, size) for east in x])
    land, road = TrackLand(x, y, z), road.reshape(-1, 3)
    corners, weights = land.corners_of(road)
    # First lower each corner in proportion to its weight, then all three by what remains.
    for shares in (weights, weights, weights, np.ones_like(weights)):
        above_m = land.height_at(road) - road[:, 2] + UNDER_M * size
        cuts_m = np.zeros(z.size)
        np.maximum.at(cuts_m, corners, above_m[:, None] * shares)
        z -= cuts_m.reshape(z.shape)
    return land


def _row(
    x: float,
    y: Points,
    middles: Points,
    heights: Points,
    hills_m: float,
    cell_m: float,
    size: float,
) -> Points:
    """One row of heights. They follow the nearest road, with hills further away from it."""
    squares = (x - middles[:, 0]) ** 2 + (y[:, None] - middles[:, 1]) ** 2
    weights = (squares + (cell_m / 2) ** 2) ** -2
    away = np.clip((np.sqrt(squares.min(axis=1)) - cell_m) / (120 * size), 0, 1)
    east, north = x / size, y / size
    waves = np.sin(east / 83 + 2 * np.sin(north / 131)) + np.sin(
        north / 67 + 2 * np.sin(east / 149)
    )
    hills = away**2 * (3 - 2 * away) * (0.55 + 0.225 * waves)
    row: Points = weights @ heights / weights.sum(axis=1) + hills_m * hills
    return row


def _lines(low_m: float, high_m: float, cell_m: float, size: float) -> Points:
    beyond_m = size * np.array(BEYOND_M)
    inner_m = np.linspace(low_m, high_m, int(np.ceil((high_m - low_m) / cell_m)) + 1)
    return np.concatenate([low_m - beyond_m[::-1], inner_m, high_m + beyond_m])


def _cells(lines: Points, places: Points) -> tuple[Indices, Points]:
    cells = np.clip(np.searchsorted(lines, places) - 1, 0, len(lines) - 2)
    return cells, (places - lines[cells]) / np.diff(lines)[cells]
