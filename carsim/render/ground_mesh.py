"""Turns pieces into triangles to draw, and splits those that are too large."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from carsim.meshes.parts import renumbered
from carsim.render.boost_pads import marked
from carsim.render.layers import MAX_LAYER, layers_of
from carsim.render.paints import TRAITS, Coating, coating_of, traits_of
from carsim.world.gym import Piece
from carsim.world.meshes import Points, split_long_edges
from carsim.world.surfaces import Surface

LONGEST_EDGE_M = 500.0
"""The longest edge near the camera. With a longer one, the GPU's floats are too imprecise."""

_BYTES = np.dtype((np.void, TRAITS.itemsize))
"""NumPy copies records many times faster when it doesn't see their fields."""


@dataclass(frozen=True, eq=False)
class Triangles:
    positions: Points
    """(n, 3), in the world."""
    traits: NDArray[np.void]
    """(n,) TRAITS."""
    faces: NDArray[np.intp]
    """(m, 3) indices of vertices."""
    calls: NDArray[np.intp]
    """(m,) indices of coatings."""
    coatings: Sequence[Coating]
    """In the order in which they are best drawn."""

    def picked(self, which: NDArray[np.bool_]) -> "Triangles":
        if which.all():
            return self
        return replace(self, calls=self.calls[which])._using(*renumbered(self.faces[which]))

    @cached_property
    def boxes(self) -> tuple[Points, Points]:
        """The lowest and the highest corner of the box around each triangle, each (3, m)."""
        low, high = np.empty((2, 3, len(self.faces)))
        for axis, values in enumerate(self.positions.T):
            a, b, c = values[self.faces.T]
            np.minimum(np.minimum(a, b), c, out=low[axis])
            np.maximum(np.maximum(a, b), c, out=high[axis])
        return low, high

    def _using(self, vertices: NDArray[np.intp], faces: NDArray[np.intp]) -> "Triangles":
        traits = self.traits.view(_BYTES)[vertices].view(TRAITS)
        return replace(self, positions=self.positions[vertices], traits=traits, faces=faces)

    def with_projections(self) -> "Triangles":
        """A surface's pattern is projected along the axis that a triangle faces most.

        A vertex is doubled where its triangles differ in that.
        """
        patterned = np.array([not coating.material for coating in self.coatings])[self.calls]
        if not patterned.any():
            return self
        normals = self.traits["normal"][self.faces[patterned].T].sum(axis=0)
        axes = np.full(len(self.faces), 2)
        axes[patterned] = (np.abs(normals) * (1, 1.01, 1.2)).argmax(axis=1)
        used, faces = renumbered(3 * self.faces + axes[:, None])
        result = self._using(used // 3, faces)
        result.traits["finish"][:, 2:] = 255 * (used[:, None] % 3 == (0, 1))
        return result


def triangles_of(pieces: Sequence[Piece], surfaces: Sequence[Surface]) -> Triangles:
    pieces = marked(pieces, surfaces)
    meshes = [piece.mesh for piece in pieces]
    starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes[:-1])])
    traits = [traits_of(piece, surfaces[piece.surface]).view(_BYTES) for piece in pieces]
    return Triangles(
        np.concatenate([mesh.vertices for mesh in meshes]),
        np.concatenate(traits).view(TRAITS),
        np.concatenate([mesh.faces + start for mesh, start in zip(meshes, starts, strict=True)]),
        *_calls(pieces, surfaces),
    ).with_projections()


def _calls(
    pieces: Sequence[Piece], surfaces: Sequence[Surface]
) -> tuple[NDArray[np.intp], list[Coating]]:
    """Top layers and later pieces come first, so that what they hide is never shaded."""
    own = [coating_of(piece, surfaces[piece.surface]) for piece in pieces]
    plain = list(dict.fromkeys(reversed(own)))
    numbers = {coating: number for number, coating in enumerate(plain)}
    codes = np.concatenate([
        (MAX_LAYER - layers) * len(plain) + numbers[coating]
        for coating, layers in zip(own, layers_of(pieces), strict=True)
    ])  # fmt: skip
    used = np.bincount(codes) > 0
    pairs = (divmod(code, len(plain)) for code in np.flatnonzero(used).tolist())
    coatings = [plain[number]._replace(layer=MAX_LAYER - depth) for depth, number in pairs]
    return (np.cumsum(used) - 1)[codes], coatings


def split_around(triangles: Triangles, focus: Points) -> Triangles:
    """The triangles, cut smaller near the focus."""
    # Each corner carries its weights in the original triangle, to interpolate the traits with.
    positions = triangles.positions[triangles.faces.ravel()]
    rows = np.hstack([positions, np.tile(np.eye(3), (len(triangles.faces), 1))])
    faces = np.arange(len(rows)).reshape(-1, 3)
    rows, faces, source = split_long_edges(rows, faces, focus, LONGEST_EDGE_M, growth=1.0)
    corners = rows[faces]
    traits = triangles.traits[triangles.faces[source]]
    for name in ("normal", "uv", "paint"):
        mixed = corners[..., 3:] @ traits[name]
        traits[name] = mixed.round() if name == "paint" else mixed
    positions, faces = corners[..., :3].reshape(-1, 3), np.arange(traits.size).reshape(-1, 3)
    return Triangles(positions, traits.ravel(), faces, triangles.calls[source], triangles.coatings)
