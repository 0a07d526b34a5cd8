"""Reads the triangles of an OBJ, STL or glTF file."""

import io
from pathlib import Path

import numpy as np

from carsim.errors import InputError
from carsim.files.reading import read_bytes
from carsim.world.gym import Mesh
from carsim.world.meshes import faceted

MAX_MESH_BYTES = 100_000_000
MAX_TRIANGLES = 1_000_000


def read_mesh(path: Path, up: str | None, scale: float) -> Mesh:
    import trimesh

    kind = path.suffix.lower()[1:]
    data = read_bytes(path, MAX_MESH_BYTES)
    triangles = np.array(trimesh.load_mesh(io.BytesIO(data), kind).triangles) * scale
    if (up or ("z" if kind == "stl" else "y")) == "y":
        triangles = triangles[..., [0, 2, 1]] * (1, -1, 1)
    if not len(triangles):
        raise InputError(f"{path}: it has no triangles.")
    return faceted(triangles)
