"""Single vectors and rotations, without the overhead of NumPy's general routines."""

import math

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]

UP = np.array([0.0, 0.0, 1.0])


def cross(a: Vector, b: Vector) -> Vector:
    (ax, ay, az), (bx, by, bz) = a.tolist(), b.tolist()
    return np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])


def length(vector: Vector) -> float:
    return math.hypot(*vector.tolist())


def unit(vector: Vector, otherwise: Vector = UP) -> Vector:
    """The vector's direction, or `otherwise` if it is too short to have one."""
    size = length(vector)
    return vector / size if size > 1e-9 else otherwise


def flattened(vector: Vector, normal: Vector) -> Vector:
    """The part of the vector that lies in the plane of a unit normal."""
    return vector - normal * float(vector @ normal)


def rotated(vector: Vector, axis: Vector, angle_rad: float) -> Vector:
    """The vector after a right-hand turn about a unit axis."""
    cos, sin = math.cos(angle_rad), math.sin(angle_rad)
    return vector * cos + cross(axis, vector) * sin + axis * (float(axis @ vector) * (1 - cos))


def axes(orientation: Vector) -> Matrix:
    """A quaternion (x, y, z, w) as the rows forward, left and up."""
    x, y, z, w = orientation.tolist()
    return np.array(
        [
            [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)],
            [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)],
            [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)],
        ]
    )


def eased(elapsed_s: float, lag_s: float) -> float:
    """The blend factor for exponential smoothing, which is independent of the frame rate."""
    return 1 - math.exp(-elapsed_s / lag_s) if lag_s > 0 else 1.0
