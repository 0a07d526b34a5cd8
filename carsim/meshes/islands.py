"""Splits a model into islands: groups of connected triangles within one object."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from carsim.meshes.parts import Floats, Indices, MeshPart


@dataclass(frozen=True, eq=False)
class Islands:
    """The vertices and faces of all the parts, one part after another."""

    vertices: Floats
    faces: Indices
    of_vertex: Indices
    """Each vertex's island."""
    part_of_vertex: Indices
    node: Indices
    """A number for the object that each island is in."""

    @cached_property
    def bounds(self) -> Floats:
        """(2, islands, 3): the low and the high corner of each."""
        return grouped_bounds(self.vertices, self.vertices, self.of_vertex)

    def turned(self, matrix: Floats) -> "Islands":
        return replace(self, vertices=self.vertices @ matrix.T)

    def in_parts(self, parts: Sequence[int]) -> Indices:
        return np.unique(self.of_vertex[np.isin(self.part_of_vertex, parts)])

    def points(self, islands: Indices) -> Floats:
        return self.vertices[np.isin(self.of_vertex, islands)]


def islands_of(parts: Sequence[MeshPart]) -> Islands:
    from scipy.sparse import coo_array  # Slow to import, and only a car's model needs it.
    from scipy.sparse.csgraph import connected_components

    sizes = [len(part.vertices) for part in parts]
    starts = np.cumsum([0, *sizes[:-1]])
    vertices = np.concatenate([part.vertices for part in parts])
    faces = np.concatenate([part.faces + start for part, start in zip(parts, starts, strict=True)])
    numbers: dict[tuple[int, ...], int] = {}
    nodes = np.repeat([numbers.setdefault(part.nodes, len(numbers)) for part in parts], sizes)
    # Compare positions, since files repeat a vertex wherever normals, UVs or materials change.
    low = vertices.min(axis=0)
    cells = np.rint((vertices - low) / (vertices - low).max() * 65535).astype(np.int64)
    _, welded = np.unique(cells @ (1, 1 << 16, 1 << 32) + (nodes << 48), return_inverse=True)
    ends = welded[faces[:, :2]].ravel(), welded[faces[:, 1:]].ravel()
    edges = coo_array((np.ones(len(ends[0]), bool), ends), shape=(welded.max() + 1,) * 2)
    count, labels = connected_components(edges, directed=False)
    node = np.zeros(count, np.intp)
    node[labels[welded]] = nodes
    return Islands(vertices, faces, labels[welded], np.repeat(np.arange(len(parts)), sizes), node)


def grouped_bounds(lows: Floats, highs: Floats, groups: Indices) -> Floats:
    """(2, groups, 3): the box around the boxes of each group."""
    low = np.full((groups.max() + 1, 3), np.inf)
    high = -low
    for axis in range(3):
        np.minimum.at(low[:, axis], groups, lows[:, axis])
        np.maximum.at(high[:, axis], groups, highs[:, axis])
    return np.stack([low, high])


def bounds_of(parts: Sequence[MeshPart]) -> Floats:
    """(2, 3): the low and the high corner of the box around them."""
    vertices = np.concatenate([part.vertices for part in parts])
    return np.stack([vertices.min(axis=0), vertices.max(axis=0)])
