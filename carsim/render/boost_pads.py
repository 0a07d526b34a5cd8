"""The arrows that are painted on a boost pad."""

from collections.abc import Sequence

import numpy as np

from carsim.render.paints import shown_material
from carsim.render.space import cross, length, unit
from carsim.world.gym import Piece
from carsim.world.meshes import Points, doubled_areas, faceted, points
from carsim.world.surfaces import Surface

ARROW_COLOR, BED_COLOR = (1.0, 0.97, 0.7), (0.16, 0.08, 0.05)
MOST_ARROWS = 40
_ARROW = np.array([(0.9, 0.0), (0.4, 0.8), (0.05, 0.8), (0.55, 0.0)])
"""Its left half, in shares of its cell's length and of the pad's half width."""


def marked(pieces: Sequence[Piece], surfaces: Sequence[Surface]) -> list[Piece]:
    """The pieces, with markings after each pad. A track or a level with materials has its own."""
    found = []
    for piece in pieces:
        found.append(piece)
        is_bare = piece.kind != "track" and shown_material(piece) is None
        if surfaces[piece.surface].boost and piece.solid and is_bare:
            found += markings(piece)
    return found


def markings(pad: Piece) -> list[Piece]:
    """A dark bed with a row of arrows. A pad whose top is no rectangle has only its colour."""
    triangles = pad.mesh.vertices[pad.mesh.faces]
    normals = doubled_areas(triangles)
    top = triangles[normals[:, 2] > 0.5 * np.linalg.norm(normals, axis=1)]
    if len(top) != 2 or (sides := _sides(top, pad.kind)) is None:
        return []
    middle, (along, across) = (top.min(axis=(0, 1)) + top.max(axis=(0, 1))) / 2, sides
    border = 0.06 * min(length(along), length(across))
    along, across = along - 2 * border * unit(along), across / 2 - border * unit(across)
    count = min(max(round(length(along) / length(across)), 2), MOST_ARROWS)
    half = (_ARROW + np.arange(count)[:, None, None] * (1, 0)) / (count, 1) - (0.5, 0)
    arrows = np.concatenate([half, half[:, ::-1] * (1, -1)])
    bed = points([-0.5, 0.5, 0.5, -0.5], [-1, -1, 1, 1], 0)[None, :, :2]
    return [
        Piece(
            "plane",
            faceted(_split(middle + quads @ [along, across])),
            pad.surface,
            None,
            color,
            False,
        )
        for quads, color in ((bed, BED_COLOR), (arrows, ARROW_COLOR))
    ]


def _sides(top: Points, kind: str) -> tuple[Points, Points] | None:
    """The pad's directions along and across. A plane or a box points along its x, others uphill."""
    edges = np.roll(top[0], -1, axis=0) - top[0]
    along, across = sorted(edges, key=length)[1::-1]
    if abs(unit(along) @ unit(across)) > 1e-6 or not np.allclose(*doubled_areas(top)):
        return None
    if kind in ("plane", "box"):
        along, across = edges[:2] if kind == "plane" else (-edges[1], edges[0])
    elif max(abs(along[2]), abs(across[2])) > 1e-6:
        across, along = sorted((along, across), key=lambda side: abs(side[2]))
        along = along * np.sign(along[2])
    return along, across * np.sign(cross(along, across)[2])


def _split(quads: Points) -> Points:
    return quads[:, (0, 1, 2, 0, 2, 3)].reshape(-1, 3, 3)
