"""The shapes of what stands beside the road, and which part of each is solid."""

from functools import cache

import numpy as np

from carsim.world.meshes import MIN_AREA_M2, Points, doubled_areas, points
from carsim.world.surfaces import Color

VARIANTS = 6

Ring = tuple[float, float]
"""Radius and height in metres."""
Part = tuple[int, tuple[Ring, ...], Color | float, float]
"""The number of sides, the rings from the bottom up, the colour, and the irregularity.

A number as the colour is a shade of each copy's own colour.
"""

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

SOLID_TO_M = {"pine": 9.0, "oak": 6.5, "rock": 0.0, "post": 1.12, "pole": 1.0}
"""Models whose first part is solid. An open top is closed with a point at this height."""


@cache
def part_faces(name: str) -> list[Points]:
    """For each part of a model, its triangles: (VARIANTS, triangles, 3, 3)."""
    return [_faces(grids) for grids in _grids(name)]


@cache
def solid_faces(name: str) -> Points:
    """Like `part_faces`, for the solid part. A tree's trunk is solid, and its crown is not."""
    grids, (_, rings, *_) = _grids(name)[0], MODELS[name][0]
    if rings[-1][0] > 0.0:
        tip = np.broadcast_to((0.0, 0.0, SOLID_TO_M[name]), grids[:, :1].shape)
        grids = np.concatenate([grids, tip], axis=1)
    return _faces(grids)


def _grids(name: str) -> list[Points]:
    """For each part, its corners: (VARIANTS, rings, sides, 3)."""
    random = np.random.default_rng(list(name.encode()))
    variants = [[_grid(random, part) for part in MODELS[name]] for _ in range(VARIANTS)]
    return [np.array(grids) for grids in zip(*variants, strict=True)]


def _grid(random: np.random.Generator, part: Part) -> Points:
    sides, rings, _, irregularity = part
    radii, heights = np.array(rings).T[..., None]
    around = (np.arange(sides) + random.random()) * 2 * np.pi / sides
    if irregularity:
        around = around + np.arange(len(rings))[:, None] * np.pi / sides
    grid = points(radii * np.cos(around), radii * np.sin(around), heights)
    grid += random.uniform(-1, 1, grid.shape) * radii[..., None] * irregularity
    return grid


def _faces(grids: Points) -> Points:
    beside = np.roll(grids, -1, axis=2)
    a, b, c, d = grids[:, :-1], beside[:, :-1], beside[:, 1:], grids[:, 1:]
    faces = np.stack([a, b, d, b, c, d], axis=3).reshape(VARIANTS, -1, 3, 3)
    return faces[:, np.linalg.norm(doubled_areas(faces[0]), axis=1) > MIN_AREA_M2]
