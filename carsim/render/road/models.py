"""The shapes of what stands beside the road, and copies of them in place."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from carsim.render.palette import SUN
from carsim.world.meshes import Points, points
from carsim.world.surfaces import Color

LAYOUT = ("3f 2f 3f", "in_position", "in_facing", "in_paint")
VARIANTS = 6

Ring = tuple[float, float]
"""Radius and height in metres."""
Part = tuple[int, tuple[Ring, ...], Color | float, float]
"""Sides; rings from the bottom up; a colour, or a shade of the copy's own; irregularity."""

_BARK, _WHITE, _STEEL = (0.36, 0.25, 0.19), (0.93, 0.93, 0.90), (0.42, 0.44, 0.48)

MODELS: dict[str, tuple[Part, ...]] = {
    "pine": (
        (3, ((0.42, -1.0), (0.25, 2.0)), _BARK, 0.0),
        (6, ((2.7, 1.5), (0.0, 6.4)), 0.85, 0.06),
        (6, ((2.1, 4.0), (0.0, 8.4)), 1.0, 0.06),
        (5, ((1.45, 6.4), (0.0, 10.6)), 1.18, 0.06),
    ),
    "oak": (
        (3, ((0.55, -1.0), (0.28, 3.2)), _BARK, 0.0),
        (6, ((0.0, 2.1), (2.7, 3.2), (3.1, 5.2), (1.9, 7.1), (0.0, 7.7)), 1.0, 0.13),
    ),
    "far pine": ((5, ((3.2, -1.0), (0.0, 10.5)), 1.0, 0.06),),
    "far oak": ((5, ((1.6, -1.0), (3.7, 2.6), (2.6, 5.6), (0.0, 6.8)), 1.0, 0.12),),
    "rock": ((5, ((1.0, -0.3), (0.75, 0.6), (0.0, 0.85)), 1.0, 0.22),),
    "bush": ((5, ((0.7, -0.2), (1.0, 0.55), (0.0, 1.15)), 1.0, 0.15),),
    "tuft": ((3, ((0.16, -0.05), (0.0, 0.42)), 1.0, 0.35),),
    "post": (
        (4, ((0.11, -0.2), (0.11, 0.75)), _WHITE, 0.0),
        (4, ((0.11, 0.75), (0.11, 1.05), (0.0, 1.12)), 1.0, 0.0),
    ),
    "pole": ((4, ((0.045, -0.3), (0.045, 1.0)), _STEEL, 0.0),),
}


def copies(name: str, places: Points, sizes: ArrayLike, colors: ArrayLike) -> NDArray[np.float32]:
    """The vertices of a model at each place, with one size and colour for each or for all."""
    vertices = _variants(name)[np.arange(len(places)) % VARIANTS]
    vertices[..., :3] *= np.reshape(sizes, (-1, 1, 1))
    vertices[..., :3] += places[:, None]
    vertices[..., 5:8] += vertices[..., 8:] * np.reshape(colors, (-1, 1, 3))
    return vertices[..., :8].reshape(-1, 8)


@cache
def _variants(name: str) -> NDArray[np.float32]:
    """(VARIANTS, vertices, 9): as LAYOUT, then how much of the copy's colour is added."""
    random = np.random.default_rng(list(name.encode()))
    variants = [np.vstack([_part(random, *part) for part in MODELS[name]]) for _ in range(VARIANTS)]
    return np.array(variants, np.float32)


def _part(
    random: np.random.Generator,
    sides: int,
    rings: tuple[Ring, ...],
    paint: Color | float,
    irregularity: float,
) -> Points:
    radii, heights = np.array(rings).T[..., None]
    around = (np.arange(sides) + random.random()) * 2 * np.pi / sides
    if irregularity:
        around = around + np.arange(len(rings))[:, None] * np.pi / sides
    grid = points(radii * np.cos(around), radii * np.sin(around), heights)
    grid += random.uniform(-1, 1, grid.shape) * radii[..., None] * irregularity
    beside = np.roll(grid, -1, axis=1)
    a, b, c, d = grid[:-1], beside[:-1], beside[1:], grid[1:]
    faces = np.stack([a, b, d, b, c, d], axis=2).reshape(-1, 3, 3)
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    real = areas > 1e-9
    normals = (normals[real] / areas[real, None]).repeat(3, axis=0)
    coat = (*paint, 0.0) if isinstance(paint, tuple) else (0.0, 0.0, 0.0, paint)
    coats = np.tile(coat, (len(normals), 1))
    return np.column_stack([faces[real].reshape(-1, 3), normals[:, 2], normals @ SUN, coats])
