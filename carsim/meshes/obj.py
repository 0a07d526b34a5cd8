"""Reads the parts of a Wavefront OBJ file.

trimesh is not used: it silently drops indented lines and misplaces relative indices, and its errors
give no line number.
"""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path

import numpy as np

from carsim.errors import InputError
from carsim.files.reading import decoded_lines
from carsim.meshes.mtl import mtl_materials
from carsim.meshes.obj_runs import face_corners, number_rows, runs
from carsim.meshes.parts import (
    WHITE,
    Floats,
    Indices,
    MeshPart,
    check_objects,
    check_triangles,
    check_vertices,
    unit_rows,
)
from carsim.meshes.sources import MeshSources

MAX_CORNERS = 100_000

_BLOCK_LINES = 50_000
_RULES = {
    "v": "a vertex must be three finite numbers with a point in decimals, as in `v 1.5 0 2`",
    "f": "a face must be three or more vertex numbers, counted from 1, as in `f 1 2 3`",
    "vt": "a place in a texture must be two finite numbers, as in `vt 0.5 1`",
    "vn": "a normal must be three numbers, as in `vn 0 1 0`",
}


def obj_parts(sources: MeshSources, *, appearance: bool) -> list[MeshPart]:
    """Without `appearance` only `v` and `f` lines count, and all is one part."""
    path, lists = sources.path, _ObjLists()
    take = lists.take_any if appearance else lists.take_geometry
    data, done = sources.read(path.name), 0
    check_triangles(data.count(b"\nf "), path)
    for text in _blocks(data, path):
        for stretch, is_run in runs(text):
            if not (is_run and lists.take_run(stretch, done + 1)):
                for line, (keyword, *words) in _statements(stretch.split("\n"), done + 1, path):
                    try:
                        take(keyword, words, line)
                    except (ValueError, OverflowError) as error:
                        raise InputError(f"{path}, line {line}: {_RULES[keyword]}.") from error
            done += stretch.count("\n")
            check_triangles(len(lists.faces) // 4, path)
            check_vertices(max(len(lists.coordinates), len(lists.normals)) // 3, path)
    check_objects(len(lists.groups), path)
    vertices = np.asarray(lists.coordinates).reshape(-1, 3)
    table = np.asarray(lists.faces).reshape(-1, 4)
    for line, *corners in table[table[:, 1:].max(axis=1) >= len(vertices)][:1].tolist():
        raise InputError(
            f"{path}, line {line}: the face uses vertex {max(corners) + 1}, "
            f"but the file has {len(vertices)}. Export it again."
        )
    order = _unfolded(vertices[table[:, 1:]], table[:, 0])
    whole = MeshPart(vertices, table[:, 1:].ravel()[order])
    return list(_grouped(whole, order, lists, sources)) if appearance else [whole]


class _ObjLists:
    """The data read so far. Flat arrays take a sixth of the memory that tuples would."""

    def __init__(self) -> None:
        self.coordinates, self.colors = array("d"), array("d")
        self.uvs, self.normals = array("d"), array("d")
        self.faces = array("q")
        """For each triangle: its line, then three vertices."""
        self.details = array("q")
        """For each triangle: its group, then the UV and the normal of each corner, or -1."""
        self.groups: dict[tuple[str, ...], int] = {}
        """By object, group and material."""
        self.libraries: list[str] = []
        self._names = {"o": "", "g": "", "usemtl": ""}

    def take_geometry(self, keyword: str, words: list[str], line: int) -> None:
        if keyword == "v":
            self.coordinates.extend(_vertex(words))
        elif keyword == "f":
            first, *rest = _corners(words, len(self.coordinates) // 3)
            for second, third in pairwise(rest):
                self.faces.extend((line, first, second, third))

    def take_any(self, keyword: str, words: list[str], line: int) -> None:
        self.take_geometry(keyword, words, line)
        if keyword == "v":
            self.colors.extend(_vertex(words[3:]) if len(words) >= 6 else (-1, -1, -1))
        elif keyword == "vt":
            u, v, _ = _vertex([*words[:2], "0", "0"])
            self.uvs.extend((u, 1 - v))
        elif keyword == "vn":
            x, y, z = map(float, words)
            self.normals.extend((x, y, z))
        elif keyword == "f":
            group = self._group()
            first, *rest = map(self._detail, words)
            for second, third in pairwise(rest):
                self.details.extend((group, *first, *second, *third))
        elif keyword == "mtllib":
            self.libraries.append(" ".join(words))
        elif keyword in self._names:
            self._names[keyword] = " ".join(words)
            if keyword == "o":
                self._names["g"] = ""

    def take_run(self, run: str, line: int) -> bool:
        """Reads a run of lines. If any line is faulty, it adds nothing and returns False."""
        keyword = run[:2].strip()
        if keyword == "f":
            return self._take_faces(run, line)
        if (rows := number_rows(run, keyword)) is None:
            return False
        if keyword == "v":
            colors = rows[:, 3:] if rows.shape[1] == 6 else np.full(rows.shape, -1.0)
            self.coordinates.frombytes(rows[:, :3].tobytes())
            self.colors.frombytes(colors.tobytes())
        elif keyword == "vt":
            self.uvs.frombytes(np.column_stack([rows[:, 0], 1 - rows[:, 1]]).tobytes())
        else:
            self.normals.frombytes(rows.tobytes())
        return True

    def _take_faces(self, run: str, line: int) -> bool:
        lines, numbers = face_corners(run)
        so_far = np.array([len(self.coordinates) // 3, len(self.uvs) // 2, len(self.normals) // 3])
        corners = np.where(numbers < 0, numbers + so_far, numbers - 1)
        if corners[..., 0].min() < 0:
            return False
        groups = np.full(len(lines), self._group())
        self.faces.frombytes(np.column_stack([lines + line, corners[..., 0]]).tobytes())
        self.details.frombytes(np.column_stack([groups, corners[..., 1:].reshape(-1, 6)]).tobytes())
        return True

    def _group(self) -> int:
        return self.groups.setdefault(tuple(self._names.values()), len(self.groups))

    def _detail(self, word: str) -> tuple[int, int]:
        uv, normal = (int(number or 0) for number in f"{word}//".split("/")[1:3])
        return (
            uv - 1 if uv >= 0 else len(self.uvs) // 2 + uv,
            normal - 1 if normal >= 0 else len(self.normals) // 3 + normal,
        )


def _grouped(
    whole: MeshPart, order: Indices, lists: _ObjLists, sources: MeshSources
) -> Iterator[MeshPart]:
    details = np.asarray(lists.details).reshape(-1, 7)
    corners = np.dstack([whole.faces, details[:, 1:].reshape(-1, 2)[order]])
    uvs, colors = np.asarray(lists.uvs).reshape(-1, 2), np.asarray(lists.colors).reshape(-1, 3)
    normals = unit_rows(np.asarray(lists.normals).reshape(-1, 3))
    materials = mtl_materials(sources, lists.libraries, dict.fromkeys(g[2] for g in lists.groups))
    by_group = np.argsort(details[:, 0], kind="stable")
    members = np.split(by_group, np.cumsum(np.bincount(details[:, 0]))[:-1])
    nodes: dict[tuple[str, ...], int] = {}
    for (*names, material_name), faces in zip(lists.groups, members, strict=False):
        used, indices = _distinct(corners[faces].reshape(-1, 3))
        chain, material = tuple(filter(None, names)), materials[material_name].material
        part_uvs, part_colors = _looked_up(uvs, used[:, 1]), None
        if part_uvs is not None:
            part_uvs = materials[material_name].mapped(part_uvs)
        elif material.texture:
            material = replace(material, texture=None)
        if (shades := colors[used[:, 0]]).min() >= 0:
            shades = shades / 255 if shades.max() > 1 else shades
            part_colors = np.column_stack([shades.clip(0, 1) ** 2.2, np.ones(len(used))])
            material = replace(material, color=material.color or WHITE)
        yield MeshPart(
            whole.vertices[used[:, 0]],
            indices.reshape(-1, 3),
            _looked_up(normals, used[:, 2]),
            part_uvs,
            part_colors,
            material,
            chain,
            tuple(nodes.setdefault(chain[: i + 1], len(nodes)) for i in range(len(chain))),
        )


def _distinct(corners: Indices) -> tuple[Indices, Indices]:
    """Like `np.unique` of the rows with `return_inverse`, but ten times faster."""
    rank = corners[:, 0]
    for column in corners.T[1:].clip(-1, 2**31) + 1:
        rank = np.unique((rank << 32) + column, return_inverse=True)[1]
    rows = np.empty((rank.max() + 1, 3), np.intp)
    rows[rank] = corners
    return rows, rank


def _looked_up(rows: Floats, numbers: Indices) -> Floats | None:
    return rows[numbers] if numbers.min() >= 0 and numbers.max() < len(rows) else None


def _blocks(data: bytes, path: Path) -> Iterator[str]:
    """The text in blocks of whole statements, so that a limit can stop the reading early."""
    lines = decoded_lines(data, path)
    while block := list(islice(lines, _BLOCK_LINES)):
        while _carries_on(block[-1]) and (line := next(lines, None)):
            block.append(line)
        yield "".join(block)


def _carries_on(line: str) -> bool:
    text = line.partition("#")[0].strip()
    return text.endswith("\\")


def _statements(lines: Iterable[str], first: int, path: Path) -> Iterator[tuple[int, list[str]]]:
    """The words of each non-empty line. A backslash continues a statement on the next line."""
    words: list[str] = []
    for number, line in enumerate(lines, first):
        text = line.partition("#")[0].strip()
        words += text.removesuffix("\\").split()
        if not words:
            continue
        words[0] = words[0].lower()
        if len(words) > MAX_CORNERS + 1 and words[0] in _RULES:
            raise InputError(
                f"{path}, line {number}: more than {MAX_CORNERS:,} numbers in one statement. "
                "Export the mesh with its faces triangulated."
            )
        if not (text.endswith("\\") and words[0] in _RULES):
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


def _unfolded(triangles: Floats, lines: Indices) -> Indices:
    """The corners of each triangle, as indices into the corners of all the fans.

    The fan of a concave face folds over itself and fills the notch, so it is triangulated again.
    """
    order = np.arange(3 * len(triangles)).reshape(-1, 3)
    if np.diff(lines).all():
        return order
    _, starts, face, counts = np.unique(lines, True, True, True)
    across = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    whole = np.add.reduceat(across, starts)[face]
    folded = np.vecdot(across, whole) < -1e-4 * np.vecdot(whole, whole)
    for start, count in ((starts[i], counts[i]) for i in np.unique(face[folded])):
        fan = order[start : start + count]
        outline = np.array([*fan[0, :2], *fan[:, 2]])
        if count == 2:
            fan[:] = outline[[[0, 1, 3], [1, 2, 3]]]
        else:
            cut = _ear_cut(triangles.reshape(-1, 3)[outline], whole[start])
            fan[:] = outline[0]  # Triangles that are not needed get no area.
            fan[: len(cut)] = outline[cut]
    return order


def _ear_cut(outline: Floats, normal: Floats) -> Indices:
    from mapbox_earcut import triangulate_float64  # Few files need it.

    flat = np.ascontiguousarray(np.delete(outline, np.abs(normal).argmax(), axis=1))
    cut = triangulate_float64(flat, np.array([len(flat)], np.uint32)).astype(np.intp).reshape(-1, 3)
    a, b, c = outline[cut].transpose(1, 0, 2)
    return cut if (np.cross(b - a, c - a) @ normal).sum() > 0 else cut[:, ::-1]
