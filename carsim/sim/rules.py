"""A gym's rules: progress along the road, checkpoints, score, and what counts as a crash."""

import math

from carsim.car.model import Model
from carsim.car.size import STANDARD
from carsim.collision.bvh import Node
from carsim.collision.ground import Triangle
from carsim.compiler import kernel
from carsim.records import Array
from carsim.sim.overlap import meets_box
from carsim.sim.state import CRASHES, Car
from carsim.units import TICK_S
from carsim.vector import Axes, add, clamp, dot, load, sub, to_local, to_world
from carsim.world.gym import Rules
from carsim.world.road.road import STATION_M, Station

POINT_SPEED_MPS = 20.0
"""A metre of new road scores one point at this speed, and more or less in proportion."""
EDGE_M = 1.0
"""A car of standard width is on the road until its middle is this far past the edge."""
OFF_ROAD_S = 4.0
OFF_ROAD_M = 30.0
BELOW_ROAD_M = 40.0
OVERTURNED_UP = 0.35
OVERTURNED_S = 1.5
HARD_HIT_MPS = 8.0
"""Losing this much speed to a tree, rock or post is a crash."""
HIT_FADE_MPS2 = 30.0
"""The speed lost in a hit fades at this rate.

So the ticks of one hit add up, but separate touches don't.
"""
TOUCH_SHARE = 0.1
"""An object within this share of the car's width from the hull may have caused the hit."""

_EDGE_PER_WIDTH = EDGE_M / STANDARD.width_m

OFF_ROAD, ON_ROOF, TILTED, AT_CEILING, HIT_ROADSIDE = range(1, len(CRASHES))


@kernel
def follow_road(car: Car, stations: Array[Station]) -> Station:
    """Updates where the car is along the road and across it. Returns the station behind it."""
    index, top = 0, len(stations) - 2
    while index < top:
        middle = (index + top + 1) // 2
        if stations[middle].distance_m <= car.road_m:
            index = middle
        else:
            top = middle - 1
    # Search from the last position, so that the other side of a hairpin is never chosen.
    position = load(car.position)
    for _ in range(16):
        if _ahead_m(stations[index], position) < 0.0 and index > 0:
            index -= 1
        elif _ahead_m(stations[index + 1], position) >= 0.0 and index < len(stations) - 2:
            index += 1
        else:
            break
    station = stations[index]
    past_m, short_m = _ahead_m(station, position), -_ahead_m(stations[index + 1], position)
    share = clamp(past_m / max(past_m + short_m, 1e-9), 0.0, 1.0)
    car.road_m = station.distance_m + share * STATION_M
    chord, offset = (
        sub(load(stations[index + 1].position), load(station.position)),
        sub(position, load(station.position)),
    )
    car.road_offset_m = (chord[0] * offset[1] - chord[1] * offset[0]) / STATION_M
    return station


@kernel
def _ahead_m(station: Station, position: tuple[float, float, float]) -> float:
    heading = (math.cos(station.heading_rad), math.sin(station.heading_rad), 0.0)
    return dot(sub(position, load(station.position)), heading)


@kernel
def judge_road(car: Car, model: Model, station: Station) -> None:
    edge_m = _EDGE_PER_WIDTH * model.dimensions.width_m
    beyond_m = abs(car.road_offset_m) - station.width_m / 2 - edge_m
    new_m = max(car.road_m - car.road_best_m, 0.0)
    car.road_best_m += new_m
    if beyond_m <= 0.0:
        car.score += new_m * car.speed_mps / POINT_SPEED_MPS
    car.off_road_s = car.off_road_s + TICK_S if beyond_m > 0.0 else 0.0
    fallen = car.position[2] < station.position[2] - BELOW_ROAD_M
    if car.off_road_s > OFF_ROAD_S or beyond_m > OFF_ROAD_M or fallen:
        car.crashed = OFF_ROAD


@kernel
def overhang_m(car: Car, model: Model, axes: Axes, station: Station, within_s: float) -> float:
    """How far past the road's edge the hull may reach within a time."""
    left = (-math.sin(station.heading_rad), math.cos(station.heading_rad), 0.0)
    x, y, z = to_local(axes, left)
    hull = model.hull
    reach_m = dot((abs(x), abs(y), abs(z)), load(hull.box_half))
    reach_m += abs(station.curvature) * hull.radius_m**2 / 2
    middle_m = car.road_offset_m + dot((x, y, z), load(hull.box_centre))
    later_m = middle_m + dot(left, load(car.velocity)) * within_s
    return max(abs(middle_m), abs(later_m)) + reach_m - station.width_m / 2


@kernel
def judge_hits(
    car: Car, model: Model, axes: Axes, roadside: Array[Node], triangles: Array[Triangle]
) -> None:
    """Detects crashes into roadside objects.

    Only horizontal changes of velocity count, so a hard landing is not a hit.
    """
    change = sub(load(car.velocity), load(car.last_velocity))
    lost_mps, fade_mps = math.hypot(change[0], change[1]), HIT_FADE_MPS2 * TICK_S
    car.hit_mps = max(car.hit_mps - fade_mps, 0.0)
    if lost_mps > 2 * fade_mps:  # more than the tires could cause
        # A hull that is stopped early in a tick may have bounced or slid away by its end.
        near_m = TOUCH_SHARE * model.dimensions.width_m + lost_mps * TICK_S
        half = add(load(model.hull.box_half), (near_m, near_m, near_m))
        centre = add(load(car.position), to_world(axes, load(model.hull.box_centre)))
        if meets_box(roadside, triangles, centre, axes, half):
            car.hit_mps += lost_mps
    if car.hit_mps > HARD_HIT_MPS:
        car.crashed = HIT_ROADSIDE


@kernel
def judge(car: Car, axes: Axes, rules: Rules, checkpoints: Array[Array[float]]) -> None:
    if len(checkpoints):
        gap = sub(load(checkpoints[car.checkpoints % len(checkpoints)]), load(car.position))
        inside = dot(gap, gap) < rules.checkpoint_radius_m**2
        # A lone checkpoint would otherwise count on every tick.
        if inside and (len(checkpoints) > 1 or car.checkpoints == 0):
            car.checkpoints += 1
            car.score += 1.0
    overturned = car.tumbling and axes[2][2] < OVERTURNED_UP
    car.overturned_s = car.overturned_s + TICK_S if overturned else 0.0
    if rules.crash_on_roof and car.overturned_s > OVERTURNED_S:
        car.crashed = ON_ROOF
    if 0.0 < rules.crash_tilt_deg < max(abs(car.roll_deg), abs(car.pitch_deg)):
        car.crashed = TILTED
    if 0.0 < rules.ceiling_m < car.position[2]:
        car.crashed = AT_CEILING
