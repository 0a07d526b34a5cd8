"""Culls triangles that would colour no pixel: those between pixels, and those that are hidden.

In a large level that is most of them, and software OpenGL takes much longer to reject them. Every
test is conservative, so the picture is the same without the sieve.
"""

import numpy as np
from numpy.typing import NDArray

from carsim.compiler import Records, entry, kernel
from carsim.records import Array, Array1D, Array2D, Array3D, Struct
from carsim.render.clusters import Numbers
from carsim.render.space import Vector
from carsim.render.view import Sight

SLACK = 0.02
"""In pixels. More than OpenGL moves a corner by rounding."""
NEAREST_M = 1.5
"""A triangle with a nearer corner may be cut by the near plane. It is kept, and hides nothing."""
FLOOR_WITHIN_M = 30.0
"""Nearer floors are not used as occluders: they cover many pixels, and seldom hide anything."""

Floats = NDArray[np.float32]
_Corner = tuple[float, float, float]
"""Column, row (whole numbers at a pixel's centre) and nearness, which is 1 / depth."""
_Triangle = tuple[_Corner, _Corner, _Corner]


class SieveRule(Struct):
    """How a cluster's triangles are drawn."""

    closed: bool
    hiding: bool
    """Nothing shows through them."""
    raised_pixels: float
    """Their polygon offset: a slope term in pixels here, and a number of depth steps below."""
    raised_steps: float


def showing(
    corners: Floats, chosen: Numbers, rules: Records, origin: Vector, sight: Sight
) -> NDArray[np.bool_]:
    """Whether each triangle of the chosen clusters may be visible. Nearest first is fastest.

    `corners` is (clusters, x y z, corners), relative to `origin`. `rules` has one entry for each
    chosen cluster.
    """
    nearness = np.zeros(sight.size[::-1], np.float32)
    on_screen = np.empty((len(chosen), corners.shape[1], corners.shape[2]), np.float32)
    shown = np.zeros((len(chosen), corners.shape[2] // 3), bool)
    to_pixels = np.vstack([sight.to_pixels, origin - sight.eye]).astype(np.float32)
    _sift(corners, chosen, rules, to_pixels, 2**-24 / sight.near_m, nearness, on_screen, shown)
    return shown


@entry
def _sift(
    corners: Array3D[np.float32],
    chosen: Array1D[np.int64],
    rules: Array[SieveRule],
    to_pixels: Array2D[np.float32],
    step: float,
    nearness: Array2D[np.float32],
    on_screen: Array3D[np.float32],
    shown: Array2D[np.bool_],
) -> None:
    """Draws the occluders into `nearness`, then tests every triangle. `step` is one depth step."""
    for row in range(len(chosen)):
        own, screen, rule = corners[chosen[row]], on_screen[row], rules[row]
        _project(own, to_pixels, screen)
        if not rule.raised_pixels and _is_hidden(screen, nearness, 8 * step):
            continue
        for number in range(shown.shape[1]):
            triangle = _triangle(screen, 3 * number)
            if _may_show(triangle, rule.closed, nearness.shape):
                shown[row, number] = True
                if rule.hiding and _may_hide(triangle, own, 3 * number):
                    _scan(triangle, nearness, -SLACK, -SLACK, 0.0)
    for row in range(len(chosen)):
        pixels, more = 3 * SLACK + rules[row].raised_pixels, step * (8 + rules[row].raised_steps)
        for number in range(shown.shape[1]):
            if shown[row, number]:
                triangle = _triangle(on_screen[row], 3 * number)
                if not _is_near(triangle):
                    shown[row, number] = _scan(triangle, nearness, SLACK, pixels, more)


@kernel
def _project(corners: Floats, m: Floats, screen: Floats) -> None:
    """The rows of `m` are those of `Sight.to_pixels`, and then what to add to each corner."""
    a, b, c = (m[0, 0], m[0, 1], m[0, 2]), (m[1, 0], m[1, 1], m[1, 2]), (m[2, 0], m[2, 1], m[2, 2])
    x0, y0, z0 = m[3, 0], m[3, 1], m[3, 2]
    for n in range(corners.shape[1]):
        x, y, z = corners[0, n] + x0, corners[1, n] + y0, corners[2, n] + z0
        screen[2, n] = near = np.float32(1) / (c[0] * x + c[1] * y + c[2] * z)
        screen[0, n] = (a[0] * x + a[1] * y + a[2] * z) * near
        screen[1, n] = (b[0] * x + b[1] * y + b[2] * z) * near


@kernel
def _is_hidden(screen: Floats, nearness: Floats, more: float) -> bool:
    """Whether a cluster's whole bounding rectangle is covered by something nearer."""
    left, bottom, farthest = right, top, nearest = screen[0, 0], screen[1, 0], screen[2, 0]
    for n in range(screen.shape[1]):
        left, right = min(left, screen[0, n]), max(right, screen[0, n])
        bottom, top = min(bottom, screen[1, n]), max(top, screen[1, n])
        farthest, nearest = min(farthest, screen[2, n]), max(nearest, screen[2, n])
    if farthest < 0 or nearest > 1 / NEAREST_M:
        return False
    box = (left, bottom, 0.0), (right, top, 0.0), (right, top, 0.0)
    columns, rows = _reach(box, 0, nearness.shape[1]), _reach(box, 1, nearness.shape[0])
    for row in range(int(rows[0]), int(rows[1]) + 1):
        for column in range(int(columns[0]), int(columns[1]) + 1):
            if nearness[row, column] <= nearest + more:
                return False
    return True


@kernel
def _triangle(screen: Floats, n: int) -> _Triangle:
    return (
        (np.float64(screen[0, n]), np.float64(screen[1, n]), np.float64(screen[2, n])),
        (np.float64(screen[0, n + 1]), np.float64(screen[1, n + 1]), np.float64(screen[2, n + 1])),
        (np.float64(screen[0, n + 2]), np.float64(screen[1, n + 2]), np.float64(screen[2, n + 2])),
    )


@kernel
def _is_near(corners: _Triangle) -> bool:
    a, b, c = corners
    return min(a[2], b[2], c[2]) < 0.0 or max(a[2], b[2], c[2]) > 1 / NEAREST_M


@kernel
def _area(corners: _Triangle) -> float:
    a, b, c = corners
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


@kernel
def _reach(corners: _Triangle, axis: int, size: int) -> tuple[float, float]:
    """The first and the last column or row that it may cover."""
    a, b, c = corners[0][axis], corners[1][axis], corners[2][axis]
    return max(np.ceil(min(a, b, c) - SLACK), 0.0), min(np.floor(max(a, b, c) + SLACK), size - 1.0)


@kernel
def _may_show(corners: _Triangle, closed: bool, size: tuple[int, ...]) -> bool:
    if _is_near(corners):
        return max(corners[0][2], corners[1][2], corners[2][2]) > 0.0
    (bottom, top), (left, right) = _reach(corners, 1, size[0]), _reach(corners, 0, size[1])
    if bottom > top or left > right:
        return False
    return not closed or _area(corners) > -2 * SLACK * (right - left + top - bottom + 4)


@kernel
def _may_hide(corners: _Triangle, world: Floats, first: int) -> bool:
    a, b, c = corners
    if max(a[2], b[2], c[2]) < 1 / FLOOR_WITHIN_M:
        return not _is_near(corners)
    heights = world[2, first], world[2, first + 1], world[2, first + 2]
    length_m = 1 / min(a[2], b[2], c[2]) - 1 / max(a[2], b[2], c[2])
    return not _is_near(corners) and max(heights) - min(heights) > 0.2 * length_m


@kernel
def _scan(corners: _Triangle, nearness: Floats, grown: float, pixels: float, more: float) -> bool:
    """Rasterises a triangle that is grown by `grown`, and brought nearer by `pixels` of slope.

    A shrunken triangle is written into `nearness`. For any other, returns whether a pixel is
    visible.
    """
    (a, b, c), area = corners, _area(corners)
    if abs(area) < 1e-9:
        return False
    per_column = ((b[2] - a[2]) * (c[1] - a[1]) - (c[2] - a[2]) * (b[1] - a[1])) / area
    per_row = ((c[2] - a[2]) * (b[0] - a[0]) - (b[2] - a[2]) * (c[0] - a[0])) / area
    origin = a[2] - per_column * a[0] - per_row * a[1]
    origin += pixels * (abs(per_column) + abs(per_row)) + more
    if area < 0:
        b, c = c, b
    bottom, top = _reach(corners, 1, nearness.shape[0])
    columns = _reach(corners, 0, nearness.shape[1])
    for row in range(int(bottom), int(top) + 1):
        span = _cut(_cut(_cut(columns, a, b, row, grown), b, c, row, grown), c, a, row, grown)
        if span[0] > span[1]:
            continue
        left = int(np.ceil(span[0]))
        line, start = (
            nearness[row, left : int(span[1]) + 1],
            origin + per_row * row + per_column * left,
        )
        if grown < 0:
            for n in range(len(line)):
                line[n] = max(line[n], np.float32(start + per_column * n))
        else:
            shown = 0
            for n in range(len(line)):
                shown += start + per_column * n >= line[n]
            if shown:
                return True
    return False


@kernel
def _cut(
    span: tuple[float, float], start: _Corner, end: _Corner, row: int, grown: float
) -> tuple[float, float]:
    """The part of a row's span that is to the left of an edge."""
    across, up = end[0] - start[0], end[1] - start[1]
    reach = across * (row - start[1]) + grown * (abs(across) + abs(up))
    if up == 0:
        return span if reach >= 0 else (1.0, 0.0)
    column = start[0] + reach / up
    return (span[0], min(span[1], column)) if up > 0 else (max(span[0], column), span[1])
