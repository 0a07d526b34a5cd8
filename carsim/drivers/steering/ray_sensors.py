"""Ray sensors that follow the ground: they climb a ramp, and end at a wall or the gym's edge."""

import math
from typing import NamedTuple

from carsim.car.model import Model
from carsim.collision.bvh import Node
from carsim.collision.ground import Triangle, cast_ray
from carsim.compiler import kernel
from carsim.drivers.footprint import width_m
from carsim.records import Array
from carsim.sim.state import Car
from carsim.vector import DOWN, UP, Vector, along, axes_of, cross, dot, flatten, load, scale, unit

STEEPEST = math.cos(math.radians(42.0))
"""Ground that is steeper is a wall, even at the end of a smooth curve."""
SHARPEST = math.cos(math.radians(31.0))
"""A sharper kink than this is a wall too, since the bumpers would hit it."""
BELOW_MOUNTS_M = 0.1
ABOVE_RAMP_M = 0.3
"""How high the rays run, for wheels of the standard size."""
LEGS = 5
DEEPEST_DROP_M = 40.0
SIDE_RAD = (0.4, 1.0)


class Clearance(NamedTuple):
    """How far the way is free from the car's middle, in metres."""

    front: float
    half_left: float
    half_right: float
    left: float
    right: float
    glance: float
    """How much further the front ray on the left gets than the one on the right."""


@kernel
def look_around(
    car: Car, model: Model, nodes: Array[Node], triangles: Array[Triangle], reach_m: float
) -> Clearance:
    left = clear_distance(car, model, nodes, triangles, 0.0, 0.6 * width_m(model), reach_m)
    right = clear_distance(car, model, nodes, triangles, 0.0, -0.6 * width_m(model), reach_m)
    return Clearance(
        clear_distance(car, model, nodes, triangles, 0.0, 0.0, min(left, right)),
        clear_distance(car, model, nodes, triangles, SIDE_RAD[0], 0.0, reach_m),
        clear_distance(car, model, nodes, triangles, -SIDE_RAD[0], 0.0, reach_m),
        clear_distance(car, model, nodes, triangles, SIDE_RAD[1], 0.0, reach_m),
        clear_distance(car, model, nodes, triangles, -SIDE_RAD[1], 0.0, reach_m),
        left - right,
    )


@kernel
def clear_distance(
    car: Car,
    model: Model,
    nodes: Array[Node],
    triangles: Array[Triangle],
    angle_rad: float,
    left_m: float,
    reach_m: float,
) -> float:
    """The free distance at an angle left of the nose, from a point `left_m` beside the middle."""
    # Cast along the ground, and not along the body, which dives under braking.
    normal = load(car.ground_normal) if car.grounded else UP
    ahead = unit(flatten(axes_of(car.orientation)[0], normal))
    left = cross(normal, ahead)
    wheel_scale = model.wheels[0].scale
    start = along(load(car.position), left, left_m)
    start = along(start, normal, model.origin[2] - BELOW_MOUNTS_M * wheel_scale)
    direction = along(scale(ahead, math.cos(angle_rad)), left, math.sin(angle_rad))
    free_m = 0.0
    for _ in range(LEGS):
        leg_m, met, surface = cast_ray(nodes, triangles, start, direction, reach_m - free_m)
        if surface < 0 and not car.grounded:
            return reach_m
        if surface < 0:
            edge_m = _before_edge(nodes, triangles, start, direction, leg_m)
            return free_m + edge_m if edge_m < leg_m else reach_m
        free_m += leg_m
        if met[2] < STEEPEST or (dot(met, normal) < SHARPEST and met[2] < normal[2]):
            return free_m
        start = along(along(start, direction, leg_m), met, ABOVE_RAMP_M * wheel_scale)
        direction, normal = unit(flatten(direction, met)), met
    return reach_m


@kernel
def _before_edge(
    nodes: Array[Node],
    triangles: Array[Triangle],
    start: Vector,
    direction: Vector,
    length_m: float,
) -> float:
    """The length of a line up to the point where there is no ground below it."""
    good_m, bad_m, tried_m = 0.0, length_m, length_m
    for _ in range(6):
        point = along(start, direction, tried_m)
        if cast_ray(nodes, triangles, point, DOWN, DEEPEST_DROP_M)[2] < 0:
            bad_m = tried_m
        elif tried_m == length_m:
            return length_m
        else:
            good_m = tried_m
        tried_m = 0.5 * (good_m + bad_m)
    return good_m
