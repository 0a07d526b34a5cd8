"""The road's triangles: the fewest that stay within a tolerance of the true surface."""

import numpy as np
from numpy.typing import NDArray

from carsim.errors import InputError
from carsim.meshes.parts import MAX_TRIANGLES
from carsim.world.gym import Mesh
from carsim.world.meshes import Points
from carsim.world.track.curves import Indices
from carsim.world.track.ribbon import Ribbon
from carsim.world.track.stretches import Stretches
from carsim.world.track.strips import part_of

TOLERANCE_M = 0.003
"""The allowed error, both for the sag between two rows and for the fold in a twisted cell."""
LONGEST_ROW_M = 16.0
KERB_BLOCK_M = 2.5
TURN_RAD = np.radians(4.0)
"""The largest turn from one row to the next."""
MOST_COLUMNS = 10
MAX_ROWS = 60_000


def rows_of(ribbon: Ribbon, stretches: Stretches) -> Indices:
    """The samples at which the road, and all that runs beside it, has vertices."""
    samples, tolerance_m = np.arange(len(ribbon.along_m)), TOLERANCE_M * ribbon.size
    normals, edge = ribbon.normal(samples), ribbon.left * ribbon.half_m[:, None]
    sag = np.abs((ribbon.rate(ribbon.ahead) * normals).sum(axis=1))
    sag += np.abs((ribbon.rate(ribbon.rate(edge)) * normals).sum(axis=1))
    wanted = [
        np.sqrt(sag / (8 * tolerance_m)),
        _twist(ribbon) / (4 * tolerance_m * MOST_COLUMNS),
        np.abs(ribbon.curvature) / TURN_RAD,
        # Enough rows that the edge and the wall of a wide bend show no corners.
        np.sqrt(np.abs(ribbon.curvature) / (0.25 * ribbon.size)),
        np.sqrt(np.abs(ribbon.rate(ribbon.rate(ribbon.half_m))) / (0.5 * ribbon.size)),
        stretches.kerbs.any(axis=0) / (KERB_BLOCK_M * ribbon.size),
    ]
    density = ribbon.widened(np.max(wanted, axis=0) * ~ribbon.gap, 2 * ribbon.size)
    density = np.maximum(density, 1 / (LONGEST_ROW_M * ribbon.size))
    rows = ribbon.spaced(np.minimum(density, 100.0), stretches.marks(ribbon))
    if len(rows) > MAX_ROWS:
        raise _too_rough()
    return rows


def paved(ribbon: Ribbon, stretches: Stretches, rows: Indices) -> dict[str | None, Mesh]:
    """The road by surface, where None is the track's own. The parts share their edges."""
    row, shares = _vertices(ribbon, stretches, rows)
    faces = _zipped(row, shares)
    starts = rows[row[faces].min(axis=1)]
    faces, starts = faces[~ribbon.gap[starts]], starts[~ribbon.gap[starts]]
    samples = rows[row]
    left_m = shares * ribbon.half_m[samples]
    road = Mesh(ribbon.place(samples, left_m), ribbon.normal(samples, left_m), faces)
    names = [None, *dict.fromkeys(patch.surface for patch in stretches.patches)]
    surfaces, middles_m = np.zeros(len(faces), np.intp), left_m[faces].mean(axis=1)
    for patch in stretches.patches:
        low_m, high_m = patch.edges_m or (-np.inf, np.inf)
        some = slice(*np.searchsorted(starts, [patch.first, patch.last]))
        inside = (middles_m[some] > low_m) & (middles_m[some] < high_m)
        surfaces[some][inside] = names.index(patch.surface)
    return {name: part_of(road, surfaces == number) for number, name in enumerate(names)}


def _twist(ribbon: Ribbon) -> Points:
    """How fast one edge rises against the other, in metres for each metre along."""
    normals = ribbon.normal(np.arange(len(ribbon.along_m)))
    twist: Points = np.abs((ribbon.turn * normals).sum(axis=1)) * 2 * ribbon.half_m
    return twist


def _vertices(ribbon: Ribbon, stretches: Stretches, rows: Indices) -> tuple[Indices, Points]:
    """Each vertex's row, and its position across the road from -1 (right) to 1 (left), sorted."""
    folds_m = np.maximum.reduceat(_twist(ribbon), rows[:-1]) * np.diff(ribbon.along_m[rows]) / 4
    cells = np.ceil(folds_m / (TOLERANCE_M * ribbon.size)).clip(1, 2 * MOST_COLUMNS)
    ends = [max(cells[0], cells[-1])] if ribbon.closed else [1]
    counts = np.maximum(np.append(ends, cells), np.append(cells, ends)).astype(np.intp) + 1
    if 2 * counts.sum() > MAX_TRIANGLES:
        raise _too_rough()
    row = [np.arange(len(rows)).repeat(counts)]
    columns = np.arange(counts.sum()) - (counts.cumsum() - counts)[row[0]]
    shares = [2 * columns / (counts - 1)[row[0]] - 1]
    for patch in stretches.patches:
        covered = np.arange(*np.searchsorted(rows, [patch.first, patch.last + 1]))
        for edge_m in patch.edges_m or ():
            row.append(covered)
            shares.append(np.clip(edge_m / ribbon.half_m[rows[covered]], -1, 1))
    if sum(map(len, row)) > MAX_TRIANGLES:
        raise _too_rough()
    # As complex numbers, they sort by row and then by share.
    vertices = np.unique(np.concatenate(row) + 1j * np.concatenate(shares).round(9))
    return vertices.real.astype(np.intp), vertices.imag


def _zipped(row: Indices, shares: Points) -> NDArray[np.int32]:
    """Triangles between rows that may have different numbers of vertices, in the rows' order.

    It moves from right to left between two rows. Each new vertex of either row adds one triangle.
    """
    firsts = np.searchsorted(row, np.arange(row[-1] + 1))
    later = np.setdiff1d(np.arange(len(row)), firsts)
    behind, ahead = later[row[later] < row[-1]], later[row[later] > 0]
    added = np.append(behind, ahead)
    is_ahead = np.arange(len(added)) >= len(behind)
    bands = row[added] - is_ahead
    order = np.lexsort((is_ahead, shares[added], bands))
    added, is_ahead, bands = added[order], is_ahead[order], bands[order]
    last_behind = np.maximum.accumulate(np.where(is_ahead, firsts[bands], added))
    last_ahead = np.maximum.accumulate(np.where(is_ahead, added, firsts[bands + 1]))
    corners = [last_behind - ~is_ahead, last_ahead - is_ahead, added]
    return np.column_stack(corners).astype(np.int32)


def _too_rough() -> InputError:
    return InputError(
        'it would take too many triangles. Shorten it, or raise "smooth_m" if its points are rough.'
    )
