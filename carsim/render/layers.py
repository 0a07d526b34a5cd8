"""Avoids z-fighting. Of two pieces in one plane, the later one is drawn a layer higher."""

from collections.abc import Hashable, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from carsim.render.paints import shown_material
from carsim.world.gym import Piece
from carsim.world.meshes import Points

MAX_LAYER = 30
MAX_LEVEL_LAYER = 8
"""The limit among the parts of one level, most of which only lie side by side."""
TOUCH_M = 0.002
JUST_ABOVE_M = 0.1
"""Anything less than this above a layer is raised with it, or it would be hidden from afar."""

Layers = NDArray[np.intp]


def layer_offset(layer: int) -> tuple[float, float]:
    """The polygon offset that lets a layer win over those below: a fraction of a pixel's depth."""
    return -0.04 * layer, -3.0 * layer


def layers_of(pieces: Sequence[Piece]) -> list[Layers]:
    """For each piece, the layer of each triangle.

    A level's parts are consecutive and their boxes all overlap, so they count as one piece.
    """
    if not pieces:
        return []
    units: list[list[Piece]] = []
    for from_files, run in groupby(pieces, lambda piece: piece.mesh.appearance is not None):
        parts = list(run)
        units += [parts] if from_files else [[piece] for piece in parts]
    inner = [_level_layers(unit) for unit in units]
    depths = np.array([max(each.max(initial=0) for each in layers) for layers in inner])
    return [
        np.minimum(base + each, MAX_LAYER)
        for base, layers in zip(_bases(units, depths), inner, strict=True)
        for each in layers
    ]


def _look(piece: Piece) -> Hashable:
    return shown_material(piece) or (piece.surface, piece.color, piece.solid, piece.kind == "track")


def _bases(units: Sequence[Sequence[Piece]], depths: Layers) -> Layers:
    """Each unit lies a layer above the earlier ones that it may cover, unless they look alike."""
    low, high = np.array([_bounds(unit) for unit in units]).reshape(-1, 2, 3).swapaxes(0, 1)
    numbers: dict[Hashable, int] = {}
    looks = np.array([numbers.setdefault(frozenset(map(_look, u)), len(numbers)) for u in units])
    (west, south, _), (east, north, _) = low.T - TOUCH_M, high.T + TOUCH_M
    layers = np.zeros(len(units), np.intp)
    for i in range(1, len(units)):
        near = np.flatnonzero(
            (west[:i] < east[i]) & (east[:i] > west[i]) & (south[:i] < north[i])
            & (north[:i] > south[i])
        )  # fmt: skip
        shared = np.minimum(high[near], high[i]) - np.maximum(low[near], low[i])
        under = near[(shared > -TOUCH_M).all(axis=1) & ((shared > TOUCH_M).sum(axis=1) >= 2)]
        layers[i] = (layers[under] + depths[under] + (looks[under] != looks[i])).max(initial=0)
    return layers


def _bounds(unit: Sequence[Piece]) -> Points:
    ends = [[(each.min(), each.max()) for each in piece.mesh.vertices.T] for piece in unit]
    return np.array([np.min(ends, axis=(0, 2)), np.max(ends, axis=(0, 2))])


def _level_layers(parts: Sequence[Piece]) -> list[Layers]:
    """Layers for flat triangles where different parts share a height, as road and lawn do."""
    layers = [np.zeros(len(part.mesh.faces), np.intp) for part in parts]
    if len(set(map(_look, parts))) == 1:
        return layers
    flats = [_flats(part) for part in parts]
    looks: dict[int, dict[Hashable, int]] = {}
    """For each height, the layer of each look that lies there."""
    for part, (faces, heights), own in zip(parts, flats, layers, strict=True):
        levels, which = np.unique(heights, return_inverse=True)
        look, found = _look(part), (looks.setdefault(level, {}) for level in levels.tolist())
        ranks = [there.setdefault(look, min(len(there), MAX_LEVEL_LAYER)) for there in found]
        own[faces] = np.array(ranks, np.intp)[which]
    if stacks := sorted(
        (level, len(there) - 1) for level, there in looks.items() if len(there) > 1
    ):
        levels, highest = np.array(stacks).T
        for (faces, heights), own in zip(flats, layers, strict=True):
            below = np.searchsorted(levels, heights) - 1
            close = (below >= 0) & (heights - levels[below] < JUST_ABOVE_M / TOUCH_M)
            own[faces[close]] = np.minimum(
                own[faces[close]] + highest[below[close]], MAX_LEVEL_LAYER
            )
    return layers


def _flats(part: Piece) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
    """A part's horizontal triangles, and their heights in steps of TOUCH_M."""
    a, b, c = np.round(part.mesh.vertices[:, 2] / TOUCH_M).astype(np.int64)[part.mesh.faces.T]
    faces = np.flatnonzero((a == b) & (a == c))
    return faces, a[faces]
