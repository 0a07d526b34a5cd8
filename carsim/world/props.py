"""The types of prop that a gym file can list: their keys, defaults and limits."""

import math
from abc import abstractmethod
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from carsim.errors import InputError
from carsim.meshes.sources import MeshSources
from carsim.world import solids
from carsim.world.gym import Appearance, Mesh, Prop
from carsim.world.mesh_file import FromFile
from carsim.world.meshes import moved, quaternion_of
from carsim.world.piece_table import Placed
from carsim.world.prop_mesh import painted_mesh
from carsim.world.schema import MAX_COORDINATE_M, Share, parts
from carsim.world.shapes import box
from carsim.world.surfaces import Color

MAX_PROPS = 5000
MAX_PROP_TRIANGLES = 3_000_000
MIN_SIZE_M, MAX_SIZE_M = 0.02, 100.0
MIN_MASS_KG, MAX_MASS_KG = 0.01, 1e6
MAX_FRICTION = 10.0
MAX_PILED = 10
"""The most copies that may overlap in one place, since each pair has to be pushed apart."""

Extent = Annotated[float, Field(ge=MIN_SIZE_M, le=MAX_SIZE_M)]
Radius = Annotated[float, Field(ge=MIN_SIZE_M / 2, le=MAX_SIZE_M / 2)]
Size = Annotated[tuple[Extent, Extent, Extent], parts("length, width, height")]


class PropFiles:
    """Reads and caches the mesh files of a gym's props."""

    def __init__(self, folder: Path) -> None:
        self.read: list[Path] = []
        self.warnings: list[str] = []
        self._folder = folder
        self._meshes: dict[tuple[object, ...], Mesh] = {}

    def mesh(self, table: FromFile) -> Mesh:
        if (key := (table.file, table.up, table.scale)) not in self._meshes:
            sources = MeshSources(table.path(self._folder), kept=False)
            self._meshes[key] = painted_mesh(sources, table.up, table.scale)
            self.read += sources.stamps
            self.warnings += sources.warnings
        return self._meshes[key]


class PropTable(Placed):
    """The keys that every prop has. Its `position` is the middle of the box around it."""

    paint: ClassVar[Color] = (0.72, 0.74, 0.78)

    mass_kg: Annotated[float, Field(ge=MIN_MASS_KG, le=MAX_MASS_KG)]
    friction: Annotated[float, Field(ge=0, le=MAX_FRICTION)] = 0.6
    bounce: Share = 0.1
    asleep: bool = False

    @abstractmethod
    def shape(self, files: PropFiles) -> Mesh:
        """The prop's mesh. Its origin can be anywhere."""

    def hull(self, shape: Mesh) -> Mesh:
        return shape

    def copies(self, files: PropFiles, where: str) -> list[Prop]:
        shape = self.shape(files)
        hull = self.hull(shape)
        if (
            self.repeat > MAX_PILED
            and MAX_PILED * math.hypot(*self.step) < np.ptp(shape.vertices, axis=0).min()
        ):
            raise InputError('its copies lie almost wholly inside each other. Raise "step".')
        centre = solids.centre_of_mass(hull)
        middle = (shape.vertices.min(axis=0) + shape.vertices.max(axis=0)) / 2 - centre
        mesh = moved(shape, -centre)
        hull = mesh if hull is shape else moved(hull, -centre)
        places = np.arange(self.repeat)[:, None] * self.step + self.position
        if np.abs(places).max() > MAX_COORDINATE_M:
            raise InputError(f"it lies over {MAX_COORDINATE_M:,} m from the origin. Move it.")
        turn, (x, y, z) = quaternion_of(self.rotation_deg), middle.tolist()
        matter = (self.mass_kg, self.friction, self.bounce, self.color or self.paint)
        return [
            Prop(self.type, mesh, hull, (x, y, z), tuple(place), turn, *matter, self.asleep, where)
            for place in places.tolist()
        ]


class BoxProp(PropTable):
    paint = (0.78, 0.57, 0.33)

    size: Size = (1.0, 1.0, 1.0)

    def shape(self, files: PropFiles) -> Mesh:
        return box(*self.size)


class RoundProp(PropTable):
    """A cone, barrel or ball. `size` can be given instead of its radius and height."""

    size: Size | None = None
    radius_m: Radius = 0.3

    @model_validator(mode="after")
    def _has_one_size(self) -> Self:
        if self.size is None:
            return self
        for key in sorted({"radius_m", "height_m"} & self.model_fields_set):
            raise ValueError(f'"size" and "{key}" both say how large it is. Keep one.')
        if len(set(self.size[: 3 if self.type == "ball" else 2])) > 1:
            same = "all parts" if self.type == "ball" else "the length and the width"
            raise ValueError(f'a {self.type} is round, so {same} of "size" must be the same.')
        return self


class ConeProp(RoundProp):
    paint = (0.96, 0.54, 0.12)

    bounce: Share = 0.4
    height_m: Extent = 0.9

    def shape(self, files: PropFiles) -> Mesh:
        width_m, _, height_m = self.size or (2 * self.radius_m, 0, self.height_m)
        return solids.cone(width_m / 2, height_m)


class BarrelProp(RoundProp):
    paint = (0.2, 0.45, 0.8)

    height_m: Extent = 0.9

    def shape(self, files: PropFiles) -> Mesh:
        width_m, _, height_m = self.size or (2 * self.radius_m, 0, self.height_m)
        return solids.barrel(width_m / 2, height_m)


class BallProp(RoundProp):
    paint = (0.9, 0.25, 0.25)

    radius_m: Radius = 0.5
    bounce: Share = 0.6

    def shape(self, files: PropFiles) -> Mesh:
        return solids.ball(self.size[0] / 2 if self.size else self.radius_m)


class MeshProp(PropTable, FromFile):
    def shape(self, files: PropFiles) -> Mesh:
        mesh = files.mesh(self)
        if self.color and mesh.appearance:
            mesh = replace(mesh, appearance=Appearance(normals=mesh.appearance.normals))
        size_m = np.ptp(mesh.vertices, axis=0) if len(mesh.faces) else np.zeros(3)
        if not MIN_SIZE_M <= size_m.min() <= size_m.max() <= MAX_SIZE_M:
            raise InputError(
                f"it measures {' by '.join(f'{part:.3g}' for part in size_m)} m, but each must be "
                f'from {MIN_SIZE_M:g} to {MAX_SIZE_M:g} m. Change "scale", or the mesh.'
            )
        return mesh

    def hull(self, shape: Mesh) -> Mesh:
        return solids.convex_hull(shape)


PROP_TYPES: MappingProxyType[str, type[PropTable]] = MappingProxyType(
    {"box": BoxProp, "cone": ConeProp, "barrel": BarrelProp, "ball": BallProp, "mesh": MeshProp}
)
