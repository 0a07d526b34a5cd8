"""The vertices of what stands beside the road, in the colours of the season."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from carsim.render.palette import SUN
from carsim.render.road.seasons import SNOW, colors_of
from carsim.world.meshes import Points, doubled_areas
from carsim.world.road.land import Land
from carsim.world.road.models import MODELS, VARIANTS, part_faces
from carsim.world.road.roadside import Group, roadside_of

LAYOUT = ("3f 2f 3f", "in_position", "in_facing", "in_paint")

_SMALL = ("post", "rock", "bush", "tuft")
_SNOW_DEPTHS = {"pine": 0.6, "oak": 0.6, "rock": 0.5, "bush": 0.8, "tuft": 0.9}
_POST_TOPS = (1.0, 0.25, 0.12)
_STONE = np.array([0.58, 0.55, 0.54])

Vertices = NDArray[np.float32]


def scenery_vertices(land: Land) -> tuple[Vertices, Vertices]:
    """The vertices of trees and sign poles, and of small things that show only nearby."""
    colors, snow = colors_of(land), land.nearness("ice")
    tall: list[Vertices] = []
    small: list[Vertices] = []
    for group in roadside_of(land):
        paint = _paint(group, colors[group.rows])
        paint += (SNOW - paint) * _SNOW_DEPTHS.get(group.model, 0.0) * snow[group.rows, None]
        (small if group.model in _SMALL else tall).append(_copies(group, paint))
    return np.vstack(tall), np.vstack(small)


def _paint(group: Group, colors: Points) -> Points:
    """`colors` has a Season for each copy."""
    grass, meadow, leaves, other_leaves, needles = colors.swapaxes(0, 1)
    match group.model.removeprefix("far "):
        case "pine":
            one, other = 0.85 * needles, 1.3 * needles
        case "oak":
            one, other = leaves, other_leaves
        case "rock":
            one, other = 0.8 * _STONE, 1.15 * _STONE
        case "bush":
            one, other = grass, leaves
        case "tuft":
            one, other = 1.1 * grass, 1.1 * meadow
        case _:
            one = other = np.array(_POST_TOPS)
    return np.asarray(one + (other - one) * group.tints[:, None])


def _copies(group: Group, paint: Points) -> Vertices:
    vertices = _variants(group.model)[group.variants]
    vertices[..., :3] *= group.sizes[:, None, None]
    vertices[..., :3] += group.places[:, None]
    vertices[..., 5:8] += vertices[..., 8:] * paint[:, None]
    return vertices[..., :8].reshape(-1, 8)


@cache
def _variants(model: str) -> Vertices:
    """(VARIANTS, vertices, 9): as LAYOUT, then how much of the copy's colour is added."""
    parts = []
    for faces, (_, _, paint, _) in zip(part_faces(model), MODELS[model], strict=True):
        normals = doubled_areas(faces.reshape(-1, 3, 3))
        normals = (normals / np.linalg.norm(normals, axis=1, keepdims=True)).repeat(3, axis=0)
        coat = (*paint, 0.0) if isinstance(paint, tuple) else (0.0, 0.0, 0.0, paint)
        coats = np.tile(coat, (len(normals), 1))
        vertices = np.column_stack([faces.reshape(-1, 3), normals[:, 2], normals @ SUN, coats])
        parts.append(vertices.reshape(VARIANTS, -1, 9))
    return np.concatenate(parts, axis=1, dtype=np.float32)
