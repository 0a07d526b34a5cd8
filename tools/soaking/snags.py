"""Finds snags: speed that is lost in one tick, with nothing ahead to account for it."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from carsim import Simulation
from carsim.compiler import Record, Records
from carsim.sim.overlap import check_box, count_exits
from carsim.units import TICK_S
from carsim.vector import Vector, axes_of

SNAG_MPS = 2.0
"""A snag loses this much more speed than the tires and the faces ahead can explain."""
FRICTION = 0.6
"""A hit also takes up to this share of its own speed from the motion along the face."""
NEAR_SHARE = 0.4
"""Faces within this share of the car's height of the hull's box count. That includes the wheels."""

_ASIDE = (0.61, 0.37, 0.7)
_PROBES = np.array([(1 / 3, 1 / 3, 1 / 3), *(0.02 + 0.94 * np.eye(3))])
"""Places on a triangle, as weights of its corners."""


def snags(
    sim: Simulation, track: Records, unknown: NDArray[np.bool_]
) -> Iterator[tuple[Record, float, float]]:
    """For each snag: the car after it, the speed lost, and the most that a hit there could cost."""
    losses = -np.diff(track["speed_mps"])
    for index in np.flatnonzero((losses > SNAG_MPS) & ~unknown).tolist():
        speed_mps = track["speed_mps"][index]
        # An edge between two faces at a right angle stops a car √2 times as well as either.
        into_mps = min(math.sqrt(2) * _fastest_approach_mps(sim, track[index]), speed_mps)
        left_mps = max(math.sqrt(speed_mps**2 - into_mps**2) - FRICTION * into_mps, 0.0)
        left_mps = max(left_mps - _scrubbed_mps(track[index], track[index + 1]), 0.0)
        if losses[index] > speed_mps - left_mps + SNAG_MPS:
            yield track[index + 1], losses[index], speed_mps - left_mps


def _scrubbed_mps(before: Record, after: Record) -> float:
    """The speed that the tires remove in a slide."""
    sideways_mps = np.dot(axes_of(before["orientation"].tolist())[1], before["velocity"])
    share = min(after["wheels"]["grip"].max() * TICK_S, 1.0)
    return float(share * sideways_mps**2 / before["speed_mps"])


def _fastest_approach_mps(sim: Simulation, car: Record) -> float:
    """The fastest approach to any face within this tick's reach that is not inside
    another piece.
    """
    (nodes, triangles), model = sim.ground, sim.models[0]
    hull, axes = model["hull"], axes_of(car["orientation"].tolist())
    swing_mps = float(np.linalg.norm(car["spin"]) * hull["radius_m"])
    stride = np.dot(axes, car["velocity"]) * TICK_S
    centre = car["position"] + (hull["box_centre"] + stride / 2) @ axes
    half = hull["box_half"] + np.abs(stride) / 2 + swing_mps * TICK_S
    half += NEAR_SHARE * model["dimensions"]["height_m"]
    gaps = np.maximum(nodes["low"] - centre, centre - nodes["high"]).max(axis=1)
    fastest_mps = 0.0
    for index in np.flatnonzero((nodes["skip"] == 1) & (gaps < np.linalg.norm(half))).tolist():
        face = triangles[nodes["triangle"][index]]
        normal = face["normal"] * np.sign(face["normal"] @ (car["position"] - face["a"]))
        approach_mps = swing_mps - normal @ car["velocity"]
        if normal[2] < -0.5 and approach_mps > 0.0:
            approach_mps = math.inf  # a roof that gets lower is a wedge, which can take it all
        leaf = nodes[index : index + 1]
        if approach_mps > fastest_mps and check_box(
            leaf, triangles, _xyz(centre), axes, _xyz(half)
        ):
            probes = _PROBES @ [face["a"], face["b"], face["c"]] + 2e-3 * normal
            if any(count_exits(nodes, triangles, _xyz(probe), _ASIDE) <= 0 for probe in probes):
                fastest_mps = approach_mps
    return fastest_mps


def _xyz(values: NDArray[np.float64]) -> Vector:
    x, y, z = values.tolist()
    return x, y, z
