"""Finds the point of a course that is nearest to a car."""

import math
from typing import NamedTuple

from carsim.compiler import kernel
from carsim.records import Array
from carsim.sim.laps.course import CourseRules, CourseStation
from carsim.vector import Vector, clamp, dot, length, load, sub

AGAINST_M = 0.5
"""A penalty for a leg that runs against the car's direction, in metres of distance.

It picks the right leg where a course doubles back on itself.
"""
FACING_M = 4.0
"""The same penalty, for a search of the whole course."""
SEARCH_M = 40.0


class CourseSpot(NamedTuple):
    lap_m: float
    beyond_m: float
    """How far the car is outside the course's edge. Negative is on the course."""
    half_width_m: float
    forward: Vector
    """The course's horizontal direction."""
    cost_m: float


@kernel
def leg_at(stations: Array[CourseStation], along_m: float) -> int:
    """The index of the station just before this distance along the course."""
    low, high = 0, len(stations) - 2
    while low < high:
        middle = (low + high + 1) // 2
        if stations[middle].along_m <= along_m:
            low = middle
        else:
            high = middle - 1
    return low


@kernel
def spot_near(
    rules: CourseRules, stations: Array[CourseStation], at: Vector, way: Vector, near_m: float
) -> CourseSpot:
    """Searches only close to `near_m`, so that the other road at a crossing is never chosen."""
    legs, whole_m = len(stations) - 1, stations[len(stations) - 1].along_m
    along_m = rules.start_m + near_m
    turns_m = whole_m * math.floor(along_m / whole_m) if rules.closed else 0.0
    reach_m = 3.0 * stations[leg_at(stations, along_m - turns_m)].half_width_m
    reach_m = min(max(reach_m, 10.0), 0.2 * whole_m)
    from_m, to_m = along_m - reach_m, along_m + reach_m
    turns_m = whole_m * math.floor(from_m / whole_m) if rules.closed else 0.0
    index = leg_at(stations, from_m - turns_m)
    best = _spot(rules, stations, index, at, way, turns_m, from_m, to_m, AGAINST_M)
    while rules.closed or index + 1 < legs:
        index += 1
        if index == legs:
            index, turns_m = 0, turns_m + whole_m
        if turns_m + stations[index].along_m >= to_m:
            break
        spot = _spot(rules, stations, index, at, way, turns_m, from_m, to_m, AGAINST_M)
        if spot.cost_m < best.cost_m:
            best = spot
    return best


@kernel
def spot_anywhere(
    rules: CourseRules, stations: Array[CourseStation], at: Vector, way: Vector
) -> CourseSpot:
    """Searches the whole course. Height counts too, to tell a bridge from the road below it."""
    best, least_m, index = _spot(rules, stations, 0, at, way, 0.0, 0.0, 0.0, 0.0), math.inf, 0
    while index < len(stations) - 1:
        station = stations[index]
        spot = _spot(rules, stations, index, at, way, 0.0, 0.0, math.inf, FACING_M)
        cost_m = spot.cost_m + rules.is_track * abs(at[2] - station.position[2])
        if cost_m < least_m:
            best, least_m = spot, cost_m
        # Skip ahead: the next `clear_m` of the course cannot be nearer than the best spot so far.
        gap = sub(at, load(station.position))
        clear_m = length((gap[0], gap[1], 0.0)) - least_m
        skips = clear_m > SEARCH_M
        index = max(index + 1, leg_at(stations, station.along_m + clear_m) if skips else 0)
    return best


@kernel
def _spot(
    rules: CourseRules,
    stations: Array[CourseStation],
    index: int,
    at: Vector,
    way: Vector,
    turns_m: float,
    from_m: float,
    to_m: float,
    against_m: float,
) -> CourseSpot:
    """The nearest spot on one leg, between `from_m` and `to_m` along the course."""
    one, other = stations[index], stations[index + 1]
    gap, forward = sub(at, load(one.position)), load(one.forward)
    first_m, leg_m = turns_m + one.along_m, other.along_m - one.along_m
    past_m = clamp(clamp(dot(gap, forward), from_m - first_m, to_m - first_m), 0.0, leg_m)
    x, y = gap[0] - past_m * forward[0], gap[1] - past_m * forward[1]
    apart_m, share = math.sqrt(x * x + y * y), past_m / leg_m
    half_m = one.half_width_m + share * (other.half_width_m - one.half_width_m)
    beyond_m = apart_m - half_m
    if rules.is_track:  # a car far below the road is off it; no bank's inner edge is that low
        below_m = share * (other.position[2] - one.position[2]) - gap[2]
        beyond_m = max(beyond_m, below_m - half_m)
    cost_m = apart_m + against_m * (dot(way, forward) < 0.0)
    return CourseSpot(first_m + past_m - rules.start_m, beyond_m, half_m, forward, cost_m)
