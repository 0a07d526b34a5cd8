"""A mesh file as one mesh of flat triangles, as a prop needs it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from carsim.meshes.formats import UP_AXES
from carsim.meshes.parts import MeshPart
from carsim.meshes.reading import no_triangles, read_parts
from carsim.meshes.sources import MeshSources
from carsim.world.gym import Mesh
from carsim.world.meshes import faceted, upright
from carsim.world.piece_table import named_path
from carsim.world.schema import FileName, Table, one_of


class FromFile(Table):
    """The keys that name a mesh's file."""

    file: FileName
    up: Annotated[str, one_of("y", "z")] | None = None
    scale: Annotated[float, Field(ge=1e-6, le=1e6)] = 1.0

    def path(self, folder: Path) -> Path:
        return named_path(self.file, folder)


def read_mesh(path: Path, up: str | None, scale: float) -> Mesh:
    """The file's triangles in its own order, with z up. Materials and textures are not read."""
    return flat_mesh(read_parts(MeshSources(path, kept=False), appearance=False), path, up, scale)


def flat_mesh(parts: Sequence[MeshPart], path: Path, up: str | None, scale: float) -> Mesh:
    triangles = np.concatenate([np.empty((0, 3, 3)), *(part.triangles for part in parts)])
    mesh = faceted(upright(triangles, up or UP_AXES[path.suffix.lower()]) * scale)
    if not len(mesh.faces):
        raise no_triangles(path)
    return mesh
