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
LOOK_BACK_MPS = (3.0, 7.0)
"""In reverse, the camera looks back above the higher speed, and stops below the lower.

The speeds are for a car of the standard size.
"""
STEADY_S, STEADY_SLIP_DEG, STEADY_YAW_DPS = 0.4, 20.0, 90.0
"""How long and how straight the car must reverse first. No spin or drift meets these limits."""
SWING_START_S = 0.35


class Heading:
    """ "Ahead" is the direction of travel and not of the nose, so that a drift shows its angle.

    The horizon stays nearly level, even in flips and across a half-pipe's walls. `up` follows the
    track only straight up a slope and around a loop.
    """

    def __init__(self) -> None:
        self.up = UP
        self.ahead = np.array([1.0, 0.0, 0.0])
        self.climb_rad = 0.0
        """The part of the path's slope, against `up`, that the view follows."""
        self.flight = 0.0
        """Rises to 1 in a jump."""
        self._looping = False
        self._looking_back = False
        self._steady_s = 0.0
        self._turned_s = math.inf
        """The time since it started or stopped looking back."""

    def reset(self, car: np.void, scale: float) -> None:
        nose, left, _ = axes(car["orientation"])
        self.up, self.climb_rad, self.flight, self._looping = UP, 0.0, 0.0, False
        self._looking_back = _reverses_steadily(car, scale)
        self._steady_s, self._turned_s = 0.0, math.inf
        self.ahead = unit(flattened(nose, UP), cross(left, UP))
        self.ahead = unit(flattened(self._travel(car), UP), self.ahead)

    def follow(self, car: np.void, elapsed_s: float, lag_s: float, scale: float) -> None:
        self._choose_end(car, elapsed_s, scale)
        wheels = car["wheels"]
        normal = unit(wheels["contact"] @ wheels["normal"], np.zeros(3))
        up, tilt_lag_s = self._wanted_up(car, normal)
        self._tilt(up, eased(elapsed_s, tilt_lag_s))
        self._swing(self._travel(car), float(normal @ self.up), elapsed_s, lag_s)
        rise_mps = float(car["velocity"] @ self.up)
        slope = math.atan2(rise_mps, length(flattened(car["velocity"], self.up)) + NOSE_MPS)
        climb = slope * (0.25 if slope > 0 else 0.5)
        flight = smoothstep(float(car["air_s"]), 0.1, 0.5)
        if _is_flying(car):  # no landing is coming, so look along the path
            climb, flight = slope, 0.0
        self.flight += (flight - self.flight) * eased(elapsed_s, CLIMB_LAG_S)
        self.climb_rad += (climb - self.climb_rad) * eased(elapsed_s, CLIMB_LAG_S)

    def _choose_end(self, car: np.void, elapsed_s: float, scale: float) -> None:
        """Decides whether to look past the nose or the tail."""
        self._turned_s += elapsed_s
        if not car["grounded"]:
            return
        velocity, steady = car["velocity"], _reverses_steadily(car, scale)
        self._steady_s = self._steady_s + elapsed_s if steady else 0.0
        backward = car["gear"] < 0 and velocity @ axes(car["orientation"])[0] < 0
        if self._looking_back:
            looking_back = backward and car["speed_mps"] > LOOK_BACK_MPS[0] * math.sqrt(scale)
        else:
            # After a half spin the camera already looks along the path, so don't turn away and
            # back.
            along = backward and velocity @ self.ahead > LOOK_BACK_MPS[1] * math.sqrt(scale)
            looking_back = along or self._steady_s > STEADY_S
        if looking_back != self._looking_back:
            self._looking_back = bool(looking_back)
            if self._travel(car) @ self.ahead < 0:
                self._turned_s = 0.0

    def _travel(self, car: np.void) -> Vector:
        velocity: Vector = car["velocity"]
        if not car["grounded"]:
            return np.asarray(velocity + self.ahead * NOSE_MPS)
        if self._looking_back:
            return velocity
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
        # Travel along `up` has no useful heading. Also, don't swing behind a car that is coming
        # back down a wall until it reaches the bottom, or the camera would be in the wall.
        trust = smoothstep(level_mps / (length(travel) + 1e-9), 0.05, 0.4)
        trust *= max(smoothstep(along / level_mps, 0.3, 0.8), smoothstep(footing, 0.8, 0.98))
        limit = MAX_SWING_RAD_S * elapsed_s * smoothstep(self._turned_s, 0.0, SWING_START_S)
        angle = trust * min(max(math.atan2(aside, along) * eased(elapsed_s, lag_s), -limit), limit)
        self.ahead = self.ahead * math.cos(angle) + left * math.sin(angle)


def _reverses_steadily(car: np.void, scale: float) -> bool:
    """Speeds scale with the square root of the size, as for a scale model."""
    if car["gear"] >= 0 or not car["grounded"]:
        return False
    backward_mps = -float(car["velocity"] @ axes(car["orientation"])[0])
    return bool(
        backward_mps > LOOK_BACK_MPS[1] * math.sqrt(scale)
        and backward_mps > car["speed_mps"] * math.cos(math.radians(STEADY_SLIP_DEG))
        and abs(car["yaw_rate_dps"]) < STEADY_YAW_DPS / math.sqrt(scale)
    )


def _is_flying(car: np.void) -> bool:
    """Whether it is in the air at a constant speed, which a falling car never is."""
    before_mps, after_mps = length(car["last_velocity"]), length(car["aimed_velocity"])
    return bool(car["air_s"] > 0.0 and before_mps > 0.0 and abs(after_mps - before_mps) < 1e-9)
