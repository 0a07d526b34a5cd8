"""Visual guides for the driver: chevron boards in tight bends, lane lines and sector gates."""

from collections.abc import Iterator, Sequence

import numpy as np

from carsim.world.built import Section
from carsim.world.meshes import Points, faceted, joined, moved, points
from carsim.world.shapes import box
from carsim.world.track.curves import Indices, Mask
from carsim.world.track.edges import WALL_THICKNESS_M, Edge
from carsim.world.track.markings import STEEL, WHITE, YELLOW, halved, painted, scenery
from carsim.world.track.ribbon import Ribbon
from carsim.world.track.timing import gates_of

BOARD_RED = (0.85, 0.12, 0.1)
TIGHT_M = 45.0
"""A bend of a smaller radius has boards on its outside."""
BOARD_STEP_M = 9.0
LANES_FROM_M = 15.0
"""A road this wide has two dashed lines, since its edges are too far away to show the speed."""
DASH_M, DASH_STEP_M, DASH_PARTS = 3.0, 12.0, 3
MOST = 2000
"""The most boards, or dashes in one line. On a very long track they are further apart."""

_BOARD = np.array([[(-0.6, 1.3), (0.6, 1.3), (0.6, 2.3), (-0.6, 2.3)]])
_POST = np.array([[(-0.05, -1.0), (0.05, -1.0), (0.05, 1.3), (-0.05, 1.3)]])
_ARROW = np.array(
    [
        [(0.05, 1.8), (0.4, 1.8), (0.0, 2.2), (-0.35, 2.2)],
        [(-0.35, 1.4), (0.0, 1.4), (0.4, 1.8), (0.05, 1.8)],
    ]
)
"""Quads of (toward the inside of the bend, up), in metres."""


def guides(edges: Sequence[Edge], lined: Mask, verge_m: float) -> Iterator[Section]:
    """`lined` says for each sample whether lines can be painted on its surface."""
    ribbon = edges[0].ribbon
    for edge in edges:
        yield from _boards(edge, verge_m)
    yield from _lanes(ribbon, lined & ~ribbon.gap)
    for sample in gates_of(ribbon)[1 : None if ribbon.closed else -1].tolist():
        if not ribbon.gap[sample]:
            yield from _sector_gate(edges, sample, bool(lined[sample]))


def _boards(edge: Edge, verge_m: float) -> Iterator[Section]:
    """The chevron boards. There are none where another part of the road has narrowed the verge."""
    ribbon, size = edge.ribbon, edge.ribbon.size
    samples = _every(ribbon, BOARD_STEP_M * size)
    roomy = np.interp(samples, edge.rows, edge.verge_m) >= 0.99 * verge_m
    tight = -edge.side * ribbon.curvature[samples] > 1 / (TIGHT_M * size)
    samples = samples[roomy & tight & ~ribbon.gap[samples]]
    feet = _beside(edge, samples)
    ahead, inward = ribbon.ahead[samples] * (1, 1, 0), -edge.side * ribbon.left[samples] * (1, 1, 0)
    # A board faces half way between the road beside it and the approaching driver.
    across, front = (
        way / np.linalg.norm(way, axis=1, keepdims=True) for way in (inward + ahead, inward - ahead)
    )
    for quads, out_m, color in ((_POST, 0, STEEL), (_BOARD, 0, BOARD_RED), (_ARROW, 0.03, WHITE)):
        offsets = quads[..., :1] * across[:, None, None] + points(0, 0, quads[..., 1])
        corners = (feet + size * out_m * front)[:, None, None] + size * offsets
        yield scenery(faceted(halved(corners.reshape(-1, 4, 3))), color)


def _lanes(ribbon: Ribbon, lined: Mask) -> Iterator[Section]:
    starts = _every(ribbon, DASH_STEP_M)
    ends = ribbon.sample_at(ribbon.along_m[starts] + DASH_M)
    starts = starts[lined[starts] & lined[ends] & (2 * ribbon.half_m[starts] >= LANES_FROM_M)]
    part = np.array([(0, -0.09), (1, -0.09), (1, 0.09), (0, 0.09)])
    dash = (part + np.arange(DASH_PARTS)[:, None, None] * (1, 0)) * (DASH_M / DASH_PARTS, 1)
    for share in (-1 / 3, 1 / 3):
        places = np.column_stack([ribbon.along_m[starts], share * ribbon.half_m[starts]])
        yield scenery(painted(ribbon, (places[:, None, None] + dash).reshape(-1, 4, 2)), WHITE)


def _sector_gate(edges: Sequence[Edge], sample: int, lined: bool) -> Iterator[Section]:
    """A post on each side, and a line between them."""
    ribbon, size = edges[0].ribbon, edges[0].ribbon.size
    feet = [_beside(edge, np.array([sample]))[0] for edge in edges]
    for width_m, height_m, middle_m, color in ((0.2, 4, 1, STEEL), (0.7, 1.2, 3.4, YELLOW)):
        shape = box(width_m * size, width_m * size, height_m * size)
        posts = [moved(shape, foot + points(0, 0, middle_m * size)) for foot in feet]
        yield scenery(joined(posts), color)
    if lined:
        left_m = np.linspace(-1, 1, 13) * ribbon.half_m[sample]
        along_m = ribbon.along_m[sample] + size * np.array([-0.25, 0.25, 0.25, -0.25])
        sides_m = left_m[np.arange(12)[:, None] + (0, 0, 1, 1)]
        yield scenery(painted(ribbon, points(along_m, sides_m, 0)[..., :2]), YELLOW)


def _every(ribbon: Ribbon, step_m: float) -> Indices:
    step_m = max(step_m, ribbon.length_m / MOST)
    return ribbon.sample_at(np.arange(step_m / 2, ribbon.length_m - step_m / 2, step_m))


def _beside(edge: Edge, samples: Indices) -> Points:
    """At the far side of the verge, where a wall may stand."""
    ribbon = edge.ribbon
    out_m = np.interp(samples, edge.rows, edge.verge_m) + WALL_THICKNESS_M * ribbon.size / 2
    return ribbon.place(samples, edge.side * (ribbon.half_m[samples] + out_m))
