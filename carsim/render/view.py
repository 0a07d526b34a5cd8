"""Where a picture is taken from."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from carsim.render.space import UP, Matrix, Vector, cross, flattened, length, unit

NEAR_M = 0.2
FAR_M = 6000.0
"""The haze is complete before this distance."""
HOLE_M = 3.6
"""The radius of the hole in cutaway.glsl."""


class Sight(NamedTuple):
    """The view data that is used for culling."""

    eye: Vector
    inward: Matrix
    """See `View.inward`."""
    middle: Vector
    radius_m: float
    """The radius of a sphere around `middle` that contains everything that may hide the car."""
    near_m: float
    size: tuple[int, int]
    to_pixels: Matrix
    """Maps a point relative to the eye to (column · depth, row · depth, depth)."""


@dataclass(frozen=True, eq=False)
class View:
    eye: Vector
    forward: Vector
    up: Vector
    """Of unit length, as `forward` is, and at a right angle to it."""
    fov_deg: float = 60.0
    """From the bottom of the picture to its top."""
    scale: float = 1.0
    """The size of the car that it shows, relative to the coupé."""

    @classmethod
    def looking(
        cls, eye: Vector, at: Vector, up: Vector = UP, fov_deg: float = 60.0, scale: float = 1.0
    ) -> "View":
        north = np.array([0.0, 1.0, 0.0])
        forward = unit(at - eye, north)
        return cls(eye, forward, unit(flattened(up, forward), north), fov_deg, scale)

    @property
    def right(self) -> Vector:
        return cross(self.forward, self.up)

    @property
    def near_m(self) -> float:
        return NEAR_M * self.scale

    def projection(self, aspect: float) -> Matrix:
        """From a point relative to the eye to clip space. The GPU never sees a world position."""
        focal = 1 / math.tan(math.radians(self.fov_deg) / 2)
        matrix = np.zeros((4, 4))
        matrix[0, :3] = self.right * (focal / aspect)
        matrix[1, :3] = self.up * focal
        matrix[2, :3] = self.forward * ((FAR_M + self.near_m) / (FAR_M - self.near_m))
        matrix[2, 3] = -2 * FAR_M * self.near_m / (FAR_M - self.near_m)
        matrix[3, :3] = self.forward
        return matrix

    def inward(self, aspect: float) -> Matrix:
        """The normals of the four planes through the eye that bound the picture."""
        matrix = self.projection(aspect)[:, :3]
        return np.vstack([matrix[3] + matrix[:2], matrix[3] - matrix[:2]])

    def sight(self, aspect: float, size: tuple[int, int], subject: Vector) -> Sight:
        """`subject` is where the car is."""
        radius_m = length(self.eye - subject) / 2 + HOLE_M * self.scale
        across, up = size[0] / 2, size[1] / 2
        stretch = np.array([(across, 0, 0, across - 0.5), (0, up, 0, up - 0.5), (0, 0, 0, 1)])
        middle, to_pixels = (self.eye + subject) / 2, stretch @ self.projection(aspect)[:, :3]
        return Sight(self.eye, self.inward(aspect), middle, radius_m, self.near_m, size, to_pixels)
