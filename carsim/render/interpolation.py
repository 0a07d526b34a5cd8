"""The cars and props between two ticks, so that motion is smooth at any frame rate."""

import math

import numpy as np
from numpy.typing import NDArray

from carsim.car.tune import Tune
from carsim.render.car_fit import fits_of
from carsim.sim.tunes import TuneSet
from carsim.units import TICK_S

Cars = NDArray[np.void]
"""An array of `carsim.sim.state.CAR`."""
Props = NDArray[np.void]
"""An array of `carsim.sim.prop_state.PROP`."""


def between(before: Cars, after: Cars, share: float, tune: Tune | TuneSet) -> Cars:
    """A copy of `after`, with everything visible interpolated `share` of the way from `before`."""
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
    expected = wheels["rim_mps"] * TICK_S / [fit.radii for fit in fits_of(tune, len(cars))]
    surplus = (wheels["turn_rad"] - earlier["turn_rad"] - expected + math.pi) % math.tau - math.pi
    wheels["turn_rad"] = (wheels["turn_rad"] - back * (expected + surplus)) % math.tau
    return cars


def props_between(props: Props, before: Cars, after: Cars, share: float) -> Props:
    """The props of the tick `after`, moved back to the moment that `between` shows.

    A tick moves a body by its new velocity and spin, so those give its earlier pose.
    """
    moving = np.flatnonzero(props["moving"])
    if not len(moving) or before["tick"][0] == after["tick"][0]:
        return props
    props, back_s = np.frombuffer(bytearray(props.tobytes()), props.dtype), (share - 1.0) * TICK_S
    props["position"][moving] += back_s * props["velocity"][moving]
    half_turn = 0.5 * back_s * props["spin"][moving]
    angle = np.linalg.norm(half_turn, axis=1, keepdims=True)
    axis, real = half_turn * np.sinc(angle / math.pi), np.cos(angle)
    vector, scalar = np.split(props["orientation"][moving], [3], axis=1)
    props["orientation"][moving] = np.hstack(
        [
            real * vector + scalar * axis + np.cross(axis, vector),
            real * scalar - (axis * vector).sum(axis=1, keepdims=True),
        ]
    )
    return props
