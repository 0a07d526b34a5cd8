"""Collects a car's parts into the rows that the GPU draws."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from carsim.car.size import Size
from carsim.meshes.parts import TextureImage
from carsim.render.bodies.forms import tube
from carsim.render.bodies.stretch import Stretch
from carsim.render.car_fit import CarFit, fit_of_size
from carsim.world.gym import Mesh, Point
from carsim.world.meshes import Points, joined, mirrored

BODY_SLOT = 4
"""Slots 0 to 3 turn with the wheels, and 5 to 8 only rise and fall with them."""
ATTRIBUTES = {"in_position": 3, "in_normal": 3, "in_part": 2, "in_design": 3, "in_color": 4}


class Finish(IntEnum):
    """The same numbers as in car.glsl. A style's livery paints the first two."""

    BODY = 0
    CABIN = 1
    PAINT = 2
    TRIM = 3
    WHEEL = 4
    STRIPE = 5
    METAL = 6
    LAMP = 7
    TAIL_LAMP = 8
    RUBBER = 9


@dataclass(frozen=True, eq=False)
class ShapeBatch:
    vertices: NDArray[np.float32]
    """Rows of ATTRIBUTES."""
    faces: NDArray[np.int32]
    texture: TextureImage | None = None


class Assembly:
    """Parts at their true size. A wheel's are relative to its hub, and the rest to the origin."""

    def __init__(self) -> None:
        self._parts: dict[TextureImage | None, list[tuple[Mesh, NDArray[np.float32]]]] = {}

    def add(
        self,
        finish: Finish,
        mesh: Mesh,
        slot: ArrayLike = BODY_SLOT,
        design: ArrayLike = 0.0,
        color: ArrayLike = 1.0,
        texture: TextureImage | None = None,
    ) -> None:
        """`design` is each vertex's position in the livery.

        For a model it is u, v and alpha cutoff.
        """
        rows = np.empty((len(mesh.vertices), sum(ATTRIBUTES.values())), np.float32)
        rows[:, :3], rows[:, 3:6], rows[:, 6] = mesh.vertices, mesh.normals, finish
        rows[:, 7], rows[:, 8:11], rows[:, 11:] = slot, design, color
        self._parts.setdefault(texture, []).append((mesh, rows))

    def batches(self) -> list[ShapeBatch]:
        batches = []
        for texture, parts in self._parts.items():
            meshes, rows = zip(*parts, strict=True)
            batches.append(ShapeBatch(np.concatenate(rows), joined(meshes).faces, texture))
        return batches

    def link(
        self, finish: Finish, wheel: int, fixed: Points, moving: Points, radius_m: float
    ) -> None:
        """A rod from the body to a point that rises and falls with a wheel."""
        rod = tube(fixed, moving, radius_m)
        follows = (rod.vertices - (fixed + moving) / 2) @ (moving - fixed) > 0
        self.add(finish, rod, np.where(follows, BODY_SLOT + 1 + wheel, BODY_SLOT))


class BodyBuilder(Assembly):
    """Takes parts at a design's size, and fits them to a car."""

    def __init__(self, design: Size, fit: CarFit) -> None:
        super().__init__()
        self.fit, self.stretch = fit, Stretch.between(fit_of_size(design), fit)
        factors = fit.proportions / fit_of_size(design).proportions
        self.scale = float(min(np.median(factors), 1.3 * factors.min()))
        """A uniform scale, for parts that must keep their shape."""

    def pair(self, finish: Finish, *meshes: Mesh) -> None:
        """Parts of the left side, with their mirror images."""
        self.fitted_pair(finish, self.stretch.mesh(joined(meshes)))

    def single(self, finish: Finish, *meshes: Mesh) -> None:
        mesh = joined(meshes)
        self.add(finish, self.stretch.mesh(mesh), design=mesh.vertices)

    def fitted_pair(self, finish: Finish, mesh: Mesh) -> None:
        """As `pair`, for a part that has the car's size already."""
        both = joined([mesh, mirrored(mesh)])
        self.add(finish, both, design=self.stretch.to_design(both.vertices))

    def rigid(self, finish: Finish, anchor: Point, mesh: Mesh) -> None:
        """A part that keeps its shape about a point, as a round lamp must."""
        vertices = self.stretch.to_car(anchor) + (mesh.vertices - anchor) * self.scale
        self.add(finish, Mesh(vertices, mesh.normals, mesh.faces), design=mesh.vertices)


@dataclass(frozen=True)
class Style:
    """A generated body. Its livery is shaders/livery_NAME.glsl. Points are at the design's size."""

    design: Size
    build: Callable[[BodyBuilder], None]
    eye: Point
    """The position of the bonnet camera."""
    exhausts: tuple[Point, ...]
    flame_m: float
    """The radius of the flame at each exhaust."""
