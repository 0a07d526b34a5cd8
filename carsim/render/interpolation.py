"""The cars between two ticks, so that motion is smooth at any frame rate."""

import math

import numpy as np
from numpy.typing import NDArray

from carsim.car.size import STANDARD
from carsim.units import TICK_S

Cars = NDArray[np.void]
"""An array of `carsim.sim.state.CAR`."""


def between(before: Cars, after: Cars, share: float) -> Cars:
    """A copy of `after`, with all that is seen to move only `share` of the way from `before`."""
    # Copying as bytes is many times faster than copying field by field.
    cars = np.frombuffer(bytearray(after.tobytes()), after.dtype)
    if len(before) != len(after):
        return cars
    back = np.where(before["placements"] == after["placements"], 1.0 - share, 0.0)
    for name in ("speed_mps", "rpm"):
        cars[name] += back * (before[name] - after[name])
    back = back[:, None]
    for name in ("position", "velocity"):
        cars[name] += back * (before[name] - after[name])

    start, end = before["orientation"], after["orientation"]
    same_side = np.where((start * end).sum(axis=1, keepdims=True) < 0, -start, start)
    blend = end + back * (same_side - end)
    cars["orientation"] = blend / np.linalg.norm(blend, axis=1, keepdims=True)

    wheels, earlier = cars["wheels"], before["wheels"]
    for name in ("compression_m", "steer_deg"):
        wheels[name] += back * (earlier[name] - wheels[name])
    stayed = back * (earlier["contact"] == wheels["contact"])
    wheels["point"] += stayed[..., None] * (earlier["point"] - wheels["point"])
    # A fast wheel makes over half a turn in a tick, so its speed decides which way it went.
    expected = wheels["rim_mps"] * (TICK_S / STANDARD.wheel_radius_m)
    surplus = (wheels["turn_rad"] - earlier["turn_rad"] - expected + math.pi) % math.tau - math.pi
    wheels["turn_rad"] = (wheels["turn_rad"] - back * (expected + surplus)) % math.tau
    return cars
