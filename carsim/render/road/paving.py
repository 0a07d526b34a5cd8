"""The vertices of a chunk's terrain and roadway, as their shaders read them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from carsim.render.palette import LOOKS, SUN
from carsim.render.road.seasons import SNOW, ground_colors
from carsim.render.textures import CHANNELS
from carsim.world.meshes import Points
from carsim.world.road.land import COLUMNS, CONTEXT, LEFT_EDGE, RIGHT_EDGE, ROWS, Land
from carsim.world.road.road import STATION_M
from carsim.world.surfaces import Surface

TERRAIN_LAYOUT = ("3f 2f 3f 3f", "in_position", "in_facing", "in_grass", "in_meadow")
ROADWAY_LAYOUT = (
    "3f 2f 3f 3f 4f 4f",
    "in_position", "in_facing", "in_paint", "in_shoulder", "in_pattern", "in_lane",
)  # fmt: skip
KERB_RADIUS_M = 150.0
"""Tighter turns have red and white kerbs."""

_SHOULDERS = np.array([(0.62, 0.56, 0.45), (0.60, 0.42, 0.26), SNOW, (0.44, 0.41, 0.37)])
"""Shoulder colours for the first page of LOOKS, which has all of the road's surfaces."""


def terrain_vertices(land: Land) -> NDArray[np.float32]:
    colors = ground_colors(land, np.abs(_left_m(land)))
    return _packed(land, colors.reshape(ROWS, COLUMNS, 6))


def roadway_vertices(land: Land, surfaces: Sequence[Surface]) -> NDArray[np.float32]:
    stations, left_m = land.stations, _left_m(land)
    paints = np.array([surface.color or LOOKS[surface.like].color for surface in surfaces])
    likes = (land.likes[CONTEXT:-CONTEXT, None] == np.array(list(LOOKS)[:CHANNELS])).astype(float)
    by_row = np.hstack([paints[stations["surface"]], likes @ _SHOULDERS, likes])
    lane = np.empty((ROWS, COLUMNS, 4))
    lane[..., 0] = STATION_M * np.arange(ROWS)[:, None]
    lane[..., 1] = left_m
    lane[..., 2] = np.abs(left_m[:, [RIGHT_EDGE, LEFT_EDGE]]).mean(axis=1, keepdims=True)
    lane[..., 3] = np.abs(stations["curvature"])[:, None] * KERB_RADIUS_M
    return _packed(land, np.repeat(by_row[:, None], COLUMNS, axis=1), lane)


def _left_m(land: Land) -> Points:
    """How far each point is from the centre line. Positive is left."""
    offsets = land.points - land.points[:, COLUMNS // 2, None]
    sides = np.sign(np.arange(COLUMNS) - COLUMNS // 2)
    return np.asarray(np.hypot(offsets[..., 0], offsets[..., 1]) * sides)


def _packed(land: Land, *parts: Points) -> NDArray[np.float32]:
    facing = np.stack([land.normals[..., 2], land.normals @ SUN], axis=-1)
    return np.concatenate([land.points, facing, *parts], axis=-1, dtype=np.float32)
