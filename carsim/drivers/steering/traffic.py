"""Where the cars are along the line that a racer follows."""

import math

from carsim.compiler import kernel
from carsim.drivers.course import CourseInfo, project, station_at
from carsim.drivers.line import LineStation
from carsim.records import Array, Struct
from carsim.sim.state import Car
from carsim.vector import load, sub

BEHIND_M, AHEAD_M = 20.0, 250.0
"""How far along a lap it looks, but never more than a third of the lap either way."""
CROSSING_M = 20.0
"""A car on another part of the lap counts within this distance, since the parts may cross."""
ASIDE_M = 3.0
"""A car that is this far past the line's edge is not in the way."""
OVERHEAD_M = 4.0
"""A car this far above or below the line, as at a bridge, is not in the way either."""


class Sighting(Struct):
    along_m: float  # minus infinity for a car that is out of sight
    offset_m: float  # positive is left
    speed_mps: float  # along the line


@kernel
def look_along_road(seen: Array[Sighting], cars: Array[Car]) -> None:
    for index in range(len(cars)):
        car, sighting = cars[index], seen[index]
        sighting.along_m, sighting.offset_m = car.road_m, car.road_offset_m
        sighting.speed_mps = car.forward_mps


@kernel
def look_along_lap(
    seen: Array[Sighting],
    cars: Array[Car],
    course: CourseInfo,
    stations: Array[LineStation],
    own_m: float,
) -> None:
    """Finds the other cars along the line, including any that are lapped or lost."""
    own, whole_m = cars[course.number], (len(stations) - 1) * course.spacing_m
    third_m = whole_m / 3
    from_m, to_m = own_m - min(BEHIND_M, third_m), own_m + min(AHEAD_M, third_m)
    for index in range(len(cars)):
        car, sighting = cars[index], seen[index]
        near_m = own_m
        if index != course.number:
            # Start from the car's own lap position. That usually saves a search.
            lead_m = car.lap_m - own.lap_m
            near_m += (lead_m + whole_m / 2) % whole_m - whole_m / 2 if course.closed else lead_m
            x, y, _ = sub(load(car.position), load(own.position))
            if not from_m < near_m < to_m:
                is_near = x * x + y * y < (AHEAD_M if car.strayed_m else CROSSING_M) ** 2
                near_m = _nearest_m(car, course, stations, from_m, to_m) if is_near else -math.inf
            elif not _is_at(car, course, stations, near_m):
                near_m = _nearest_m(car, course, stations, from_m, to_m)
        sighting.along_m = near_m
        if near_m > -math.inf:
            sighting.along_m, sighting.offset_m, heading = project(stations, course, car, near_m)
            x, y = car.velocity[0], car.velocity[1]
            sighting.speed_mps = x * math.cos(heading) + y * math.sin(heading)


@kernel
def _is_at(car: Car, course: CourseInfo, stations: Array[LineStation], along_m: float) -> bool:
    """Whether the car is within the line's width, and near enough to `along_m` for `project`."""
    index, share = station_at(stations, course, along_m)
    here = load(stations[index].position)
    leg, gap = sub(load(stations[index + 1].position), here), sub(load(car.position), here)
    past = (gap[0] * leg[0] + gap[1] * leg[1]) / course.spacing_m**2 - share
    aside_m = (gap[1] * leg[0] - gap[0] * leg[1]) / course.spacing_m
    return abs(past) < 0.9 and abs(aside_m) < 0.5 * stations[index].width_m


@kernel
def _nearest_m(
    car: Car, course: CourseInfo, stations: Array[LineStation], from_m: float, to_m: float
) -> float:
    """The car's distance along the first stretch of the line that it is on."""
    along_m = from_m if course.closed else max(from_m, 0.0)
    while along_m < to_m:
        station = stations[station_at(stations, course, along_m)[0]]
        x, y, z = sub(load(car.position), load(station.position))
        apart_m = math.sqrt(x * x + y * y)
        beyond_m = apart_m - 0.5 * station.width_m - ASIDE_M
        if beyond_m < 0.0 and not (car.grounded and abs(z) > OVERHEAD_M + 0.5 * apart_m):
            return _abreast_m(car, course, stations, _abreast_m(car, course, stations, along_m))
        along_m += max(beyond_m, course.spacing_m)
    return -math.inf


@kernel
def _abreast_m(car: Car, course: CourseInfo, stations: Array[LineStation], along_m: float) -> float:
    """Improves a guess of the distance along the line, by treating the line as straight."""
    index, share = station_at(stations, course, along_m)
    here = load(stations[index].position)
    leg, gap = sub(load(stations[index + 1].position), here), sub(load(car.position), here)
    past_m = (gap[0] * leg[0] + gap[1] * leg[1]) / course.spacing_m
    return along_m - share * course.spacing_m + past_m
