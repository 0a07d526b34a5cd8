"""What a mesh file holds: named triangles with their materials."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from carsim.errors import InputError

MAX_TRIANGLES = 5_000_000
"""In a mesh file, and in a whole gym."""
MAX_VERTICES = 3 * MAX_TRIANGLES
MAX_OBJECTS = 20_000

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class TextureImage:
    pixels: NDArray[np.uint8]
    """(height, width, 4): sRGB and alpha. The first row is at v = 0."""
    smooth: bool = True
    """False for nearest-neighbour filtering, as a palette needs."""
    repeat: bool = True
    """False to clamp to the edge outside 0 to 1."""


@dataclass(frozen=True, eq=False)
class Material:
    name: str = ""
    color: tuple[float, float, float, float] | None = None
    """Linear red, green, blue and alpha, which multiply the texture and the vertices' colours.
    None if the file gives the part no colour of any kind, so that carsim may paint it."""
    texture: TextureImage | None = None
    alpha_cutoff: float = 0.0
    """Where alpha is less, nothing is drawn."""
    blended: bool = False
    """Whether it is alpha-blended, as glass is."""
    one_sided: bool = False
    """Whether its triangles cannot be seen from behind."""
    unlit: bool = False
    """Whether its lighting is already baked in."""


UNPAINTED = Material()
WHITE = (1.0, 1.0, 1.0, 1.0)


@dataclass(frozen=True, eq=False)
class MeshPart:
    """The triangles of one object that have one material, where the file puts them."""

    vertices: Floats
    """(n, 3)."""
    faces: Indices
    """(m, 3) indices of vertices, anticlockwise seen from outside."""
    normals: Floats | None = None
    """(n, 3), of unit length."""
    uvs: Floats | None = None
    """(n, 2). A part whose material has a texture always has them."""
    colors: Floats | None = None
    """(n, 4): linear red, green, blue and alpha."""
    material: Material = UNPAINTED
    names: tuple[str, ...] = ()
    """The names of the nodes that contain it, from the outermost to its own."""
    nodes: tuple[int, ...] = ()
    """A number for each of those, since names may repeat."""

    @property
    def triangles(self) -> Floats:
        """(m, 3, 3)."""
        return self.vertices[self.faces]

    def placed(self, matrix: Floats, offset: ArrayLike = 0.0) -> "MeshPart":
        """Multiplied by a 3 by 3 matrix, which may stretch or mirror it, and then moved."""
        mirrors = np.linalg.det(matrix) < 0
        normals = self.normals
        if normals is not None:
            cofactors = np.cross(matrix[[1, 2, 0]], matrix[[2, 0, 1]])
            normals = unit_rows(normals @ (-cofactors if mirrors else cofactors).T)
        faces = self.faces[:, ::-1] if mirrors else self.faces
        vertices = self.vertices @ matrix.T + np.asarray(offset)
        return replace(self, vertices=vertices, faces=faces, normals=normals)

    def repeated(self, matrices: Floats) -> "MeshPart":
        """One part that holds a copy for each of these 4 by 4 matrices."""
        linear, count = matrices[:, :3, :3], len(matrices)
        mirrors = (np.linalg.det(linear) < 0)[:, None, None]
        starts = len(self.vertices) * np.arange(count)[:, None, None]
        faces = np.where(mirrors, self.faces[:, ::-1], self.faces) + starts
        copies = self._with_vertices(np.tile(np.arange(len(self.vertices)), count), faces)
        vertices, normals = self.vertices @ linear.mT + matrices[:, None, :3, 3], self.normals
        if normals is not None:
            cofactors = np.cross(linear[:, [1, 2, 0]], linear[:, [2, 0, 1]])
            turned = normals @ np.where(mirrors, -cofactors, cofactors).mT
            normals = unit_rows(turned.reshape(-1, 3))
        return replace(
            copies, vertices=vertices.reshape(-1, 3), faces=faces.reshape(-1, 3), normals=normals
        )

    def only(self, faces: NDArray[np.bool_]) -> "MeshPart":
        """The chosen faces, with the vertices that they use."""
        return self._with_vertices(*renumbered(self.faces[faces]))

    def with_normals(self) -> "MeshPart":
        """This part, with flat normals if the file gives no usable ones."""
        if self.normals is not None and np.isfinite(self.normals).all():
            return self
        a, b, c = self.triangles.transpose(1, 0, 2)
        flat = self._with_vertices(self.faces.ravel(), np.arange(self.faces.size).reshape(-1, 3))
        return replace(flat, normals=np.repeat(unit_rows(np.cross(b - a, c - a)), 3, axis=0))

    def _with_vertices(self, chosen: Indices, faces: Indices) -> "MeshPart":
        normals, uvs, colors = (
            None if each is None else each[chosen] for each in (self.normals, self.uvs, self.colors)
        )
        vertices = self.vertices[chosen]
        return replace(
            self, vertices=vertices, faces=faces, normals=normals, uvs=uvs, colors=colors
        )


def renumbered(faces: Indices) -> tuple[Indices, Indices]:
    """The vertices that are used, and the faces with indices into those."""
    if faces.max(initial=0) >= faces.size:  # Then sorting is quicker than counting.
        used, corners = np.unique(faces, return_inverse=True)
        return used, corners.reshape(-1, 3)
    is_used = np.bincount(faces.ravel()) > 0
    return np.flatnonzero(is_used), faces if is_used.all() else (np.cumsum(is_used) - 1)[faces]


def unit_rows(rows: Floats) -> Floats:
    """Normalises each row. A row of zeros stays as it is."""
    lengths: Floats = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    return rows / np.maximum(lengths, 1e-300)


def check_triangles(count: int, path: Path) -> None:
    if count > MAX_TRIANGLES:
        raise InputError(f"{path}: it has more than {MAX_TRIANGLES:,} triangles. Simplify it.")


def check_vertices(count: int, path: Path) -> None:
    if count > MAX_VERTICES:
        raise InputError(f"{path}: it has more than {MAX_VERTICES:,} vertices. Simplify it.")


def check_objects(count: int, path: Path) -> None:
    if count > MAX_OBJECTS:
        raise InputError(f"{path}: it has more than {MAX_OBJECTS:,} objects. Join some of them.")
