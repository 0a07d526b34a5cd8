"""Reads the triangles of an OBJ, STL or glTF file."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from carsim.errors import InputError
from carsim.files.reading import read_bytes, read_lines, read_text
from carsim.world.gym import Mesh
from carsim.world.meshes import Points, check_triangles, faceted
from carsim.world.obj_file import obj_triangles

MAX_MESH_BYTES = 200_000_000
MAX_OBJECTS = 20_000
UP_AXES = {"obj": "y", "stl": "z", "gltf": "y", "glb": "y"}
"""The formats, and the axis that is usually up in each."""

_GLTF_TRIANGLE_FAN = 6


def read_mesh(path: Path, up: str | None, scale: float) -> Mesh:
    """The file's triangles with z up, each of them flat. Materials and textures are not read."""
    kind = path.suffix.lower()[1:]
    if kind not in UP_AXES:
        raise InputError(f"{path}: a mesh must be .obj, .stl, .gltf or .glb. Export it as one.")
    data = read_bytes(path, MAX_MESH_BYTES)
    if not data:
        raise InputError(f"{path}: the file is empty. Export the mesh again.")
    if data.startswith(b"version https://git-lfs"):
        raise InputError(f"{path}: this only points to a file in Git LFS. Run `git lfs pull`.")
    if kind == "obj":
        with closing(read_lines(path, MAX_MESH_BYTES)) as lines:
            triangles = obj_triangles(lines, path)
    else:
        with _blaming(path, kind):
            triangles = _stl(data, path) if kind == "stl" else _gltf(data, path)
    if not (np.abs(triangles) < 1e30).all():
        raise InputError(f"{path}: a vertex is not a finite number. Export the mesh again.")
    if (up or UP_AXES[kind]) == "y":
        triangles = triangles[..., [0, 2, 1]] * (1, -1, 1)
    mesh = faceted(triangles * scale)
    if not len(mesh.faces):
        raise InputError(
            f"{path}: it has no triangles with any area. "
            "Export the faces of the mesh, not just its points or lines."
        )
    return mesh


@contextmanager
def _blaming(path: Path, kind: str) -> Iterator[None]:
    try:
        with np.errstate(all="ignore"):
            yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # trimesh raises whatever a broken file happens to cause
        name = "STL" if kind == "stl" else "glTF 2"
        raise InputError(
            f"{path}: not valid {name}, or cut short ({error!s:.80}). Export the mesh again."
        ) from error


def _stl(data: bytes, path: Path) -> Points:
    count = int.from_bytes(data[80:84], "little")
    size = 84 + 50 * count
    if size <= len(data) < size + 50:  # binary, which some programs pad
        check_triangles(count, path)
        return _placed_triangles(data[:size], "stl", path)
    check_triangles(data.count(b"endfacet"), path)
    try:
        text = read_text(path, MAX_MESH_BYTES).lower().rstrip()
    except InputError:
        raise ValueError("its size doesn't match its header") from None
    # trimesh would leave out a last solid that has no end, and look for numbers in a name.
    if text.rfind("endsolid") <= text.rfind("endfacet"):
        raise ValueError('it has no "endsolid" line at its end')
    text = re.sub(r"solid[ \t].*", "solid", text)
    if re.search(r"\d,\d", text):
        raise InputError(f"{path}: its numbers have decimal commas. Replace them with points.")
    _check_objects(text.count("endsolid"), path)
    return _placed_triangles(text.encode(), "stl", path)


def buffer_files(path: Path) -> list[Path]:
    """The other files that hold a mesh's geometry. Call it only for a mesh that can be read."""
    if path.suffix.lower() not in (".gltf", ".glb"):
        return []
    return list(_buffer_paths(_gltf_tree(read_bytes(path, MAX_MESH_BYTES), path), path).values())


def _gltf(data: bytes, path: Path) -> Points:
    binary, tree = data.startswith(b"glTF"), _gltf_tree(data, path)
    if not binary:
        data = json.dumps(tree).encode()
    _require_plain_geometry(tree, path)
    _check_gltf_size(tree, path)
    buffers: dict[str, bytes] = {}
    for uri, file in _buffer_paths(tree, path).items():
        buffers[uri] = read_bytes(file, MAX_MESH_BYTES - sum(map(len, buffers.values())))
    return _placed_triangles(data, "glb" if binary else "gltf", path, resolver=buffers)


def _gltf_tree(data: bytes, path: Path) -> Any:
    if data.startswith(b"glTF"):
        return json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    return json.loads(read_text(path, MAX_MESH_BYTES))


def _buffer_paths(tree: dict[str, Any], path: Path) -> dict[str, Path]:
    uris = (buffer.get("uri", "data:") for buffer in tree.get("buffers", []))
    return {uri: path.parent / unquote(uri) for uri in uris if not uri.startswith("data:")}


def _require_plain_geometry(tree: dict[str, Any], path: Path) -> None:
    """trimesh would read these as zeros or leave them out."""
    parts = [part for mesh in tree.get("meshes", []) for part in mesh["primitives"]]
    positions = [tree["accessors"][part["attributes"]["POSITION"]] for part in parts]
    if (
        any("compression" in name for name in tree.get("extensionsRequired", []))
        or any("sparse" in accessor or "bufferView" not in accessor for accessor in positions)
        or any(part.get("mode") == _GLTF_TRIANGLE_FAN for part in parts)
    ):
        raise InputError(
            f"{path}: its geometry is compressed, sparse or made of fans. "
            "Export it as plain triangles, without Draco or meshopt."
        )


def _check_gltf_size(tree: dict[str, Any], path: Path) -> None:
    """Before anything is built: a small file can use the same data any number of times."""
    nodes, meshes = tree.get("nodes", []), [mesh["primitives"] for mesh in tree.get("meshes", [])]
    uses = Counter(node["mesh"] for node in nodes if "mesh" in node)
    parts = [(part, max(uses[number], 1)) for number, mesh in enumerate(meshes) for part in mesh]
    _check_objects(max(len(nodes), sum(times for _, times in parts)), path)
    corners = sum(
        times * tree["accessors"][part.get("indices", part["attributes"]["POSITION"])]["count"]
        for part, times in parts
    )
    check_triangles(corners // 3, path)


def _check_objects(count: int, path: Path) -> None:
    if count > MAX_OBJECTS:
        raise InputError(f"{path}: it has more than {MAX_OBJECTS:,} objects. Join some of them.")


def _placed_triangles(data: bytes, kind: str, path: Path, **options: Any) -> Points:
    """The triangles of every object in the file, each where the file puts it."""
    import trimesh  # Slow to import, and the built-in gyms don't need it.

    scene = trimesh.load_scene(
        io.BytesIO(data), kind, process=False, skip_materials=True, **options
    )
    nodes = [scene.graph[node] for node in scene.graph.nodes_geometry]
    placed = [(matrix, scene.geometry[name]) for matrix, name in nodes]
    placed = [(matrix, part) for matrix, part in placed if isinstance(part, trimesh.Trimesh)]
    check_triangles(sum(len(part.faces) for _, part in placed), path)
    triangles = [np.empty((0, 3, 3))]
    for matrix, part in placed:
        faces = part.faces[:, ::-1] if np.linalg.det(matrix) < 0 else part.faces
        triangles.append(np.asarray(part.vertices)[faces] @ matrix[:3, :3].T + matrix[:3, 3])
    return np.concatenate(triangles)
