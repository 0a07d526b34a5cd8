"""Computes the normals that wheels use, so that a low-poly curve drives like a smooth one.

A corner's normal is the mean of the faces that meet it at a gentle angle. That rule alone would
also bend a floor toward a ramp, and round off the ramp. So a face counts as part of a curve only if
the mean normals at its corners lean to opposite sides. Any other face of a plane keeps its own
normal, and a curve that starts at that plane starts with the same normal.

The file's normals are made for lighting, and often lean far over a flat top. They are used only
where they agree with the geometry.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.compiler import Records, announced, entry, kernel
from carsim.records import Array1D, Array2D
from carsim.vector import Vector, along, cross, dot, length, load, scale, store, sub, unit
from carsim.world.meshes import MIN_AREA_M2, Points

WELD_M = 1e-4
"""Corners that round to the same multiple of this are welded together."""
MAX_FACES_AROUND = 48
"""More faces than this at one place are a fan, and each keeps its own normal there."""

_GENTLE = math.cos(math.radians(25))
_GENTLE_IF_SHADED = math.cos(math.radians(46))
"""The limit where the file gives both faces the same normal."""
_GENTLE_AT_A_BORDER = math.cos(math.radians(5))
"""The limit between two materials or surfaces."""
_ALL_GENTLE = math.cos(math.radians(2.5))
"""If all faces at a place are within this angle of one of them, they are all smoothed together."""
_COPLANAR = math.cos(math.radians(0.02))
_SLACK = math.radians(0.6)
"""Normals that were packed into bytes can be wrong by this angle."""
_CURVED, _STORED, _FLAT, _NO_AREA = 0, 1, 2, 3

Ints = NDArray[np.int32]
Triple = tuple[Vector, Vector, Vector]
"""For the corners of a face."""


class Smoothed(NamedTuple):
    """The result. A vertex is split where its faces need different normals.

    Vertices come in the order of their faces.
    """

    sources: Ints
    """For each new vertex, the one that it copies."""
    normals: Points
    faces: Ints
    kept: NDArray[np.bool_]
    """Which of the input faces were kept. The others have no area."""


def smoothed(vertices: Points, stored: NDArray[np.float32], faces: Ints, groups: Ints) -> Smoothed:
    """`stored` has the file's normals, or zeros. `groups` has a number for each face."""
    corners = faces.ravel()
    places = np.empty(len(vertices), np.int32)
    normals, weights = np.empty((len(faces), 3)), np.empty(len(corners), np.float32)
    kinds, in_plane = np.zeros(len(faces), np.uint8), np.zeros(len(faces), np.bool_)
    around, felt = np.empty(len(corners), np.int32), np.empty((len(corners), 3), np.float32)
    with announced():
        _weld(vertices, np.full(2 << len(vertices).bit_length(), -1, np.int32), places)
        _measure(vertices, faces, normals, weights, kinds)
        at = places[corners]
        starts = np.zeros(len(vertices) + 2, np.int32)
        _sort_by_place(at, starts, around)
        mesh = (starts, around, at, corners, stored, groups, normals, weights)
        _average(*mesh, felt, in_plane)
        _classify(vertices, corners, stored, normals, felt, in_plane, kinds)
        on_plane = np.zeros(len(vertices), np.bool_)
        on_plane[at.reshape(-1, 3)[kinds == _FLAT]] = True
        _meet_planes(*mesh, felt, kinds, on_plane)
        # Reuse three arrays that are no longer needed, since allocating memory is slow.
        sources, numbers, earlier = weights.view(np.int32), at, around
        split, latest = np.empty((len(corners), 3)), np.full(len(vertices), -1, np.int32)
        count = _split(corners, normals, felt, kinds, latest, earlier, sources, split, numbers)
    split.resize((count, 3), refcheck=False)
    kept = kinds != _NO_AREA
    new_faces = numbers.reshape(-1, 3)
    return Smoothed(sources[:count], split, new_faces if kept.all() else new_faces[kept], kept)


@entry
def _weld(
    vertices: Array2D[np.float64], table: Array1D[np.int32], places: Array1D[np.int32]
) -> None:
    """For each vertex, writes to `places` the first vertex at the same position."""
    for number in range(len(vertices)):
        x, y, z = cell = _cell(vertices, number)
        mixed = x * 0x5851F42D4C957F2D + y * 0x2545F4914F6CDD1D + z * 0x1B873593CC9E2D51
        slot = (mixed >> 30) & (len(table) - 1)
        while table[slot] >= 0 and _cell(vertices, table[slot]) != cell:
            slot = (slot + 1) & (len(table) - 1)
        if table[slot] < 0:
            table[slot] = number
        places[number] = table[slot]


@kernel
def _cell(vertices: Points, number: int) -> tuple[int, int, int]:
    x, y, z = scale(_row(vertices, number), 1 / WELD_M)
    return math.floor(x + 0.5), math.floor(y + 0.5), math.floor(z + 0.5)


@kernel
def _row(rows: Records, number: int) -> Vector:
    return (np.float64(rows[number, 0]), np.float64(rows[number, 1]), np.float64(rows[number, 2]))


@entry
def _measure(
    vertices: Array2D[np.float64],
    faces: Array2D[np.int32],
    normals: Array2D[np.float64],
    weights: Array1D[np.float32],
    kinds: Array1D[np.uint8],
) -> None:
    """A corner's weight is its angle times its face's area, however a quad was split."""
    for face in range(len(faces)):
        a = _row(vertices, faces[face, 0])
        ab, ac = sub(_row(vertices, faces[face, 1]), a), sub(_row(vertices, faces[face, 2]), a)
        across = cross(ab, ac)
        area = length(across)
        if not area > 2 * MIN_AREA_M2:
            kinds[face], area, across = _NO_AREA, 1.0, (0.0, 0.0, 0.0)
        store(normals[face], (across[0] / area, across[1] / area, across[2] / area))
        first = math.pi / 2 - math.atan(dot(ab, ac) / area)
        second = math.pi / 2 - math.atan(dot(ab, sub(ab, ac)) / area)
        weights[3 * face], weights[3 * face + 1] = area * first, area * second
        weights[3 * face + 2] = area * max(math.pi - first - second, 1e-12)


@entry
def _sort_by_place(
    at: Array1D[np.int32], starts: Array1D[np.int32], around: Array1D[np.int32]
) -> None:
    """The corners at place p are then around[starts[p] : starts[p + 1]]."""
    for place in at:
        starts[place + 2] += 1
    for place in range(2, len(starts)):  # type: ignore[assignment]
        starts[place] += starts[place - 1]
    for corner in range(len(at)):
        around[starts[at[corner] + 1]] = corner
        starts[at[corner] + 1] += 1


@kernel
def _joins(
    cosine: float, one: int, other: int, corners: Ints, stored: Records, groups: Ints
) -> bool:
    """Whether two corners at one place belong to one smooth surface."""
    if cosine > _GENTLE_AT_A_BORDER or (
        cosine > _GENTLE and groups[one // 3] == groups[other // 3]
    ):
        return True
    return (
        cosine > _GENTLE_IF_SHADED
        and dot(_row(stored, corners[one]), _row(stored, corners[other])) > 0.999
    )


@entry
def _average(
    starts: Array1D[np.int32],
    around: Array1D[np.int32],
    at: Array1D[np.int32],
    corners: Array1D[np.int32],
    stored: Array2D[np.float32],
    groups: Array1D[np.int32],
    normals: Array2D[np.float64],
    weights: Array1D[np.float32],
    felt: Array2D[np.float32],
    in_plane: Array1D[np.bool_],
) -> None:
    for place in range(len(starts) - 2):
        first, end = starts[place], starts[place + 1]
        is_fan = end - first > MAX_FACES_AROUND
        common, is_gentle = (0.0, 0.0, 0.0), True
        for index in range(first, end):
            normal = _row(normals, around[index] // 3)
            common = along(common, normal, weights[around[index]])
            is_gentle &= dot(normal, _row(normals, around[first] // 3)) > _ALL_GENTLE
        common = unit(common)
        for index in range(first, end):
            one = around[index]
            normal, total = _row(normals, one // 3), (0.0, 0.0, 0.0)
            following = at[one + 1 if one % 3 < 2 else one - 2]
            for other_index in range(index if is_fan else first, index + 1 if is_fan else end):
                other = around[other_index]
                beside = _row(normals, other // 3)
                cosine = dot(normal, beside)
                if cosine > _COPLANAR and at[other - 1 if other % 3 else other + 2] == following:
                    in_plane[one // 3] = True  # They share an edge.
                if not is_gentle and _joins(cosine, one, other, corners, stored, groups):
                    total = along(total, beside, weights[other])
            store(felt[one], common if is_gentle else unit(total))


@entry
def _classify(
    vertices: Array2D[np.float64],
    corners: Array1D[np.int32],
    stored: Array2D[np.float32],
    normals: Array2D[np.float64],
    felt: Array2D[np.float32],
    in_plane: Array1D[np.bool_],
    kinds: Array1D[np.uint8],
) -> None:
    for face in range(len(normals)):
        if kinds[face] == _NO_AREA:
            continue
        normal, first = _row(normals, face), 3 * face
        means = _leans(felt, first, first + 1, first + 2, normal)
        a, b, c = corners[first], corners[first + 1], corners[first + 2]
        given = _leans(stored, a, b, c, normal)
        points = (_row(vertices, a), _row(vertices, b), _row(vertices, c))
        is_borne_out = _SLACK < _furthest(given) < 1.5 * _furthest(means) + _SLACK
        if is_borne_out and (not in_plane[face] or _straddles(given, points)):
            kinds[face] = _STORED
            for corner in range(first, first + 3):
                store(felt[corner], _row(stored, corners[corner]))
        elif in_plane[face] and (abs(normal[2]) > _COPLANAR or not _straddles(means, points)):
            kinds[face] = _FLAT


@kernel
def _leans(rows: Records, a: int, b: int, c: int, normal: Vector) -> Triple:
    return sub(_row(rows, a), normal), sub(_row(rows, b), normal), sub(_row(rows, c), normal)


@kernel
def _furthest(leans: Triple) -> float:
    a, b, c = leans
    return math.sqrt(max(dot(a, a), dot(b, b), dot(c, c)))


@kernel
def _straddles(leans: Triple, points: Triple) -> bool:
    """Whether the normals at the ends of some edge lean to opposite sides along it."""
    for one, other in ((0, 1), (1, 2), (2, 0)):
        edge = unit(sub(points[other], points[one]))
        start, end = dot(leans[one], edge), dot(leans[other], edge)
        if -start * end > 0.03 * max(start * start, end * end) + 1e-12:
            return True
    return False


@entry
def _meet_planes(
    starts: Array1D[np.int32],
    around: Array1D[np.int32],
    at: Array1D[np.int32],
    corners: Array1D[np.int32],
    stored: Array2D[np.float32],
    groups: Array1D[np.int32],
    normals: Array2D[np.float64],
    weights: Array1D[np.float32],
    felt: Array2D[np.float32],
    kinds: Array1D[np.uint8],
    on_plane: Array1D[np.bool_],
) -> None:
    """Gives a curve the normal of a plane that it runs into smoothly.

    A curve that meets a plane at an angle ignores it.
    """
    for face in range(len(normals)):
        if kinds[face] >= _FLAT:
            continue
        normal = _row(normals, face)
        a, b, c = _leans(felt, 3 * face, 3 * face + 1, 3 * face + 2, normal)
        for one in range(3 * face, 3 * face + 3):
            if not on_plane[at[one]] or starts[at[one] + 1] - starts[at[one]] > MAX_FACES_AROUND:
                continue
            planes = curves = (0.0, 0.0, 0.0)
            for index in range(starts[at[one]], starts[at[one] + 1]):
                other = around[index]
                beside = _row(normals, other // 3)
                if not _joins(dot(normal, beside), one, other, corners, stored, groups):
                    continue
                if kinds[other // 3] != _FLAT:
                    curves = along(curves, beside, weights[other])
                    continue
                bend = sub(beside, normal)
                onward = -min(dot(a, unit(bend)), dot(b, unit(bend)), dot(c, unit(bend)), 0.0)
                if length(bend) < 3 * onward + _SLACK:
                    planes = along(planes, beside, weights[other])
            if dot(planes, planes) > 0:
                store(felt[one], unit(planes))
            elif kinds[face] == _CURVED:
                store(felt[one], unit(curves))


@entry
def _split(
    corners: Array1D[np.int32],
    normals: Array2D[np.float64],
    felt: Array2D[np.float32],
    kinds: Array1D[np.uint8],
    latest: Array1D[np.int32],
    earlier: Array1D[np.int32],
    sources: Array1D[np.int32],
    split: Array2D[np.float64],
    numbers: Array1D[np.int32],
) -> int:
    """Splits vertices. The copies of each form a linked list, from `latest` through `earlier`."""
    count = 0
    for corner in range(len(corners)):
        kind, vertex = kinds[corner // 3], corners[corner]
        if kind == _NO_AREA:
            continue
        normal = _row(normals, corner // 3) if kind == _FLAT else _row(felt, corner)
        copy, tries = latest[vertex], MAX_FACES_AROUND
        while copy >= 0:
            apart = sub(load(split[copy]), normal)
            if dot(apart, apart) < 1e-12:
                break
            copy, tries = earlier[copy] if tries else -1, tries - 1
        if copy < 0:
            copy, count = count, count + 1
            sources[copy], earlier[copy], latest[vertex] = vertex, latest[vertex], copy
            store(split[copy], unit(normal))
        numbers[corner] = copy
    return count
