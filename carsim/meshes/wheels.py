"""Finds the road wheels in a car's model, whose length is along x and whose up is z.

A wheel is round as seen from the side, reaches the ground, and has a match on the other side. A
wheel-like name only relaxes the test for roundness. So a steering wheel or a spare is never chosen.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from carsim.meshes.islands import Islands, grouped_bounds
from carsim.meshes.names import names_wheel, stays_on_body
from carsim.meshes.parts import Floats, Indices, MeshPart

MAX_CANDIDATES = 200
"""The most candidates of each kind. The largest come first."""

_SIDE_VIEW = [0, 2]


@dataclass(frozen=True, eq=False)
class FoundWheel:
    hub: Floats
    radius: float
    width: float
    islands: Indices
    named: bool
    shares_island: bool = False
    """Whether it is joined by its axle to the wheel on the other side."""


Axle = tuple[FoundWheel, FoundWheel]
"""The wheel towards +y, then the other."""


def find_axles(parts: Sequence[MeshPart], islands: Islands) -> list[Axle]:
    """From +x to -x. Empty unless there are two or more."""
    low, high = islands.vertices.min(axis=0), islands.vertices.max(axis=0)
    middle = (low[1] + high[1]) / 2
    wheels: list[FoundWheel] = []
    for found in sorted(_candidates(parts, islands, low, high), key=lambda each: -each.radius):
        for number, wheel in enumerate(wheels):
            same_side = (wheel.hub[1] > middle) == (found.hub[1] > middle)
            if same_side and abs(wheel.hub[0] - found.hub[0]) < wheel.radius:
                if _in_line(wheel, found):  # twin tyres, or the same tyre found twice
                    wheels[number] = _joined(wheel, found)
                break
        else:
            wheels.append(found)
    axles = [
        (left, right)
        for left in wheels
        for right in wheels
        if left.hub[1] > middle > right.hub[1] and _in_line(left, right)
    ]
    largest = max((left.radius for left, _ in axles), default=0)
    axles = [axle for axle in axles if axle[0].radius > 0.3 * largest]
    axles.sort(key=lambda axle: -axle[0].hub[0])
    apart = all(a[0].hub[0] - b[0].hub[0] > a[0].radius for a, b in pairwise(axles))
    return axles if len(axles) > 1 and apart else []


def rolling_faces(
    wheel: FoundWheel, parts: Sequence[MeshPart], islands: Islands
) -> NDArray[np.bool_]:
    """The faces that turn with a wheel: its own, and its rim, bolts, hub cap and brake disc."""
    offsets = islands.vertices - wheel.hub
    within = np.hypot(offsets[:, 0], offsets[:, 2]) < 1.15 * wheel.radius
    within &= np.abs(offsets[:, 1]) < wheel.width / 2 + 0.5 * wheel.radius
    count = len(islands.node)
    inside = np.bincount(islands.of_vertex[~within], minlength=count) == 0
    low, high = islands.bounds
    chosen = inside & (
        _centred(islands.bounds, wheel) | np.isin(islands.node, islands.node[wheel.islands])
    )
    # Spokes and bolts are each off centre, but centred as a group. A brake caliper is not.
    if len(rest := np.flatnonzero(inside & ~chosen)):
        _, groups = np.unique(islands.node[rest], return_inverse=True)
        chosen[rest] = _centred(grouped_bounds(low[rest], high[rest], groups), wheel)[groups]
    chosen[wheel.islands] = True
    chosen[_fixed_islands(parts, islands)] = False
    vertices = chosen[islands.of_vertex]
    if wheel.shares_island:
        vertices &= within
    return np.asarray(vertices[islands.faces].all(axis=1))


def _candidates(
    parts: Sequence[MeshPart], islands: Islands, low: Floats, high: Floats
) -> Iterator[FoundWheel]:
    def plausible(bounds: Floats, oval: float) -> Indices:
        length, _, height = (bounds[1] - bounds[0]).T
        fits = (np.abs(length - height) < oval * height) & (height > 0.03 * (high[0] - low[0]))
        fits &= bounds[0, :, 2] < low[2] + 0.3 * height
        fits &= length < 0.6 * (high[0] - low[0])
        return np.flatnonzero(fits)[np.argsort(-height[fits], kind="stable")][:MAX_CANDIDATES]

    fixed, middle = _fixed_islands(parts, islands), (low[1] + high[1]) / 2
    groups = [(np.array([number]), False) for number in plausible(islands.bounds, 0.2)]
    objects = plausible(grouped_bounds(islands.bounds[0], islands.bounds[1], islands.node), 0.2)
    groups += [(np.flatnonzero(islands.node == number), False) for number in objects]
    groups += [(islands.in_parts(members), True) for members in _named_wheels(parts)]
    for members, named in groups:
        if len(members := np.setdiff1d(members, fixed)):
            points = islands.points(members)
            bounds = np.stack([points.min(axis=0), points.max(axis=0)])
            if len(plausible(bounds[:, None], 0.35)):
                yield from _round_wheels(points, bounds, members, middle, named=named)


def _round_wheels(
    points: Floats, bounds: Floats, members: Indices, middle: float, *, named: bool
) -> Iterator[FoundWheel]:
    """One wheel, both of an axle, or none."""
    hub, size = bounds.mean(axis=0), bounds[1] - bounds[0]
    radius = float(size[2] / 2)
    reach = np.linalg.norm(((points - hub) / (size / 2 + 1e-300))[:, _SIDE_VIEW], axis=1)
    if reach.max() > 1.2 and not named:  # A hexagon gives 1.12, and a square 1.41.
        return
    if not bounds[0, 1] < middle < bounds[1, 1]:
        if size[1] < 4 * radius:
            yield FoundWheel(hub, radius, float(size[1]), members, named)
        return
    for side in (1, -1):
        tread = points[(reach > 0.75) & (side * (points[:, 1] - middle) > 0), 1]
        if len(tread) and 0.05 * radius < np.ptp(tread) < 4 * radius:
            centre = np.array([hub[0], (tread.min() + tread.max()) / 2, hub[2]])
            yield FoundWheel(centre, radius, float(np.ptp(tread)), members, named, True)


def _named_wheels(parts: Sequence[MeshPart]) -> list[list[int]]:
    """The parts in each node that is called a wheel."""
    members = defaultdict(list)
    for number, part in enumerate(parts):
        for node, name in zip(part.nodes[-4:], part.names[-4:], strict=True):
            if names_wheel(name):
                members[node].append(number)
    return list(members.values())[:MAX_CANDIDATES]


def _fixed_islands(parts: Sequence[MeshPart], islands: Islands) -> Indices:
    fixed = [n for n, part in enumerate(parts) if part.names and stays_on_body(part.names[-1])]
    return islands.in_parts(fixed)


def _centred(bounds: Floats, wheel: FoundWheel) -> NDArray[np.bool_]:
    away = (bounds.mean(axis=0) - wheel.hub)[:, _SIDE_VIEW]
    return np.asarray(np.linalg.norm(away, axis=1) < 0.15 * wheel.radius)


def _in_line(one: FoundWheel, other: FoundWheel) -> bool:
    away = np.linalg.norm((one.hub - other.hub)[_SIDE_VIEW])
    return bool(away < 0.3 * one.radius and abs(one.radius - other.radius) < 0.15 * one.radius)


def _joined(one: FoundWheel, other: FoundWheel) -> FoundWheel:
    if one.shares_island != other.shares_island:  # trust the wheel that is an island of its own
        alone = other if one.shares_island else one
        return replace(alone, named=one.named or other.named)
    edges = [wheel.hub[1] + side * wheel.width / 2 for wheel in (one, other) for side in (-1, 1)]
    return replace(
        one,
        hub=np.array([one.hub[0], (min(edges) + max(edges)) / 2, one.hub[2]]),
        width=float(np.ptp(edges)),
        islands=np.union1d(one.islands, other.islands),
        named=one.named or other.named,
    )
