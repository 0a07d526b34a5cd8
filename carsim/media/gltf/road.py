"""A stretch of the endless road, with its country."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from carsim.media.gltf.document import LitMaterial, linear
from carsim.meshes.parts import WHITE, Floats, MeshPart
from carsim.render.road.scenery import scenery_vertices
from carsim.render.road.seasons import ground_colors
from carsim.world.gym import Piece
from carsim.world.meshes import grid_faces
from carsim.world.road.land import COLUMNS, LEFT_EDGE, RIGHT_EDGE, Land, land_of
from carsim.world.road.road import Road
from carsim.world.road.roadside import solid_mesh

LINE_M, LINE_RISE_M = 0.18, 0.02
_COUNTRY = LitMaterial("country", WHITE, roughness=1.0)
_LINES = LitMaterial("road lines", (0.85, 0.85, 0.8, 1.0))


class RoadStretch(NamedTuple):
    roadway: list[Piece]
    """Visible and solid."""
    hidden: list[Piece]
    """Solid but not visible: the ground and trunks under and inside the scenery."""
    scenery: list[list[MeshPart]]
    """Visible only. There is a list for each chunk, so that an engine can cull them."""


def road_stretch(road: Road, chunks: Iterable[int]) -> RoadStretch:
    stretch = RoadStretch([], [], [])
    for chunk in chunks:
        land = land_of(road, chunk)
        for piece in road.pieces(chunk):
            (stretch.roadway if piece.kind == "road" else stretch.hidden).append(piece)
        stretch.hidden.append(Piece("mesh", solid_mesh(land)))
        parts = (*_terrain(land), _plants(land), _lines(land))
        stretch.scenery.append([part.placed(np.eye(3), land.origin) for part in parts])
    return stretch


def _terrain(land: Land) -> Iterable[MeshPart]:
    out_m = np.linalg.norm((land.points - land.points[:, COLUMNS // 2, None])[..., :2], axis=2)
    colors = ground_colors(land, out_m).mean(axis=2)
    for side in (np.s_[:, : RIGHT_EDGE + 1], np.s_[:, LEFT_EDGE:]):
        points, normals = land.points[side], land.normals[side]
        faces = grid_faces(*points.shape[:2]).astype(np.intp)
        part = MeshPart(points.reshape(-1, 3), faces, normals.reshape(-1, 3))
        yield _colored(part, colors[side].reshape(-1, 3))


def _plants(land: Land) -> MeshPart:
    """Without normals, so that their faces are flat."""
    rows = np.vstack(scenery_vertices(land)).astype(float)
    rows, faces = np.unique(rows[:, [0, 1, 2, 5, 6, 7]], axis=0, return_inverse=True)
    return _colored(MeshPart(rows[:, :3], faces.reshape(-1, 3)), rows[:, 3:])


def _lines(land: Land) -> MeshPart:
    """One along each edge, and dashes along the middle."""
    right, middle, left = (land.points[:, at] for at in (RIGHT_EDGE, COLUMNS // 2, LEFT_EDGE))
    across = (left - right) / np.linalg.norm(left - right, axis=1, keepdims=True) * LINE_M
    lines = np.array([right + 2 * across, middle, left - 2 * across])
    lines[..., 2] += LINE_RISE_M
    vertices = np.stack([lines - across / 2, lines + across / 2], axis=2).reshape(-1, 3)
    strip, count = grid_faces(len(middle), 2).astype(np.intp), 2 * len(middle)
    dashes = strip[np.arange(len(strip)) // 2 % 2 == 0]
    return MeshPart(
        vertices, np.vstack([strip, dashes + count, strip + 2 * count]), material=_LINES
    )


def _colored(part: MeshPart, srgb: Floats) -> MeshPart:
    return replace(part, colors=linear(srgb), material=_COUNTRY)
