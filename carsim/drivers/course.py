"""Where a car is on the line that it follows, and what lies ahead on it."""

import math

from carsim.compiler import kernel
from carsim.drivers.line import LineStation
from carsim.records import Array, Struct
from carsim.sim.state import Car
from carsim.vector import clamp, dot, load, sub


class CourseInfo(Struct):
    """What a driver knows besides the stations. All of it is derived from the simulation."""

    number: int  # the car's number
    seed: int
    gravity_mps2: float
    key: int  # the line's key, or ROAD
    closed: bool
    spacing_m: float
    first_m: float  # on the road: where the stations begin
    from_m: float  # and the range of the car's position for which they are valid
    to_m: float


ROAD = -1
WRONG_WAY_M2 = 40.0
"""A penalty, in squared distance, for a part of the line that faces away from the car.

It picks the right part where a line passes one place twice.
"""


@kernel
def station_at(
    stations: Array[LineStation], course: CourseInfo, along_m: float
) -> tuple[int, float]:
    """The station before a distance along the line, and the share of the way to the next."""
    last = len(stations) - 1
    steps = (along_m - course.first_m) / course.spacing_m
    steps = steps % last if course.closed else clamp(steps, 0.0, last)
    index = min(max(int(steps), 0), last - 1)
    return index, steps - index


@kernel
def search(stations: Array[LineStation], course: CourseInfo, car: Car, near_m: float) -> float:
    """The distance along the line of the station nearest to the car. `near_m` breaks ties."""
    best, found, yaw = math.inf, 0.0, math.radians(car.yaw_deg)
    for index in range(len(stations) - 1):
        station, along_m = stations[index], index * course.spacing_m
        gap = sub(load(station.position), load(car.position))
        cost = dot(gap, gap) + WRONG_WAY_M2 * (1.0 - math.cos(station.heading_rad - yaw))
        cost += 0.02 * abs(along_m - near_m) * (1 - course.closed)
        if cost < best:
            best, found = cost, along_m
    return found


@kernel
def project(
    stations: Array[LineStation], course: CourseInfo, car: Car, near_m: float
) -> tuple[float, float, float]:
    """Refines `near_m`: returns the distance along the line, the offset left and the heading."""
    index, share = station_at(stations, course, near_m)
    one, other = stations[index], stations[index + 1]
    heading = one.heading_rad + share * wrapped(other.heading_rad - one.heading_rad)
    x = car.position[0] - one.position[0] - share * (other.position[0] - one.position[0])
    y = car.position[1] - one.position[1] - share * (other.position[1] - one.position[1])
    cosine, sine = math.cos(heading), math.sin(heading)
    # The curve bulges out from the chord between two stations.
    bulge_m = 0.5 * one.curvature * share * (1.0 - share) * course.spacing_m**2
    step_m = clamp(x * cosine + y * sine, -course.spacing_m, course.spacing_m)
    return near_m + step_m, y * cosine - x * sine + clamp(bulge_m, -0.3, 0.3), heading


@kernel
def curvature_at(stations: Array[LineStation], course: CourseInfo, along_m: float) -> float:
    index, share = station_at(stations, course, along_m)
    here = stations[index].curvature
    return float(here + share * (stations[index + 1].curvature - here))


@kernel
def speed_at(
    stations: Array[LineStation], course: CourseInfo, along_m: float
) -> tuple[float, float]:
    """The planned speed, and the acceleration that keeps to the plan."""
    index, share = station_at(stations, course, along_m)
    here, there = stations[index].speed_mps ** 2, stations[index + 1].speed_mps ** 2
    return math.sqrt(here + share * (there - here)), 0.5 * (there - here) / course.spacing_m


@kernel
def wrapped(angle: float) -> float:
    """The angle, wrapped to the range -π to π."""
    return angle - math.tau * math.floor(angle / math.tau + 0.5)
