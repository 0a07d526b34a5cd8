"""Looks for the nearest place where a car can stand and drive away."""

import math
from collections.abc import Iterator
from functools import cache

from carsim.sim.placement import Site, site_on
from carsim.sim.room import FAR_M, Room
from carsim.vector import DOWN, UP, Vector, along, cross, length, scale, sub
from carsim.world.road.road import CHUNK_M, STATION_M, Road

# Each place has a cost, measured in car lengths. The cheapest place with room is chosen.
RADII = (0.3, 0.7, 1.4, 2.2, 3.2, 6.0, 12.0)
BEARINGS_DEG = (180, 90, -90, 135, -135, 0, 45, -45)
TURNS_DEG = (0, 20, -20, 45, -45, 90, -90, 135, -135, 180)
TURN_COST = 1 / 100
"""The cost of each degree that the car must be turned."""
HIDDEN_COST = 4.0
"""The cost of a place that is behind a wall, or on another floor."""
STEEP_COST = 8.0
STEEP = math.cos(math.radians(12.0))
STEEPEST = 0.85

LANES = (0.0, 0.25, -0.25)
"""Where cars are put back across the road, as shares of its width. Cars take these in turn."""
ROAD_STEPS = 12
"""A place on the road is looked for within this many lengths of the car."""


def nearby_site(room: Room, position: Vector, heading: Vector) -> Site | None:
    """The cheapest site near a position, or None. `heading` must be horizontal."""
    choices = [
        (cost + TURN_COST * abs(turn_deg), point, normal, turn_deg)
        for cost, point, normal in _grounds(room, position, heading)
        for turn_deg in TURNS_DEG
    ]
    is_buried = cache(room.is_buried)
    for _, point, normal, turn_deg in sorted(choices, key=lambda choice: round(choice[0], 6)):
        site = site_on(point, normal, _turned(heading, turn_deg))
        if not is_buried(point) and room.can_stand(site) and room.can_leave(site):
            return site
    return None


def road_site(room: Room, road: Road, road_m: float, number: int) -> tuple[float, Site]:
    """A place in the car's lane, or else in another, and how far along the road it is."""
    places = []
    for place in _road_places(room, road, road_m, number):
        site = place[1]
        if room.can_stand(site) and room.can_leave(site) and not room.is_buried(site.point):
            return place
        places.append(place)
    return next((place for place in places if room.can_stand(place[1])), places[0])


def _grounds(
    room: Room, position: Vector, heading: Vector
) -> Iterator[tuple[float, Vector, Vector]]:
    """The cost, the point and the normal of the ground below and above places around the car."""
    length_m, lift_m = room.car.length_m, 0.5 * room.car.height_m
    ceiling = room.ray(position, UP, 2 * lift_m)
    eye = along(position, UP, ceiling.distance_m / 2 if ceiling else lift_m)
    offsets = [scale(_turned(heading, b), r * length_m) for r in RADII for b in BEARINGS_DEG]
    for offset in ((0.0, 0.0, 0.0), *offsets):
        start, away_m = along(eye, offset, 1.0), length(offset)
        is_hidden = room.ray(eye, offset, away_m) is not None
        starts = [(start, is_hidden)]
        if higher := room.level_above(start):
            starts.append((along(higher, UP, 1e-3), True))
        for above, hidden in starts:
            hit = room.ray(above, DOWN, FAR_M)
            if hit and hit.normal[2] >= STEEPEST:
                point = along(above, DOWN, hit.distance_m)
                cost = (away_m + abs(sub(point, position)[2])) / length_m
                cost += HIDDEN_COST * hidden + STEEP_COST * (hit.normal[2] < STEEP)
                yield cost, point, hit.normal


def _road_places(
    room: Room, road: Road, road_m: float, number: int
) -> Iterator[tuple[float, Site]]:
    """Places behind the car come before places ahead, so that a crash gains no distance."""
    step_m = min(max(room.car.length_m, STATION_M), 1.5 * CHUNK_M / ROAD_STEPS)
    for steps in (*range(0, -ROAD_STEPS - 1, -1), *range(1, ROAD_STEPS + 1)):
        at_m = road_m + steps * step_m
        station = road.stations(at_m, at_m)[0]
        cosine, sine = math.cos(station["heading_rad"]), math.sin(station["heading_rad"])
        most_m = max(float(station["width_m"]) - room.car.width_m, 0.0) / 2
        for lane in range(number, number + len(LANES)):
            left_m = LANES[lane % len(LANES)] * float(station["width_m"])
            left_m = min(max(left_m, -most_m), most_m)
            point = along(tuple(station["position"].tolist()), (-sine, cosine, 0.0), left_m)
            point = along(point, UP, left_m * math.tan(station["bank_rad"]))
            heading = (cosine, sine, 0.0)
            yield at_m, room.site_near(point, heading) or site_on(point, UP, heading)


def _turned(heading: Vector, angle_deg: float) -> Vector:
    angle = math.radians(angle_deg)
    return along(scale(heading, math.cos(angle)), cross(UP, heading), math.sin(angle))
