"""One tick of racing: following a line while avoiding the other cars."""

import math

from carsim.car.body import Friction
from carsim.car.model import Model
from carsim.compiler import entry, kernel
from carsim.drivers.course import ROAD, CourseInfo, search, speed_at, station_at
from carsim.drivers.follow import (
    OFF_PLAN,
    AutopilotState,
    Output,
    Pilot,
    follow,
    is_off_plan,
    lane_room_m,
)
from carsim.drivers.footprint import spacing_of, touching_m
from carsim.drivers.limits import limits_of, underfoot
from carsim.drivers.line import LineStation
from carsim.drivers.steering.traffic import Sighting, look_along_lap, look_along_road
from carsim.records import Array
from carsim.sim.state import Car
from carsim.units import TICK_S
from carsim.vector import clamp, ramp

LEAD_M = (40.0, 300.0)
"""On a road it slows down over this range of leads, to WAITING_SHARE of its pace."""
WAITING_SHARE = 0.35
SIDE_GAP_M = 0.7
"""The gap between two cars that are side by side."""
VERGE_M = 0.4
"""The car's middle stays this far, plus the car's width, from the road's edge."""
CREEP_MPS = 1.5
"""The speed for steering out from behind a stopped car. On a road it never goes slower."""
OBSTACLE_M = (-6.0, 60.0)
NEAR_M = 0.3
BACKING_S = 1.4
LANES = 7
LANE_CHANGE_MPS = 2.0


@entry
def race(
    states: Array[AutopilotState],
    cars: Array[Car],
    models: Array[Model],
    courses: Array[CourseInfo],
    stations: Array[LineStation],
    surfaces: Array[Friction],
    seen: Array[Sighting],
) -> Output:
    course, pilot = courses[0], states[0].pilot
    number = course.number
    car, model = cars[number], models[number]
    if is_off_plan(car, course):
        return OFF_PLAN
    moved, waiting = pilot.placements != car.placements, 0.0
    if course.key == ROAD:
        look_along_road(seen, cars)
        waiting = ramp(car.road_m - cars[0].road_m, LEAD_M[0], LEAD_M[1])
    else:
        moved |= pilot.key != course.key
        near_m = search(stations, course, car, 0.0) if moved else pilot.along_m
        look_along_lap(seen, cars, course, stations, near_m)
    own = seen[number]
    if moved:
        pilot.lane_m = own.offset_m
    grip, traction = underfoot(car, surfaces)
    braking = 0.4 * limits_of(model, grip, traction).braking_mps2
    planned_mps = max(speed_at(stations, course, own.along_m)[0] * pilot.pace, 1.0)
    free_mps = planned_mps * (1.0 - waiting * (1.0 - WAITING_SHARE))
    here = stations[station_at(stations, course, own.along_m)[0]]
    squeezes = course.key != ROAD and _is_obstructed(seen, number)
    # Two cars that have passed on either side must not both turn back onto a narrow road.
    goes_wide = squeezes or (here.shoulder_m > 0.0 and _is_abreast(seen, models, number))
    room_m = max(lane_room_m(model, here, goes_wide) - (0.0 if goes_wide else VERGE_M), 0.0)
    lane_m = _best_lane_m(seen, models, number, pilot.lane_m, room_m, free_mps, braking, squeezes)
    step_m = LANE_CHANGE_MPS * TICK_S * min(grip, 1.0)
    pilot.lane_m += clamp(lane_m - pilot.lane_m, -step_m, step_m)
    speed = min(free_mps, _lane_mps(seen, models, number, own.offset_m, braking))
    if course.key == ROAD or speed >= CREEP_MPS:
        speed = max(speed, CREEP_MPS)
    else:
        has_finished = not course.closed and car.lap_ends > 0
        has_way = _lane_mps(seen, models, number, lane_m, braking) >= CREEP_MPS and not has_finished
        speed = _edge_out_mps(pilot, seen, models, number, has_way)
    haste = speed / planned_mps
    return follow(pilot, car, model, course, stations, surfaces, 0.0, haste, goes_wide)


@kernel
def _is_abreast(seen: Array[Sighting], models: Array[Model], number: int) -> bool:
    for index in range(len(seen)):
        if index != number and _is_beside(seen, models, number, index, False):
            return True
    return False


@kernel
def _is_obstructed(seen: Array[Sighting], number: int) -> bool:
    """Whether a stopped car is a little way ahead or beside it."""
    for index in range(len(seen)):
        ahead_m = seen[index].along_m - seen[number].along_m
        is_near = index != number and OBSTACLE_M[0] < ahead_m < OBSTACLE_M[1]
        if is_near and seen[index].speed_mps < CREEP_MPS:
            return True
    return False


@kernel
def _edge_out_mps(
    pilot: Pilot, seen: Array[Sighting], models: Array[Model], number: int, has_way: bool
) -> float:
    """The speed when close behind a car: it creeps toward a free lane, reverses, or waits."""
    own, ahead_m, behind_m = seen[number], math.inf, math.inf
    for index in range(len(seen)):
        front_m, across_m = touching_m(models, number, index)
        apart_m = seen[index].along_m - own.along_m
        if index != number and abs(seen[index].offset_m - own.offset_m) < across_m + NEAR_M:
            if apart_m > 0.0:
                ahead_m = min(ahead_m, apart_m - front_m)
            else:
                behind_m = min(behind_m, -apart_m - touching_m(models, index, number)[0])
    can_back = behind_m > 4.0 * NEAR_M and own.speed_mps < 2.0 * CREEP_MPS
    if has_way and ahead_m < 2.0 * NEAR_M and can_back and pilot.backing_s == 0.0:
        pilot.backing_s = BACKING_S
    elif not can_back:
        pilot.backing_s = 0.0
    if has_way and ahead_m >= 2.0 * NEAR_M:
        return CREEP_MPS
    pilot.stalled_s = 0.0  # waiting in a queue is not being stuck
    return 0.0


@kernel
def _best_lane_m(
    seen: Array[Sighting],
    models: Array[Model],
    number: int,
    lane_m: float,
    room_m: float,
    free_mps: float,
    braking_mps2: float,
    squeezes: bool,
) -> float:
    """The fastest lane that it can reach without crossing a car beside it. Nearer wins a tie."""
    own, least_m, most_m = seen[number], -room_m, room_m
    for index in range(len(seen)):
        if index != number and _is_beside(seen, models, number, index, squeezes):
            # Take only half of the room between the cars, since the other may take the rest.
            apart_m = seen[index].offset_m - own.offset_m
            spare_m = abs(apart_m) - (touching_m(models, number, index)[1] + SIDE_GAP_M) - 0.5
            spare_m = min(spare_m, 0.5 * spare_m)
            if apart_m > 0.0:
                most_m = min(most_m, own.offset_m + spare_m)
            else:
                least_m = max(least_m, own.offset_m - spare_m)
    if least_m > most_m:
        return 0.5 * (least_m + most_m)
    best_m, best = lane_m, -math.inf
    for index in range(LANES):
        tried_m = least_m + (most_m - least_m) * index / (LANES - 1)
        # Assume weaker brakes, so that it pulls out before it has to slow down.
        speed = min(free_mps, _lane_mps(seen, models, number, tried_m, 0.3 * braking_mps2))
        worth = speed - 0.1 * abs(tried_m - lane_m) - (0.0 if squeezes else 0.12) * abs(tried_m)
        if squeezes:  # a lane that is only reached by crossing a car's tail is a last resort
            worth -= 0.9 * free_mps * _crosses_a_tail(seen, models, number, tried_m)
        if worth > best:
            best_m, best = tried_m, worth
    return best_m


@kernel
def _crosses_a_tail(
    seen: Array[Sighting], models: Array[Model], number: int, lane_m: float
) -> bool:
    own = seen[number]
    for index in range(len(seen)):
        other, front_m = seen[index], touching_m(models, number, index)[0]
        is_between = (other.offset_m - own.offset_m) * (lane_m - other.offset_m) > 0.0
        is_aside = abs(other.offset_m - own.offset_m) > NEAR_M
        if is_between and is_aside and 0.0 < other.along_m - own.along_m < 2.0 * front_m:
            return True
    return False


@kernel
def _is_beside(
    seen: Array[Sighting], models: Array[Model], number: int, index: int, squeezes: bool
) -> bool:
    """Whether a car is beside it now, or will be within a second.

    When it squeezes past, the next car of a queue doesn't count.
    """
    own, other = seen[number], seen[index]
    ahead_m = other.along_m - own.along_m
    soon_m = ahead_m + max(other.speed_mps - own.speed_mps, 0.0)
    front_m, back_m = touching_m(models, number, index)[0], touching_m(models, index, number)[0]
    if squeezes and other.speed_mps < 2.0 * CREEP_MPS:
        return bool(-back_m < ahead_m < front_m)
    return bool(ahead_m < front_m + 0.5 and soon_m > -back_m - 1.5)


@kernel
def _lane_mps(
    seen: Array[Sighting], models: Array[Model], number: int, lane_m: float, braking_mps2: float
) -> float:
    """The highest speed at which it can still slow down behind every car ahead in a lane."""
    along_m, squared = seen[number].along_m, math.inf
    spacing = spacing_of(models[number])
    for index in range(len(seen)):
        other = seen[index]
        if other.along_m <= along_m + min(spacing * spacing, 1.0):
            continue
        length_m, across_m = touching_m(models, number, index)
        if abs(other.offset_m - lane_m) < across_m + SIDE_GAP_M:
            speed = max(other.speed_mps, 0.0)
            gap_m = other.along_m - along_m - length_m - 3.0 * spacing - 0.3 * speed
            squared = min(squared, speed * speed + 2.0 * braking_mps2 * gap_m)
    return math.sqrt(max(squared, 0.0))
