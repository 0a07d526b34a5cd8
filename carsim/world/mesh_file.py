"""A mesh file as a piece of a gym."""

from pathlib import Path

import numpy as np

from carsim.meshes.formats import UP_AXES
from carsim.meshes.reading import no_triangles, read_parts
from carsim.meshes.sources import MeshSources
from carsim.world.gym import Mesh
from carsim.world.meshes import faceted


def read_mesh(path: Path, up: str | None, scale: float) -> Mesh:
    """The file's triangles with z up, each of them flat. Materials and textures are not read."""
    parts = read_parts(MeshSources(path), appearance=False)
    triangles = np.concatenate([np.empty((0, 3, 3)), *(part.triangles for part in parts)])
    if (up or UP_AXES[path.suffix.lower()]) == "y":
        triangles = triangles[..., [0, 2, 1]] * (1, -1, 1)
    mesh = faceted(triangles * scale)
    if not len(mesh.faces):
        raise no_triangles(path)
    return mesh
