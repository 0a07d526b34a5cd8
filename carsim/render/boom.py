"""Holds a camera away from the car, and out of the ground, walls and ceilings."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from carsim.easing import smoothstep
from carsim.render.space import Vector, cross, eased, flattened, length, unit
from carsim.render.surroundings import CENTRE, CLEARANCE_M, Surroundings

LIFT_STEP_RAD = math.radians(12)
LIFT_STEPS = 2
"""The most steps that the camera rises. Any higher, and it would look down on the roof."""
STEEPEST_RAD = math.radians(86)
RETURN_LAG_S = 0.45
DODGING_LAG_S = 0.1
FORESIGHT_S = 0.35
"""The camera starts to duck this long before the car is under a ceiling."""
ASIDE_M = 2.6
"""How far the camera moves sideways when it has no room behind the car or above it."""
HIGH_WALL_M, LOWEST_M = 1.4, 0.7
"""Heights above the car's centre: a wall too high to rise over, and the lowest duck."""


class Boom:
    """A camera arm that rises over low obstacles, and slides along the others.

    It moves out of the way at once, and returns slowly. Lengths are in the units of `Surroundings`.
    """

    def __init__(self, lifting_lag_s: float) -> None:
        self._lifting_lag_s = lifting_lag_s
        self.displaced = 0.0
        """How far it is from where it was asked to be, as a share of its length."""
        self._lift_rad = 0.0
        self._offset = np.zeros(3)
        """Outward, sideways and up, from the lifted place."""
        self._dodge = np.zeros(3)
        """The part of that offset which it took early, before it was forced to."""
        self._is_new = True

    def place(
        self,
        around: Surroundings,
        outward: Vector,
        up: Vector,
        wanted: tuple[float, float],
        velocity: Vector,
        elapsed_s: float,
    ) -> Vector:
        """The eye's position.

        `wanted` is elevation and reach. `outward` is perpendicular to `up`.
        """
        elevation_rad, reach = wanted
        if self._is_new:
            self._is_new, elapsed_s = False, math.inf

        def at(angle: float) -> Vector:
            angle = min(max(angle, -STEEPEST_RAD), STEEPEST_RAD)
            return (outward * math.cos(angle) + up * math.sin(angle)) * reach

        side = cross(up, outward)
        frame = np.array([outward, side, up])
        asked = at(elevation_rad)
        back, _, height = (frame @ asked).tolist()
        duck = _duck(around, up, height, velocity * FORESIGHT_S, outward * back)
        dodge, lift = np.array([0.0, 0.0, -duck]), 0.0
        if not duck:
            dodge = frame @ _from_wall(around, frame, back)
        if not dodge.any():
            lift = _least_lift(lambda lift: around.fits(at(elevation_rad + lift), up))
        lag_s = self._lifting_lag_s if lift > self._lift_rad else RETURN_LAG_S
        self._lift_rad += (lift - self._lift_rad) * eased(elapsed_s, lag_s)
        if lift > self._lift_rad and around.hiding(at(elevation_rad + self._lift_rad), side):
            self._lift_rad = lift
        lifted = at(elevation_rad + self._lift_rad)

        if around.hiding(lifted, side):
            eye = around.slid(_under_beam(around, lifted, frame), side)
            dodge[1] += self._aside(around, frame, eye, float(lifted @ outward))
        for axis in range(3):
            lag_s = DODGING_LAG_S if abs(dodge[axis]) > abs(self._dodge[axis]) else RETURN_LAG_S
            self._dodge[axis] += (dodge[axis] - self._dodge[axis]) * eased(elapsed_s, lag_s)
        dodged = lifted + self._dodge @ frame
        self._offset *= 1 - eased(elapsed_s, RETURN_LAG_S)
        eye = around.slid(_under_beam(around, dodged + self._offset @ frame, frame), side)
        self._offset = frame @ (eye - dodged)
        self.displaced = length(eye - asked) / reach
        return eye

    def _aside(self, around: Surroundings, frame: Vector, eye: Vector, wanted_back: float) -> float:
        """A step sideways, for when the car would block the view.

        The camera stays on its current side.
        """
        back, _, height = frame @ eye
        share = 1 - smoothstep(back / wanted_back, 0.6, 0.95)
        share *= 1 - smoothstep(height, 1.5, 1.9)
        if not share:
            return 0.0
        way = math.copysign(1.0, float(eye @ frame[1]) + self._dodge[1] + 1e-6)
        this, other = (around.room(eye, frame[1] * w, ASIDE_M + CLEARANCE_M) for w in (way, -way))
        way, room = (-way, other) if other > this + 0.5 else (way, this)
        return way * share * max(room - CLEARANCE_M, 0.0)


def _from_wall(around: Surroundings, frame: Vector, back: float) -> Vector:
    """The horizontal move that brings the eye in front of a wall too high to look over."""
    outward, side, up = frame
    if around.room(CENTRE, up, HIGH_WALL_M) < HIGH_WALL_M:
        return CENTRE
    raised = replace(around, centre=around.centre + up * (HIGH_WALL_M * around.scale))
    hit = raised.hiding(outward * (back + CLEARANCE_M), side)
    if hit is None or abs(hit[1] @ up) > 0.3:
        return CENTRE
    return flattened(raised.slid(outward * back, side) - outward * back, up)


def _duck(around: Surroundings, up: Vector, height: float, *paths: Vector) -> float:
    """How far below `height` the eye must be, to pass under any ceiling on these paths."""
    most, places = height + CLEARANCE_M, [CENTRE]
    for path in paths:
        whole = length(path)
        free = around.room(CENTRE, unit(path), whole)
        places += [path * share for share in (0.33, 0.66, 0.99) if whole * share < free]
    return min(most - min(around.room(place, up, most) for place in places), max(height, 0.0))


def _under_beam(around: Surroundings, eye: Vector, frame: Vector) -> Vector:
    """The eye, lowered until it sees the car under an obstacle. Unchanged if that doesn't help."""
    _, side, up = frame
    drop = float(eye @ up) - LOWEST_M
    if drop <= 0 or not around.hiding(eye, side) or around.hiding(eye - drop * up, side):
        return eye
    drop = _least(lambda each: not around.hiding(eye - each * up, side), 0.0, drop)
    return np.asarray(eye - drop * up)


def _least_lift(fits: Callable[[float], bool]) -> float:
    """The smallest lift at which the whole boom fits, or 0 if none does."""
    steps = next((n for n in range(LIFT_STEPS + 1) if fits(n * LIFT_STEP_RAD)), 0)
    if not steps:
        return 0.0
    return _least(fits, (steps - 1) * LIFT_STEP_RAD, steps * LIFT_STEP_RAD)


def _least(fits: Callable[[float], bool], low: float, high: float) -> float:
    """By bisection, where `high` fits and `low` doesn't."""
    for _ in range(5):
        middle = (low + high) / 2
        low, high = (low, middle) if fits(middle) else (middle, high)
    return high
