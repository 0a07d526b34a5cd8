"""Roughness: a seeded field of heights, with the spectrum of an ISO 8608 road class.

The field is three-dimensional, so it works on walls and loops as on level ground. It is a sum of
octaves of value noise. Long octaves are almost the same under both sides of a car, and short ones
differ.
"""

import math

import numpy as np

from carsim.compiler import kernel
from carsim.vector import ZERO, Vector, along, axes_of, ramp, to_local, to_world
from carsim.world.surfaces import ROUGHNESS_CLASSES

LONGEST_CELL_M = 25.6
OCTAVES = 8
TIRE_M = 0.1
"""A tire smooths over anything shorter."""

# Amplitude in proportion to √cell gives the slope of -2. This factor puts it on class A, whose
# Gd is 16e-6 m³ at 0.1 cycles/m. Each further class has four times as much.
_GAIN = 0.00188
# The lattice is tilted, so that no straight track runs along one of its planes.
_TILT = axes_of(tuple(part / math.hypot(29, 31, 27, 86) for part in (29, 31, 27, 86)))
_X, _Y, _Z = (
    np.uint64(0x9E3779B97F4A7C15),
    np.uint64(0xC2B2AE3D27D4EB4F),
    np.uint64(0x165667B19E3779F9),
)
_MIX, _HALF = np.uint64(0xD6E8FEB86659FD93), np.uint64(32)


def class_scale(name: str | None) -> float:
    """A class's heights as a multiple of class A's. None is smooth."""
    return 0.0 if name is None else 2.0 ** ROUGHNESS_CLASSES.index(name)


@kernel
def bump(point: Vector, seed: int, stride_m: float) -> tuple[float, Vector]:
    """Class A's height and gradient, without what would alias when sampled every `stride_m`."""
    tilted, shortest_m = to_local(_TILT, point), max(stride_m, TIRE_M)
    height, gradient, cell_m = 0.0, ZERO, LONGEST_CELL_M
    for octave in range(OCTAVES):
        amplitude = _GAIN * math.sqrt(cell_m) * ramp(cell_m, shortest_m, 2.0 * shortest_m)
        if amplitude == 0.0:
            break
        place = along((0.37 * octave, 0.61 * octave, 0.83 * octave), tilted, 1.0 / cell_m)
        value, slope = _noise(place, np.uint64(seed * OCTAVES + octave) * _MIX)
        height += amplitude * value
        gradient = along(gradient, slope, amplitude / cell_m)
        cell_m *= 0.5
    return height, to_world(_TILT, gradient)


@kernel
def _noise(place: Vector, salt: np.uint64) -> tuple[float, Vector]:
    i, j, k = math.floor(place[0]), math.floor(place[1]), math.floor(place[2])
    (u, du), (v, dv), (w, dw) = _ease(place[0] - i), _ease(place[1] - j), _ease(place[2] - k)
    corner = np.uint64(i) * _X + np.uint64(j) * _Y + np.uint64(k) * _Z + salt
    low, low_x, low_y = _square(corner, u, v)
    high, high_x, high_y = _square(corner + _Z, u, v)
    slope = (du * _mix(low_x, high_x, w), dv * _mix(low_y, high_y, w), dw * (high - low))
    return _mix(low, high, w), slope


@kernel
def _square(corner: np.uint64, u: float, v: float) -> tuple[float, float, float]:
    """The blend of four corners, and its derivatives by u and v."""
    a, b = _random(corner), _random(corner + _X)
    c, d = _random(corner + _Y), _random(corner + _X + _Y)
    near, far = _mix(a, b, u), _mix(c, d, u)
    return _mix(near, far, v), _mix(b - a, d - c, v), far - near


@kernel
def _random(key: np.uint64) -> float:
    """-1..1."""
    key = (key ^ (key >> _HALF)) * _MIX
    key = (key ^ (key >> _HALF)) * _MIX
    return float(np.int64(key >> _HALF)) / 2.0**31 - 1.0


@kernel
def _ease(share: float) -> tuple[float, float]:
    return share * share * (3.0 - 2.0 * share), 6.0 * share * (1.0 - share)


@kernel
def _mix(a: float, b: float, share: float) -> float:
    return a + (b - a) * share
