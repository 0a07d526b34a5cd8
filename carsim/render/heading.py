"""Which way is ahead and which is up, for the chase camera."""

import math

import numpy as np

from carsim.easing import smoothstep
from carsim.render.space import (
    UP,
    Vector,
    axes,
    cross,
    eased,
    flattened,
    length,
    rotated,
    unit,
)

NOSE_MPS = 4.0
"""Below about this speed the nose counts for more than the direction of travel."""
MAX_SWING_RAD_S = 3.2
TILT_LAG_S = 0.1
LEVELLING_LAG_S = 0.35
CLIMB_LAG_S = 0.35
BANK_SHARE = 0.25


class Heading:
    """Ahead is where the car goes and not where it points, so that a drift shows its angle.

    The horizon stays nearly level, through flips and across a half-pipe's walls too. Only straight
    up a slope and round a loop does `up` go with the track.
    """

    def __init__(self) -> None:
        self.up = UP
        self.ahead = np.array([1.0, 0.0, 0.0])
        self.climb_rad = 0.0
        """The part of the path's slope, against `up`, that the view follows."""
        self.flight = 0.0
        """Rises to 1 in a jump."""
        self._looping = False

    def reset(self, car: np.void) -> None:
        nose, left, _ = axes(car["orientation"])
        self.up, self.climb_rad, self.flight, self._looping = UP, 0.0, 0.0, False
        self.ahead = unit(flattened(nose, UP), cross(left, UP))
        self.ahead = unit(flattened(self._travel(car), UP), self.ahead)

    def follow(self, car: np.void, elapsed_s: float, lag_s: float) -> None:
        wheels = car["wheels"]
        normal = unit(wheels["contact"] @ wheels["normal"], np.zeros(3))
        up, tilt_lag_s = self._wanted_up(car, normal)
        self._tilt(up, eased(elapsed_s, tilt_lag_s))
        self._swing(self._travel(car), float(normal @ self.up), elapsed_s, lag_s)
        rise_mps = float(car["velocity"] @ self.up)
        slope = math.atan2(rise_mps, length(flattened(car["velocity"], self.up)) + NOSE_MPS)
        climb = slope * (0.25 if slope > 0 else 0.5)
        flight = smoothstep(float(car["air_s"]), 0.1, 0.5)
        if _is_flying(car):  # no landing is coming, and what matters lies along the path
            climb, flight = slope, 0.0
        self.flight += (flight - self.flight) * eased(elapsed_s, CLIMB_LAG_S)
        self.climb_rad += (climb - self.climb_rad) * eased(elapsed_s, CLIMB_LAG_S)

    def _travel(self, car: np.void) -> Vector:
        velocity: Vector = car["velocity"]
        if not car["grounded"]:
            return np.asarray(velocity + self.ahead * NOSE_MPS)
        nose: Vector = axes(car["orientation"])[0]
        reversing = car["gear"] < 0 and velocity @ nose < 0
        return np.asarray(nose * NOSE_MPS + (-velocity if reversing else velocity))

    def _wanted_up(self, car: np.void, normal: Vector) -> tuple[Vector, float]:
        if not car["grounded"]:
            self._looping = self._looping and car["air_s"] < 0.4
            return (self.up if self._looping else UP), LEVELLING_LAG_S
        self._looping = normal[2] < (0.9 if self._looping else -0.1)
        if self._looping:
            return normal, TILT_LAG_S
        uphill = unit(flattened(UP, normal))
        straight_up = smoothstep(
            float(car["velocity"] @ uphill) / (car["speed_mps"] + 0.5), 0.75, 0.93
        )
        steep = smoothstep(-normal[2], -0.97, -0.7)
        share = BANK_SHARE + (1 - BANK_SHARE) * straight_up * steep
        return unit(UP + share * (normal - UP)), TILT_LAG_S + 0.15 * (1 - share)

    def _tilt(self, up: Vector, share: float) -> None:
        across = cross(self.up, up)
        angle = math.atan2(length(across), float(self.up @ up)) * share
        axis = unit(across, self.ahead)
        self.up = unit(rotated(self.up, axis, angle))
        self.ahead = unit(flattened(rotated(self.ahead, axis, angle), self.up))

    def _swing(self, travel: Vector, footing: float, elapsed_s: float, lag_s: float) -> None:
        left = cross(self.up, self.ahead)
        along, aside = float(travel @ self.ahead), float(travel @ left)
        level_mps = math.hypot(along, aside) + 1e-9
        # Travel along `up` has no heading worth following. And swinging round behind a car that is
        # coming back down a wall would put the camera in the wall, so that waits for the foot.
        trust = smoothstep(level_mps / (length(travel) + 1e-9), 0.05, 0.4)
        trust *= max(smoothstep(along / level_mps, 0.3, 0.8), smoothstep(footing, 0.8, 0.98))
        limit = MAX_SWING_RAD_S * elapsed_s
        angle = trust * min(max(math.atan2(aside, along) * eased(elapsed_s, lag_s), -limit), limit)
        self.ahead = self.ahead * math.cos(angle) + left * math.sin(angle)


def _is_flying(car: np.void) -> bool:
    """In the air at a constant speed, which nothing that falls is."""
    before_mps, after_mps = length(car["last_velocity"]), length(car["aimed_velocity"])
    return bool(car["air_s"] > 0.0 and before_mps > 0.0 and abs(after_mps - before_mps) < 1e-9)
