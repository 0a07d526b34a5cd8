"""Reads the faces of a Wavefront OBJ file.

trimesh drops indented lines and misplaces relative indices without a word, and names no line.
"""

from array import array
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from carsim.errors import InputError
from carsim.world.meshes import MAX_TRIANGLES, Points, check_triangles, doubled_areas

MAX_VERTICES = 3 * MAX_TRIANGLES
MAX_CORNERS = 100_000

_RULES = {
    "v": "a vertex must be three finite numbers with a point in decimals, as in `v 1.5 0 2`",
    "f": "a face must be three or more vertex numbers, counted from 1, as in `f 1 2 3`",
}


def obj_triangles(lines: Iterable[str], path: Path) -> Points:
    """The corners of each triangle, (n, 3, 3). Only `v` and `f` lines count."""
    # Flat arrays take a sixth of the memory that tuples would.
    coordinates, faces = array("d"), array("q")  # a face is its line, then three vertices
    for line, (keyword, *words) in _statements(lines, path):
        try:
            if keyword == "v":
                coordinates.extend(_vertex(words))
            elif keyword == "f":
                first, *rest = _corners(words, len(coordinates) // 3)
                for second, third in pairwise(rest):
                    faces.extend((line, first, second, third))
        except (ValueError, OverflowError) as error:
            raise InputError(f"{path}, line {line}: {_RULES[keyword]}.") from error
        check_triangles(len(faces) // 4, path)
        if len(coordinates) > 3 * MAX_VERTICES:
            raise InputError(f"{path}: it has more than {MAX_VERTICES:,} vertices. Simplify it.")
    vertices, table = np.asarray(coordinates).reshape(-1, 3), np.asarray(faces).reshape(-1, 4)
    for line, *corners in table[table[:, 1:].max(axis=1) >= len(vertices)][:1].tolist():
        raise InputError(
            f"{path}, line {line}: the face uses vertex {max(corners) + 1}, "
            f"but the file has {len(vertices)}. Export it again."
        )
    return _unfolded(vertices[table[:, 1:]], table[:, 0], path)


def _statements(lines: Iterable[str], path: Path) -> Iterator[tuple[int, list[str]]]:
    """The words of each line that has any. A backslash carries a line on to the next."""
    words: list[str] = []
    for number, line in enumerate(lines, 1):
        text = line.partition("#")[0].strip().lower()
        words += text.removesuffix("\\").split()
        if len(words) > MAX_CORNERS + 1 and words[0] in _RULES:
            raise InputError(
                f"{path}, line {number}: more than {MAX_CORNERS:,} numbers in one statement. "
                "Export the mesh with its faces triangulated."
            )
        if words and not (text.endswith("\\") and words[0] in _RULES):
            yield number, words
            words = []
    if words:
        yield number, words


def _vertex(words: list[str]) -> tuple[float, float, float]:
    x, y, z = map(float, words[:3])
    if not abs(x) + abs(y) + abs(z) < 1e30:
        raise ValueError(words)
    return x, y, z


def _corners(words: list[str], vertices_so_far: int) -> list[int]:
    numbers = [int(word.partition("/")[0]) for word in words]
    if len(numbers) < 3 or 0 in numbers or min(numbers) < -vertices_so_far:
        raise ValueError(words)
    return [number - 1 if number > 0 else vertices_so_far + number for number in numbers]


def _unfolded(triangles: Points, lines: np.ndarray, path: Path) -> Points:
    """Mends the fan of a concave face, which folds over itself and would fill the notch."""
    _, starts, face, counts = np.unique(lines, True, True, True)
    across = doubled_areas(triangles)
    whole = np.add.reduceat(across, starts)[face]
    folded = np.vecdot(across, whole) < -1e-4 * np.vecdot(whole, whole)
    for start, count in ((starts[i], counts[i]) for i in np.unique(face[folded])):
        if count > 2:
            raise InputError(
                f"{path}, line {lines[start]}: this face is concave. "
                "Export the mesh with its faces triangulated."
            )
        (a, b, c), (_, _, d) = triangles[start : start + 2].copy()
        triangles[start : start + 2] = (a, b, d), (b, c, d)
    return triangles
