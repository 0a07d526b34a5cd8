"""Reads the faces of a Wavefront OBJ file.

trimesh drops indented lines and misplaces relative indices without a word, and names no line.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from carsim.errors import InputError
from carsim.world.meshes import MAX_TRIANGLES, Points, doubled_areas

_RULES = {
    "v": "a vertex must be three finite numbers with a point in decimals, as in `v 1.5 0 2`",
    "f": "a face must be three or more vertex numbers, counted from 1, as in `f 1 2 3`",
}


def obj_triangles(lines: Iterable[str], path: Path) -> Points:
    """The corners of each triangle, (n, 3, 3). Only `v` and `f` lines count."""
    vertices: list[tuple[float, float, float]] = []
    faces: list[tuple[int, int, int, int]] = []  # the line, then three vertices
    for line, (keyword, *words) in _statements(lines):
        try:
            if keyword == "v":
                vertices.append(_vertex(words))
            elif keyword == "f":
                first, *rest = _corners(words, len(vertices))
                faces += [(line, first, rest[i], rest[i + 1]) for i in range(len(rest) - 1)]
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {_RULES[keyword]}.") from error
        if len(faces) > MAX_TRIANGLES:
            raise InputError(f"{path}: it has more than {MAX_TRIANGLES:,} triangles. Simplify it.")
    for line, *corners in faces:
        if max(corners) >= len(vertices):
            raise InputError(
                f"{path}, line {line}: the face uses vertex {max(corners) + 1}, "
                f"but the file has {len(vertices)}. Export it again."
            )
    table = np.array(faces, dtype=np.int64).reshape(-1, 4)
    return _unfolded(np.array(vertices).reshape(-1, 3)[table[:, 1:]], table[:, 0], path)


def _statements(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """The words of each line that has any. A backslash carries a line on to the next."""
    words: list[str] = []
    for number, line in enumerate(lines, 1):
        text = line.partition("#")[0].strip().lower()
        words += text.removesuffix("\\").split()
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
