"""Reads an OBJ, STL or glTF file. Gyms and cars both come through here."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from carsim.errors import InputError
from carsim.meshes.formats import UP_AXES
from carsim.meshes.gltf import gltf_parts
from carsim.meshes.gltf_data import buffer_names, gltf_tree
from carsim.meshes.obj import obj_parts
from carsim.meshes.parts import MeshPart
from carsim.meshes.sources import MeshSources
from carsim.meshes.stl import stl_parts

Hashes = tuple[str, ...]
"""The hashes of a mesh file and of the other files that hold its geometry."""


def read_parts(sources: MeshSources, *, appearance: bool = True) -> list[MeshPart]:
    """The file's parts, in its own axes and units. `sources` records the other files it reads.

    Without `appearance`, no material or image is read, and only the triangles are guaranteed.
    """
    path = sources.path
    kind = path.suffix.lower()
    if kind not in UP_AXES:
        raise InputError(f"{path}: a mesh must be .obj, .stl, .gltf or .glb. Export it as one.")
    data = sources.read(path.name)
    if not data:
        raise InputError(f"{path}: the file is empty. Export the mesh again.")
    if data.startswith(b"version https://git-lfs"):
        raise InputError(f"{path}: this only points to a file in Git LFS. Run `git lfs pull`.")
    with np.errstate(all="ignore"):
        if kind == ".obj":
            parts = obj_parts(sources, appearance=appearance)
        elif kind == ".stl":
            with _blaming(path, "STL"):
                parts = stl_parts(data, path)
        else:
            with _blaming(path, "glTF 2"):
                parts = gltf_parts(sources, appearance=appearance)
    if not all((np.abs(part.vertices) < 1e30).all() for part in parts):
        raise InputError(f"{path}: a vertex is not a finite number. Export the mesh again.")
    return [part for part in parts if len(part.faces)]


def no_triangles(path: Path) -> InputError:
    return InputError(
        f"{path}: it has no triangles with any area. "
        "Export the faces of the mesh, not just its points or lines."
    )


def file_hashes(sources: MeshSources) -> Hashes:
    """Call it only for a file that can be read."""
    path = sources.path
    names = [path.name]
    if path.suffix.lower() in (".gltf", ".glb"):
        names += buffer_names(gltf_tree(sources.read(path.name), path))
    return tuple(_hash(sources.read(name), name) for name in names)


def _hash(data: bytes, name: str) -> str:
    """Ignores a text file's line endings, since Git may change them."""
    is_binary = name.lower().endswith((".glb", ".bin"))
    return hashlib.sha256(data if is_binary else data.replace(b"\r\n", b"\n")).hexdigest()


@contextmanager
def _blaming(path: Path, format_name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # a broken file can raise anything
        raise InputError(
            f"{path}: not valid {format_name}, or cut short ({error!s:.80}). Export the mesh again."
        ) from error
