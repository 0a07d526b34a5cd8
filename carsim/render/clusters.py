"""Frustum culling by clusters of triangles. In software OpenGL, unseen triangles are expensive."""

import numpy as np
from numpy.typing import NDArray

from carsim.render.space import Vector
from carsim.world.meshes import Points

SIZE = 16
"""The number of neighbouring triangles in a cluster."""
_BITS = 16

Numbers = NDArray[np.intp]


def spatial_order(places: Points, calls: Numbers) -> Numbers:
    """Sorts by draw call, then in Morton order of the (3, m) places, to group neighbours."""
    low = places.min(axis=1, keepdims=True)
    per_m = (2**_BITS - 1) / max(float((places - low).max()), 1e-9)
    every = np.arange(2**_BITS)
    spread = sum((every >> bit & 1) << 3 * bit for bit in range(_BITS))
    x, y, z = np.asarray(spread)[((places - low) * per_m).astype(np.intp)]
    by_place = np.argsort(x | y << 1 | z << 2)
    return by_place[
        np.argsort(calls.astype(np.min_scalar_type(calls.max()))[by_place], kind="stable")
    ]


class Clusters:
    def __init__(self, positions: NDArray[np.float32], faces: Numbers, calls: Numbers) -> None:
        """Takes faces in their `spatial_order`. A cluster never spans two draw calls."""
        ends = np.cumsum(counts := np.bincount(calls))
        sizes = -(-counts // SIZE)
        self.calls = np.repeat(np.arange(len(counts)), sizes)
        # A call's last cluster is filled up with triangles that have no area.
        filling = faces[ends[self.calls] - 1, :1].astype(np.int32)
        self.indices = np.repeat(filling, 3 * SIZE, axis=1)
        shifts = SIZE * (np.cumsum(sizes) - sizes) - (ends - counts)
        self.indices.reshape(-1, 3)[np.arange(len(faces)) + shifts[calls]] = faces
        self.corners = np.empty((len(self.calls), 3, 3 * SIZE), np.float32)
        """(clusters, x y z, corners)."""
        for axis in range(3):
            self.corners[:, axis] = positions[self.indices, axis]
        low, high = self.corners.min(axis=2).T, self.corners.max(axis=2).T
        self._boxes = np.vstack([low + high, high - low]) / 2
        self.tops = high[2]

    def within(self, point: Vector, inward: Points, reach: Vector | float = 0.0) -> Numbers:
        """The clusters that may be inside all these planes, which lie `reach` behind `point`."""
        ahead = np.hstack([inward, np.abs(inward)]).astype(np.float32) @ self._boxes
        return np.flatnonzero((ahead >= (inward @ point - reach)[:, None]).all(axis=0))

    def gaps_m(self, some: Numbers, point: Vector) -> NDArray[np.float32]:
        """The distance from the point to each cluster's bounding box."""
        boxes = self._boxes[:, some]
        outside = np.maximum(np.abs(boxes[:3] - point.astype(np.float32)[:, None]) - boxes[3:], 0)
        return np.asarray(np.sqrt((outside * outside).sum(axis=0)))
