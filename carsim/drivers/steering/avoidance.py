"""Steers a wanted velocity around walls, and slows it for walls and cars in the way."""

import math

from carsim.car.model import Model
from carsim.car.size import STANDARD
from carsim.compiler import kernel
from carsim.drivers.footprint import nose_m, spacing_of, touching_m
from carsim.drivers.steering.behaviours import position_of, toward, velocity_of
from carsim.drivers.steering.ray_sensors import Clearance
from carsim.records import Array, Struct
from carsim.sim.state import Car
from carsim.vector import clamp, cross, dot, ramp, sub

WALL_GAP_M = 1.5
SHORTEST_SIGHT_M = STANDARD.length_m / 2 + WALL_GAP_M
CRAWL_MPS = 2.5
SHORTEST_REACH_M = 14.0
LONGEST_REACH_M = 90.0


class WallChoice(Struct):
    side: float  # which side to pass the wall ahead on: 1 is left, -1 right, 0 undecided
    backing_s: float  # time left in reverse


@kernel
def critical_m(model: Model) -> float:
    """The closest that the car's middle should get to a wall. Any nearer, and it reverses."""
    return nose_m(model) + WALL_GAP_M * spacing_of(model)


@kernel
def reach_for(speed_mps: float, braking_mps2: float, spacing: float) -> float:
    """How far to look: a little more than it takes to stop."""
    stopping_m = 0.4 * speed_mps + speed_mps * speed_mps / (2.0 * braking_mps2)
    return min(SHORTEST_REACH_M * spacing + stopping_m, LONGEST_REACH_M)


@kernel
def turn_from_walls(plan: WallChoice, room: Clearance, reach_m: float, turn_rad: float) -> float:
    """The wanted turn, adjusted to avoid walls. Positive is left."""
    left, right = room.half_left + room.left, room.half_right + room.right
    if room.front >= reach_m and not plan.backing_s:
        plan.side = 0.0
    elif not plan.side:
        # Choose a side once for each wall, or the car would swing left and right in a corner.
        wish = 0.1 * reach_m * clamp(turn_rad, -1.0, 1.0)
        plan.side = math.copysign(1.0, left - right + 4.0 * room.glance + wish)
    most_left = _most_turn_rad(room.half_left, room.left, reach_m)
    most_right = _most_turn_rad(room.half_right, room.right, reach_m)
    if most_left < -most_right:
        turn_rad = 0.5 * (most_left - most_right)  # down the middle of a passage
    else:
        turn_rad = clamp(turn_rad, -most_right, most_left)
    if plan.side:
        away_rad = 0.15 + 1.35 * ramp(room.front, reach_m, 0.3 * reach_m)
        # Don't turn into a wall at the side that is much nearer than the one ahead.
        beside_m = room.left if plan.side > 0.0 else room.right
        away_rad = plan.side * max(plan.side * turn_rad, away_rad)
        turn_rad += (away_rad - turn_rad) * ramp(beside_m / max(room.front, 0.1), 0.3, 0.8)
    return turn_rad


@kernel
def speed_for_walls(room: Clearance, model: Model, braking_mps2: float) -> float:
    stopping_mps = math.sqrt(2.0 * braking_mps2 * max(room.front - critical_m(model), 0.0))
    return max(stopping_mps, CRAWL_MPS * min(math.sqrt(spacing_of(model)), 1.0))


@kernel
def speed_for_traffic(
    cars: Array[Car], models: Array[Model], number: int, spared: int, braking_mps2: float
) -> float:
    """The highest speed that avoids hitting a car ahead. The car numbered `spared` is ignored."""
    position, own = position_of(cars, number), velocity_of(cars, number)
    ahead, most_mps = toward(math.radians(cars[number].yaw_deg), 1.0), math.inf
    spacing = spacing_of(models[number])
    for other in range(len(cars)):
        offset, velocity = sub(position_of(cars, other), position), velocity_of(cars, other)
        ahead_m = dot(offset, ahead)
        if ahead_m < min(spacing * spacing, 1.0) or ahead_m > LONGEST_REACH_M or other == spared:
            continue
        length_m, width_m = touching_m(models, number, other)
        gap_m = max(ahead_m - length_m - spacing, 0.0)
        reached_s = min(gap_m / max(dot(sub(own, velocity), ahead), 0.1), 2.0)
        left_m = cross(ahead, offset)[2] + cross(ahead, velocity)[2] * reached_s
        crosswise = abs(math.sin(math.radians(cars[other].yaw_deg - cars[number].yaw_deg)))
        larger = max(spacing, spacing_of(models[other]))
        above_m = abs(cars[other].position[2] - cars[number].position[2])
        aside_m = width_m + 0.5 * spacing + 1.5 * larger * crosswise
        if above_m < 2.0 * larger + 0.2 * ahead_m and abs(left_m) < aside_m:
            closing_mps = min(math.sqrt(2.0 * braking_mps2 * gap_m), 1.2 * gap_m)
            most_mps = min(most_mps, 0.95 * max(dot(velocity, ahead), 0.0) + closing_mps)
    return most_mps


@kernel
def _most_turn_rad(half_m: float, side_m: float, reach_m: float) -> float:
    """The largest turn toward a side with this much room. Negative if a wall there is too near."""
    if min(half_m, side_m) >= reach_m:
        return math.pi
    return min(1.2 * ramp(half_m, 0.0, reach_m) - 0.35, 1.8 * ramp(side_m, 0.0, reach_m) - 0.25)
