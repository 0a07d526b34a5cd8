"""A rival for the road: the autopilot, with an eye on the other cars."""

import math

from carsim.car.body import Friction
from carsim.car.model import Model
from carsim.compiler import entry, kernel
from carsim.drivers.autopilot import OFF_PLAN, Autopilot, AutopilotState, is_off_plan
from carsim.drivers.course import CourseInfo, speed_at, station_at
from carsim.drivers.follow import LEAST_VERGE_M, Output, follow
from carsim.drivers.footprint import spacing_of, touching_m, width_m
from carsim.drivers.limits import limits_of, underfoot
from carsim.drivers.line import LineStation
from carsim.records import Array
from carsim.sim.state import Car
from carsim.units import TICK_S
from carsim.vector import clamp, ramp

PACES = (0.8, 0.98)
LEAD_M = (40.0, 300.0)
"""Between these leads over the player it eases off, to WAITING_SHARE of its pace."""
WAITING_SHARE = 0.35
SIDE_GAP_M = 0.7
"""Between two cars side by side."""
VERGE_M = 0.4
"""Its middle keeps this and its own width from the road's edge."""
LANES = 7
LANE_CHANGE_MPS = 2.0
GOLDEN = (math.sqrt(5.0) - 1.0) / 2.0


@entry
def _race(
    states: Array[AutopilotState],
    cars: Array[Car],
    models: Array[Model],
    courses: Array[CourseInfo],
    stations: Array[LineStation],
    surfaces: Array[Friction],
) -> Output:
    course, pilot = courses[0], states[0].pilot
    number = course.number
    car, model = cars[number], models[number]
    if is_off_plan(car, course):
        return OFF_PLAN
    if pilot.placements != car.placements:
        pilot.lane_m = car.road_offset_m
    grip, traction = underfoot(car, surfaces)
    braking = 0.4 * limits_of(model, grip, traction).braking_mps2
    planned_mps = max(speed_at(stations, course, car.road_m)[0] * pilot.pace, 1.0)
    waiting = ramp(car.road_m - cars[0].road_m, LEAD_M[0], LEAD_M[1])
    free_mps = planned_mps * (1.0 - waiting * (1.0 - WAITING_SHARE))
    wide_m = stations[station_at(stations, course, car.road_m)[0]].width_m
    room_m = max(0.5 * wide_m - (max(width_m(model), LEAST_VERGE_M) + VERGE_M), 0.0)
    lane_m = _best_lane_m(cars, models, number, pilot.lane_m, room_m, free_mps, braking)
    step_m = LANE_CHANGE_MPS * TICK_S * min(grip, 1.0)
    pilot.lane_m += clamp(lane_m - pilot.lane_m, -step_m, step_m)
    speed = min(free_mps, _lane_mps(cars, models, number, car.road_offset_m, braking))
    # Never quite nothing, or it could not steer out from behind a car that stands.
    haste = max(speed, 1.5) / planned_mps
    return follow(pilot, car, model, course, stations, surfaces, 0.0, haste)


@kernel
def _best_lane_m(
    cars: Array[Car],
    models: Array[Model],
    number: int,
    lane_m: float,
    room_m: float,
    free_mps: float,
    braking_mps2: float,
) -> float:
    """The fastest that it can reach without crossing a car beside it; of equals, the nearest."""
    car, least_m, most_m = cars[number], -room_m, room_m
    for index in range(len(cars)):
        other = cars[index]
        if index != number and _is_beside(cars, models, number, index):
            # Only half of the room between them, since the other may take the rest.
            apart_m = other.road_offset_m - car.road_offset_m
            spare_m = abs(apart_m) - (touching_m(models, number, index)[1] + SIDE_GAP_M) - 0.5
            spare_m = min(spare_m, 0.5 * spare_m)
            if apart_m > 0.0:
                most_m = min(most_m, car.road_offset_m + spare_m)
            else:
                least_m = max(least_m, car.road_offset_m - spare_m)
    if least_m > most_m:
        return 0.5 * (least_m + most_m)
    best_m, best = lane_m, -math.inf
    for index in range(LANES):
        tried_m = least_m + (most_m - least_m) * index / (LANES - 1)
        # As if with weaker brakes, so that it pulls out before it has to slow down.
        speed = min(free_mps, _lane_mps(cars, models, number, tried_m, 0.3 * braking_mps2))
        worth = speed - 0.1 * abs(tried_m - lane_m) - 0.12 * abs(tried_m)
        if worth > best:
            best_m, best = tried_m, worth
    return best_m


@kernel
def _is_beside(cars: Array[Car], models: Array[Model], number: int, index: int) -> bool:
    """Now, or within a second."""
    car, other = cars[number], cars[index]
    ahead_m = other.road_m - car.road_m
    soon_m = ahead_m + max(other.forward_mps - car.forward_mps, 0.0)
    front_m, back_m = touching_m(models, number, index)[0], touching_m(models, index, number)[0]
    return bool(ahead_m < front_m + 0.5 and soon_m > -back_m - 1.5)


@kernel
def _lane_mps(
    cars: Array[Car], models: Array[Model], number: int, lane_m: float, braking_mps2: float
) -> float:
    """The speed from which it can still fall in behind every car ahead in a lane."""
    road_m, squared = cars[number].road_m, math.inf
    spacing = spacing_of(models[number])
    for index in range(len(cars)):
        other = cars[index]
        length_m, across_m = touching_m(models, number, index)
        is_ahead = other.road_m > road_m + min(spacing * spacing, 1.0)
        if is_ahead and abs(other.road_offset_m - lane_m) < across_m + SIDE_GAP_M:
            speed = max(other.forward_mps, 0.0)
            gap_m = other.road_m - road_m - length_m - 3.0 * spacing - 0.3 * speed
            squared = min(squared, speed * speed + 2.0 * braking_mps2 * gap_m)
    return math.sqrt(max(squared, 0.0))


class Racer(Autopilot):
    """Has a pace of its own, overtakes where there is room, and waits when far ahead."""

    _DRIVE = staticmethod(_race)

    def __init__(self, number: int) -> None:
        super().__init__(number, pace=PACES[0] + (PACES[1] - PACES[0]) * (number * GOLDEN % 1.0))
