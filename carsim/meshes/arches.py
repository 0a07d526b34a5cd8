"""Chooses where to put wheels on a body that has none. Its length is along x, and z is up."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from carsim.meshes.islands import bounds_of
from carsim.meshes.parts import Floats, MeshPart

_SLICES = 120


@dataclass(frozen=True)
class WheelPlaces:
    front_x: float
    rear_x: float
    hub_z: float
    radius: float
    in_arches: bool


def wheel_places(body: Sequence[MeshPart]) -> WheelPlaces:
    """In the body's wheel arches, or else where an ordinary car has its wheels."""
    low, high = bounds_of(body)
    length, _, height = high - low
    xs = np.linspace(low[0], high[0], _SLICES + 2)[1:-1]
    edge = _lower_edge(body, xs, low, high)
    sill = float(np.quantile(edge[np.isfinite(edge)], 0.2)) if np.isfinite(edge).any() else low[2]
    raised = np.flatnonzero(np.diff(edge > sill + 0.025 * length, prepend=False, append=False))
    arches = [
        (
            xs[start:end].mean(),
            (end - start) * (xs[1] - xs[0]) / 2,
            np.quantile(edge[start:end].clip(max=high[2]), 0.8),
        )
        for start, end in raised.reshape(-1, 2)
        if start > 0 and end < _SLICES and 0.07 < (end - start) / _SLICES < 0.35
    ]
    if len(arches) > 1 and arches[-1][0] - arches[0][0] > 0.4 * length:
        (rear_x, *rear), (front_x, *front) = arches[0], arches[-1]
        half_width, top = np.minimum(front, rear)
        radius = float(0.9 * half_width)
        # A quarter of the wheel or more is below the body, and a quarter or more within it.
        hub_z = np.clip(top - half_width, low[2] - radius / 2, low[2] + radius / 2)
        return WheelPlaces(float(front_x), float(rear_x), float(hub_z), radius, in_arches=True)
    middle, radius = (low[0] + high[0]) / 2, min(0.085 * length, max(0.05 * length, 0.5 * height))
    front_x, rear_x = middle + 0.31 * length, middle - 0.31 * length
    return WheelPlaces(front_x, rear_x, low[2] + radius / 4, radius, in_arches=False)


def _lower_edge(body: Sequence[MeshPart], xs: Floats, low: Floats, high: Floats) -> Floats:
    """The height of the sides' lowest edge at each x, or infinity where they have none."""
    triangles = np.concatenate([part.triangles for part in body])
    starts, ends = triangles.reshape(-1, 3), np.roll(triangles, 1, axis=1).reshape(-1, 3)
    middle, half_width = (low[1] + high[1]) / 2, (high[1] - low[1]) / 2
    outer = np.minimum(abs(starts[:, 1] - middle), abs(ends[:, 1] - middle)) > 0.75 * half_width
    (x0, _, z0), (x1, _, z1) = starts[outer].T, ends[outer].T
    edge = np.full(len(xs), np.inf)
    for number, x in enumerate(xs):
        if len(cut := np.flatnonzero((x0 < x) != (x1 < x))):
            along = (x - x0[cut]) / (x1[cut] - x0[cut])
            edge[number] = (z0[cut] + along * (z1[cut] - z0[cut])).min()
    return edge
