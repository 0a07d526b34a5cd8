"""Vectors and rotations."""

import math
from collections.abc import Sequence
from typing import Any

from carsim.compiler import kernel
from carsim.records import Quaternion

Vector = tuple[float, float, float]
"""A tuple, which stays in registers."""
Axes = tuple[Vector, Vector, Vector]
"""A body's forward, left and up axes, in world space."""

ZERO = (0.0, 0.0, 0.0)
FORWARD = (1.0, 0.0, 0.0)
UP = (0.0, 0.0, 1.0)
DOWN = (0.0, 0.0, -1.0)


@kernel
def load(field: Any) -> Vector:
    return (field[0], field[1], field[2])


@kernel
def store(field: Any, a: Vector) -> None:
    field[0], field[1], field[2] = a


@kernel
def add(a: Vector, b: Vector) -> Vector:
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


@kernel
def sub(a: Vector, b: Vector) -> Vector:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


@kernel
def scale(a: Vector, factor: float) -> Vector:
    return (a[0] * factor, a[1] * factor, a[2] * factor)


@kernel
def along(a: Vector, direction: Vector, amount: float) -> Vector:
    """a + direction · amount."""
    x, y, z = direction
    return (a[0] + x * amount, a[1] + y * amount, a[2] + z * amount)


@kernel
def times(a: Vector, b: Vector) -> Vector:
    """The component-wise product."""
    return (a[0] * b[0], a[1] * b[1], a[2] * b[2])


@kernel
def lowest(a: Vector, b: Vector) -> Vector:
    return (min(a[0], b[0]), min(a[1], b[1]), min(a[2], b[2]))


@kernel
def highest(a: Vector, b: Vector) -> Vector:
    return (max(a[0], b[0]), max(a[1], b[1]), max(a[2], b[2]))


@kernel
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def cross(a: Vector, b: Vector) -> Vector:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


@kernel
def length(a: Vector) -> float:
    return math.sqrt(dot(a, a))


@kernel
def unit(a: Vector) -> Vector:
    """The normalised vector. Zero stays zero."""
    return scale(a, 1.0 / max(length(a), 1e-30))


@kernel
def flatten(a: Vector, normal: Vector) -> Vector:
    """Projects `a` onto the plane with this unit normal."""
    return along(a, normal, -dot(a, normal))


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@kernel
def ramp(value: float, zero_at: float, one_at: float) -> float:
    """0 at `zero_at` and 1 at `one_at`, linear between them and clamped beyond."""
    return clamp((value - zero_at) / (one_at - zero_at), 0.0, 1.0)


@kernel
def axes_of(quaternion: Quaternion | Sequence[float]) -> Axes:
    x, y, z, w = quaternion[0], quaternion[1], quaternion[2], quaternion[3]
    return (
        (1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + z * w), 2.0 * (x * z - y * w)),
        (2.0 * (x * y - z * w), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + x * w)),
        (2.0 * (x * z + y * w), 2.0 * (y * z - x * w), 1.0 - 2.0 * (x * x + y * y)),
    )


@kernel
def to_local(axes: Axes, a: Vector) -> Vector:
    return (dot(axes[0], a), dot(axes[1], a), dot(axes[2], a))


@kernel
def to_world(axes: Axes, a: Vector) -> Vector:
    return along(along(scale(axes[0], a[0]), axes[1], a[1]), axes[2], a[2])


@kernel
def turn(quaternion: Quaternion, angle: Vector) -> None:
    """Rotates a quaternion in place by a small angle about the world's axes."""
    half, axis, w = scale(angle, 0.5), (quaternion[0], quaternion[1], quaternion[2]), quaternion[3]
    turned, w = add(along(axis, half, w), cross(half, axis)), w - dot(half, axis)
    size = math.sqrt(dot(turned, turned) + w * w)
    turned = scale(turned, 1.0 / size)
    quaternion[0], quaternion[1], quaternion[2] = turned
    quaternion[3] = w / size
