"""Holds a camera away from the car and out of the ground."""

import math
from collections.abc import Callable
from typing import Any, Protocol

from carsim.render.space import Vector, eased

CLEARANCE_M = 0.45
"""More than reaches the near plane's corners at usual fields of view."""
LIFT_STEP_RAD = math.radians(12)
STEEPEST_RAD = math.radians(86)
RETURN_LAG_S = 0.45


class Obstacle(Protocol):
    @property
    def distance_m(self) -> float: ...
    @property
    def normal(self) -> Any: ...


Ray = Callable[[Any, Any, float], Obstacle | None]
"""`Simulation.ray`: origin, direction and length in metres."""


class Boom:
    """It rises over what is in the way. Until it has, it shortens at once; it returns slowly."""

    def __init__(self, lifting_lag_s: float) -> None:
        self._lifting_lag_s = lifting_lag_s
        self.extent = 1.0
        """The share of its full length that it has now."""
        self._lift_rad: float | None = None

    def place(
        self,
        centre: Vector,
        outward: Vector,
        up: Vector,
        elevation_rad: float,
        reach_m: float,
        elapsed_s: float,
        ray: Ray,
    ) -> tuple[Vector, Vector]:
        """The eye, and its own up. `outward` and `up` are unit vectors at a right angle."""

        def direction(angle: float) -> Vector:
            return outward * math.cos(angle) + up * math.sin(angle)

        def free(angle: float) -> float:
            return _free_m(centre, direction(angle), reach_m, ray) / reach_m

        wanted = _lowest_clear(free, elevation_rad) - elevation_rad
        lift = wanted if self._lift_rad is None else self._lift_rad
        lag_s = self._lifting_lag_s if wanted > lift else RETURN_LAG_S
        lift += (wanted - lift) * eased(elapsed_s, lag_s)
        self._lift_rad = lift
        angle = min(elevation_rad + lift, STEEPEST_RAD)
        self.extent += (1 - self.extent) * eased(elapsed_s, RETURN_LAG_S)
        self.extent = min(self.extent, free(angle))
        return centre + direction(angle) * (reach_m * self.extent), direction(angle + math.pi / 2)


def _lowest_clear(free: Callable[[float], float], angle: float) -> float:
    """The least elevation from `angle` up at which the whole boom fits; `angle` if none does."""
    if free(angle) >= 1:
        return angle
    low = angle
    while free(high := low + LIFT_STEP_RAD) < 1:
        if high + LIFT_STEP_RAD > STEEPEST_RAD:
            return angle
        low = high
    for _ in range(5):
        middle = (low + high) / 2
        low, high = (low, middle) if free(middle) >= 1 else (middle, high)
    return high


def _free_m(centre: Vector, direction: Vector, reach_m: float, ray: Ray) -> float:
    """How far the eye can go and keep its clearance, which takes more room at a shallow angle."""
    shallowest = 0.05
    hit = ray(tuple(centre.tolist()), tuple(direction.tolist()), reach_m + CLEARANCE_M / shallowest)
    if hit is None:
        return reach_m
    margin_m = CLEARANCE_M / max(abs(float(direction @ hit.normal)), shallowest)
    return min(max(hit.distance_m - margin_m, hit.distance_m / 3, 0.01), reach_m)
