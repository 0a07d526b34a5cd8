"""Ray casts with which a camera probes the space around a car."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from carsim.render.space import Vector, length, unit

CLEARANCE_M = 0.45
"""Larger than the distance to the near plane's corners, at usual fields of view."""
FLANK_M = 0.75
"""The distance from the car's centre to a point on each side, for seeing it past a pole."""
CENTRE = np.zeros(3)
_SLIDES = 3
"""The most surfaces to slide along: two walls and a ceiling."""
_AXES = np.vstack([np.eye(3), -np.eye(3)])
_WHISKER = math.sqrt(3) * CLEARANCE_M
"""Any plane within the clearance crosses one of the three axes within this distance."""


class Obstacle(Protocol):
    @property
    def distance_m(self) -> float: ...
    @property
    def normal(self) -> Any: ...


Ray = Callable[[Any, Any, float], Obstacle | None]
"""`Simulation.ray`: origin, direction and length in metres."""


@dataclass(frozen=True, eq=False)
class Surroundings:
    """Points are relative to the car's centre, and in units of `scale` metres."""

    ray: Ray
    centre: Vector
    scale: float

    def room(self, start: Vector, direction: Vector, most: float) -> float:
        """How far it is to the next surface, or `most`."""
        hit = self._cast(start, direction, most)
        return most if hit is None else hit[0]

    def fits(self, eye: Vector, up: Vector) -> bool:
        """Whether an eye is in sight of the car, and clear of what lies below and beyond it."""
        below = eye - CLEARANCE_M * up
        if self._cast(CENTRE, unit(below), length(below)):
            return False
        reach, direction = length(eye), unit(eye)
        hit = self._cast(CENTRE, direction, reach + 20 * CLEARANCE_M)
        return hit is None or (reach - hit[0]) * float(direction @ hit[1]) >= CLEARANCE_M

    def hiding(self, eye: Vector, side: Vector) -> tuple[float, Vector] | None:
        """What hides the car from an eye. A pole that leaves both flanks in sight doesn't."""
        hit = self._cast(CENTRE, unit(eye), length(eye))
        if hit is None or all(self._sees(way * FLANK_M * side, eye) for way in (-1, 1)):
            return None
        return hit

    def slid(self, eye: Vector, side: Vector) -> Vector:
        """The eye after sliding along any surface that hides the car or is too near.

        Sliding keeps its height at a wall, and its distance under a ceiling.
        """
        for _ in range(_SLIDES):
            if (hit := self.hiding(eye, side)) is None:
                return self._cleared(eye)
            distance, normal = hit
            gap = -distance * float(unit(eye) @ normal)
            eye = eye + normal * (min(CLEARANCE_M, gap / 2) - gap - float(eye @ normal))
        free = self.room(CENTRE, unit(eye), length(eye) + CLEARANCE_M)
        return self._cleared(unit(eye) * max(free - CLEARANCE_M, free / 2, 0.01))

    def _cleared(self, eye: Vector) -> Vector:
        origin, most_m = (self.centre + eye * self.scale).tolist(), _WHISKER * self.scale
        if not any(self.ray(origin, axis, most_m) for axis in _AXES.tolist()):
            return eye  # the usual case, and the fastest test
        for axis in _AXES:
            if hit := self._cast(eye, axis, _WHISKER):
                distance, normal = hit
                lack = CLEARANCE_M + distance * float(axis @ normal)
                if lack > 0:
                    eye = eye + normal * (self.room(eye, normal, 2 * lack) / 2)
        return eye

    def _sees(self, point: Vector, eye: Vector) -> bool:
        return not (
            self._cast(CENTRE, unit(point), length(point))
            or self._cast(point, unit(eye - point), length(eye - point))
        )

    def _cast(self, start: Vector, direction: Vector, most: float) -> tuple[float, Vector] | None:
        """The distance, and the normal on the side that the ray comes from."""
        origin = self.centre if start is CENTRE else self.centre + start * self.scale
        hit = self.ray(origin.tolist(), direction.tolist(), most * self.scale)
        if hit is None:
            return None
        normal = np.array(hit.normal, float)
        return hit.distance_m / self.scale, -normal if normal @ direction > 0 else normal
