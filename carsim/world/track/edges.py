"""What runs along each side of the road: the verge, kerbs, walls and the embankment."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from carsim.world.gym import Mesh
from carsim.world.meshes import Points, faceted, joined, points
from carsim.world.track.curves import Indices, Mask
from carsim.world.track.ribbon import Ribbon
from carsim.world.track.strips import run_ends, strip

KERB_WIDTH_M, KERB_HEIGHT_M = 1.0, 0.025
WALL_THICKNESS_M = 0.4
WALL_FOOT_M = 0.3
"""How far a wall extends below the verge."""
EMBANKMENT_SLOPE = 0.35
EMBANKMENT_M = 24.0
"""The greatest width of an embankment. A higher one gets steeper instead."""


@dataclass(frozen=True, eq=False)
class Edge:
    """One side of the road. Masks have an entry for each row but the last."""

    ribbon: Ribbon
    rows: Indices
    side: int
    """1 is the left and -1 the right."""
    verge_m: Points
    """Its width at each row."""

    def place(self, out_m: ArrayLike, lift_m: ArrayLike = 0.0) -> Points:
        """At each row, this far out from the road's edge."""
        return self.ribbon.place(self.rows, self._left_m(out_m), lift_m)

    def band(self, from_m: ArrayLike, to_m: ArrayLike, kept: Mask, lift_m: float = 0.0) -> Mesh:
        """A strip in the plane of the road, between two distances from its edge."""
        ends_m = (from_m, to_m)[:: self.side]
        normals = [self.ribbon.normal(self.rows, self._left_m(out_m)) for out_m in ends_m]
        right, left = (self.place(out_m, lift_m) for out_m in ends_m)
        return strip(right, left, kept, np.stack(normals, axis=1))

    def kerb(self, kept: Mask) -> Iterator[Mesh]:
        """A kerb's odd blocks and its even blocks.

        It is a low ridge that tapers off at each end.
        """
        size = self.ribbon.size
        width_m = np.minimum(KERB_WIDTH_M * size, self.verge_m)
        height_m = KERB_HEIGHT_M / KERB_WIDTH_M * width_m * ~run_ends(kept, self.ribbon.closed)
        lines = (
            self.place(0.0),
            self.place(width_m / 2, height_m),
            self.place(width_m, height_m / 4),
        )
        blocks = _blocks(self.ribbon.along_m[self.rows], 1.2 * size)
        for parity in (0, 1):
            yield self._through(lines, kept & (blocks % 2 == parity))

    def wall(self, kept: Mask, height_m: float) -> Mesh:
        """A wall at the outer side of the verge, perpendicular to the road."""
        size = self.ribbon.size
        up = self.ribbon.normal(self.rows, self._left_m(self.verge_m))
        inner, outer = self.place(self.verge_m), self.place(self.verge_m + WALL_THICKNESS_M * size)
        foot, top = -WALL_FOOT_M * size * up, height_m * up
        lines = inner + foot, inner + top, outer + top, outer + foot
        ends = end_faces(np.stack(lines, axis=1)[:, :: -self.side], kept, self.ribbon.closed)
        return joined([self._through(lines, kept), ends])

    def embankment_foot(self, room_m: Points, height_at: Callable[[Points], Points]) -> Points:
        """Where a slope from the verge ends, slightly below the land."""
        top, size = self.place(self.verge_m), self.ribbon.size
        out = self.side * self.ribbon.left[self.rows] * (1, 1, 0)
        out /= np.linalg.norm(out, axis=1, keepdims=True)
        foot, most_m = top, np.clip(room_m - self.verge_m, 0.0, EMBANKMENT_M * size)
        for _ in range(4):
            drop_m = np.maximum(top[:, 2] - height_at(foot), 0.0) + 0.3 * size
            reach_m = np.minimum(drop_m / EMBANKMENT_SLOPE, most_m)
            foot = top + out * reach_m[:, None]
        return foot - points(0, 0, np.maximum(top[:, 2] - height_at(foot), 0.0) + 0.3 * size)

    def embankment(self, foot: Points, kept: Mask) -> Mesh:
        return self._through((self.place(self.verge_m), foot), kept)

    def _through(self, lines: tuple[Points, ...], kept: Mask) -> Mesh:
        """A surface through lines that are ordered from the road outward."""
        pairs = (lines[start : start + 2][:: self.side] for start in range(len(lines) - 1))
        return joined([strip(right, left, kept) for right, left in pairs])

    def _left_m(self, out_m: ArrayLike) -> Points:
        left_m: Points = self.side * (self.ribbon.half_m[self.rows] + np.asarray(out_m))
        return left_m


def end_faces(outlines: Points, kept: Mask, closed: bool) -> Mesh:
    """Caps for both ends of each run. `outlines` is (rows, 4, 3), and faces back along the road."""
    starts = np.append(kept, closed and kept[0])
    quads = np.where(starts[:, None, None], outlines, outlines[:, ::-1])
    quads = quads[: len(quads) - closed][run_ends(kept, closed)[: len(quads) - closed]]
    return faceted(quads[:, (0, 1, 2, 0, 2, 3)].reshape(-1, 3, 3))


def _blocks(along_m: Points, least_m: float) -> Indices:
    """Groups the quads into numbered blocks that are each at least `least_m` long."""
    numbers, number, start_m = [], 0, 0.0
    for row_m in along_m[:-1].tolist():
        if row_m - start_m >= least_m:
            number, start_m = number + 1, row_m
        numbers.append(number)
    return np.array(numbers, np.intp)
