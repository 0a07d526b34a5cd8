"""Turns pieces into triangles to draw: in layers, and split where they are too large."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from carsim.render.boost_pads import markings
from carsim.render.palette import LOOKS
from carsim.render.textures import CHANNELS, place_of
from carsim.world.gym import Piece
from carsim.world.meshes import Points
from carsim.world.surfaces import Surface

MAX_LAYER = 30
LONGEST_EDGE_M = 500.0
"""Near the camera. The GPU's floats place a longer edge's pixels too coarsely."""
TOUCH_M = 0.002
CLOSED_KINDS = ("box", "loop")

VERTEX = np.dtype(
    [("position", "f4", 3), ("normal", "f4", 3), ("paint", "u1", 4), ("finish", "u1", 4),
     ("pattern", "u1", 4)]
)  # fmt: skip
LAYOUT = ("3f 3f 4f1 4f1 4f1", "in_position", "in_normal", "in_paint", "in_finish", "in_pattern")


@dataclass(frozen=True, eq=False)
class Triangles:
    corners: Points
    """(n, 3, 6): position in the world, and normal."""
    styles: NDArray[np.uint8]
    """(n, 12): paint, finish and pattern, as ground.glsl reads them."""
    passes: NDArray[np.int64]
    """Twice the layer, and one more where the back of a triangle can never be seen."""

    def picked(self, which: NDArray[np.bool_] | NDArray[np.intp]) -> "Triangles":
        return Triangles(self.corners[which], self.styles[which], self.passes[which])

    def edges_m(self) -> Points:
        """Edge i runs from corner i to the next."""
        places = self.corners[..., :3]
        return np.asarray(np.linalg.norm(places - places[:, (1, 2, 0)], axis=2))


def triangles_of(pieces: Sequence[Piece], surfaces: Sequence[Surface]) -> Triangles:
    pieces = [each for piece in pieces for each in _marked(piece, surfaces)]
    counts = [len(piece.mesh.faces) for piece in pieces]
    styles = np.array([_style(piece, surfaces[piece.surface]) for piece in pieces], np.uint8)
    meshes = (piece.mesh for piece in pieces)
    corners = [np.hstack([mesh.vertices, mesh.normals])[mesh.faces] for mesh in meshes]
    layers = np.minimum(_layers(pieces, styles), MAX_LAYER)
    passes = 2 * layers + [piece.kind in CLOSED_KINDS for piece in pieces]
    return Triangles(np.concatenate(corners), styles.repeat(counts, axis=0), passes.repeat(counts))


def split_around(triangles: Triangles, focus: Points) -> Triangles:
    """Halves each edge that is long for its distance from the focus, until none is.

    The rule looks at the edge alone, so that neighbours agree and no crack opens between them.
    """
    corners, source = triangles.corners, np.arange(len(triangles.corners))
    done = []
    while len(corners):
        start, end = corners[..., :3], corners[:, (1, 2, 0), :3]
        edges = np.linalg.norm(end - start, axis=2)
        away = np.linalg.norm((start + end) / 2 - focus, axis=2)
        edges[edges <= np.maximum(away, LONGEST_EDGE_M)] = 0
        long = edges.any(axis=1)
        done.append((corners[~long], source[~long]))
        order = (edges[long].argmax(axis=1) + np.arange(3)[:, None]) % 3
        a, b, c = corners[np.flatnonzero(long), order]
        middle = (a + b) / 2
        corners = np.concatenate([np.stack([a, middle, c], 1), np.stack([middle, b, c], 1)])
        source = np.tile(source[long], 2)
    corners, source = (np.concatenate(part) for part in zip(*done, strict=True))
    return Triangles(corners, triangles.styles[source], triangles.passes[source])


def vertices_of(triangles: Triangles, origin: Points) -> NDArray[np.void]:
    vertices = np.empty((len(triangles.corners), 3), VERTEX)
    vertices["position"] = triangles.corners[..., :3] - origin
    vertices["normal"] = normals = triangles.corners[..., 3:]
    for index, name in enumerate(("paint", "finish", "pattern")):
        vertices[name] = triangles.styles[:, None, 4 * index : 4 * index + 4]
    # Textures are projected along the axis that a triangle faces most.
    facing = (np.abs(normals.sum(axis=1)) * (1, 1.01, 1.2)).argmax(axis=1)
    vertices["finish"][..., 2:] = 255 * (facing[:, None, None] == (0, 1))
    return vertices


def _marked(piece: Piece, surfaces: Sequence[Surface]) -> list[Piece]:
    return [piece, *markings(piece)] if surfaces[piece.surface].boost and piece.solid else [piece]


def _style(piece: Piece, surface: Surface) -> list[int]:
    look = LOOKS[surface.like]
    painted = piece.color is not None and surface.like == "asphalt"
    paint = (*(piece.color or surface.color or look.color), float(painted))
    finish = (look.seams * (1.0 if piece.solid else 0.6), look.gloss, 0, 0)
    pattern = np.eye(CHANNELS)[place_of(surface.like)[1]]
    return [round(255 * part) for part in (*paint, *finish, *pattern)]


def _layers(pieces: Sequence[Piece], styles: NDArray[np.uint8]) -> NDArray[np.int64]:
    """Each piece lies a layer above the earlier ones that it may cover, unless they look alike."""
    low = np.array([piece.mesh.vertices.min(axis=0) for piece in pieces])
    high = np.array([piece.mesh.vertices.max(axis=0) for piece in pieces])
    looks = np.unique(styles, axis=0, return_inverse=True)[1].ravel()
    (west, south, _), (east, north, _) = low.T - TOUCH_M, high.T + TOUCH_M
    layers = np.zeros(len(pieces), np.int64)
    for i in range(1, len(pieces)):
        near = np.flatnonzero(
            (west[:i] < east[i]) & (east[:i] > west[i]) & (south[:i] < north[i])
            & (north[:i] > south[i])
        )  # fmt: skip
        shared = np.minimum(high[near], high[i]) - np.maximum(low[near], low[i])
        under = near[(shared > -TOUCH_M).all(axis=1) & ((shared > TOUCH_M).sum(axis=1) >= 2)]
        layers[i] = (layers[under] + (looks[under] != looks[i])).max(initial=0)
    return layers
