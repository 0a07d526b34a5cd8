"""Puts a car somewhere: on a spawn, at an exact start, or back on its wheels."""

import math
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, NamedTuple, cast

import numpy as np

from carsim.car.model import Model
from carsim.car.placing import ride_height_m, start_rolling
from carsim.collision.ground import Hit
from carsim.compiler import Record, Records, bound, entry
from carsim.errors import InputError, unknown
from carsim.records import Array
from carsim.sim.start import Start, Triple
from carsim.sim.state import CAR, Car
from carsim.vector import (
    DOWN,
    FORWARD,
    UP,
    ZERO,
    Vector,
    along,
    axes_of,
    cross,
    dot,
    flatten,
    scale,
    to_world,
    unit,
)
from carsim.world.gym import Gym, Spawn

LIMITS: Mapping[str, float] = {"at": 1e7, "rpy": 1e6, "velocity": 500.0, "spin": 3000.0}

_KEPT = (
    *("tick", "jumps", "jump_s", "jump_m", "landing_mps", "landing_tilt_deg", "bottom_outs"),
    *("impacts_mps", "road_m", "resets", "placements", "work_jpkg"),
)
_PROGRESS = ("distance_m", "score", "checkpoints", "road_best_m")


Ray = Callable[[Vector, Vector, float], Hit | None]
Slot = tuple[float, float, float]
"""How far behind a start a car stands, to its left and above it, in metres."""


class Pose(NamedTuple):
    position: Vector
    orientation: tuple[float, float, float, float]


def check_start(start: Start, gym: Gym) -> Spawn:
    """Raises unless the start can be used. Returns its spawn."""
    if not isinstance(start, Start):
        raise InputError(f'A start must be a carsim.Start, as in Start("gap"), not {start!r:.60}.')
    for name, limit in LIMITS.items():
        value = getattr(start, name)
        if value is not None and not _is_triple(value, limit):
            rule = f"three numbers from {-limit:g} to {limit:g}"
            raise InputError(f'The start\'s "{name}" must be {rule}, not {value!r:.60}.')
    if start.spawn is None:
        return gym.spawns[0]
    spawns = {spawn.name.lower(): spawn for spawn in gym.spawns}
    if str(start.spawn).lower() not in spawns:
        raise unknown("spawn", str(start.spawn), [spawn.name for spawn in gym.spawns], gym.name)
    return spawns[str(start.spawn).lower()]


def start_pose(start: Start, spawn: Spawn, slot: Slot, model: Model, g: float, ray: Ray) -> Pose:
    rpy = start.rpy or (0.0, 0.0, spawn.yaw_deg if start.at is None else 0.0)
    yaw = math.radians(rpy[2])
    ahead, left = (math.cos(yaw), math.sin(yaw), 0.0), (-math.sin(yaw), math.cos(yaw), 0.0)
    x, y, z = spawn.position if start.at is None else start.at
    point = along(along((x, y, z + slot[2]), ahead, -slot[0]), left, slot[1])
    if start.at is not None:
        return Pose(point, _quaternion(rpy))
    pose = standing(point, ahead, model, g, ray)
    return pose._replace(orientation=_quaternion(rpy)) if any(rpy[:2]) else pose


def check_place(position: Any, yaw_deg: float) -> Vector:
    """Raises unless a car can be put there. Returns the position as a tuple."""
    point = Start(at=position).at
    if not _is_triple(point, LIMITS["at"]):
        rule = f"three numbers from {-LIMITS['at']:g} to {LIMITS['at']:g}"
        raise InputError(f'"position" must be {rule}, not {position!r:.60}.')
    if not _is_triple((0.0, 0.0, yaw_deg), LIMITS["rpy"]):
        raise InputError(f'"yaw_deg" must be a number of degrees, not {yaw_deg!r:.60}.')
    return _vector(point)


def heading_about(up: Vector, yaw_deg: float) -> Vector:
    """Level, and turned to the left from the world's x, or from its z if x is up."""
    ahead = unit(flatten(FORWARD if abs(up[0]) < 0.9 else UP, up))
    yaw = math.radians(yaw_deg)
    return along(scale(ahead, math.cos(yaw)), cross(up, ahead), math.sin(yaw))


def standing(
    point: Vector, heading: Vector, model: Model, g: float, ray: Ray, up: Vector = UP
) -> Pose:
    """Settled on the ground at about `point`, or with the wheels at it if there is no ground."""
    normal, above, down = up, along(point, up, 1.5), scale(up, -1.0)
    if hit := ray(above, down, 4.0):
        point, normal = along(above, down, hit.distance_m), hit.normal
    height_m = float(ride_height_m(model, g * dot(normal, up)))
    left = unit(cross(normal, heading))
    return Pose(along(point, normal, height_m), _from_axes(cross(left, normal), left, normal))


def upright_pose(car: Record, model: Model, g: float, ray: Ray) -> Pose | None:
    """On the nearest level ground below or around the car, if there is any."""
    ahead, _, up = axes_of(car["orientation"])
    heading = flatten(ahead, UP)
    heading = unit(heading if dot(heading, heading) > 0.01 else flatten(up, UP))
    side = cross(UP, heading)
    for radius_m in (0.0, 3.0, 6.0, 12.0, 24.0):
        for back, left in ((1, 0), (0, 1), (0, -1), (-1, 0))[: 4 if radius_m else 1]:
            above = along(along(_vector(car["position"]), heading, -back * radius_m), UP, 1.0)
            above = along(above, side, left * radius_m)
            point = _room_to_stand(above, heading, float(model.dimensions.wheelbase_m), ray)
            if point is not None:
                return standing(point, heading, model, g, ray)
    return None


def place(
    cars: Records,
    number: int,
    pose: Pose,
    models: Records,
    velocity: Triple | None = None,
    spin_dps: Triple | None = None,
    *,
    keep_progress: bool = False,
) -> None:
    """Forgets all but the car's counters. The ground must then be sensed again."""
    fresh: Records = np.zeros(1, CAR)
    for name in (*_KEPT, *(_PROGRESS if keep_progress else ())):
        fresh[name] = cars[name][number]
    fresh["placements"] += 1
    fresh["position"], fresh["orientation"] = pose
    fresh["spin"] = to_world(axes_of(pose.orientation), _vector(np.radians(spin_dps or ZERO)))
    arguments = (fresh, models[number : number + 1], _vector(velocity or ZERO))
    bound(_start_rolling, *arguments)(*arguments)
    cars[number] = fresh[0]


@entry
def _start_rolling(cars: Array[Car], models: Array[Model], velocity: Vector) -> None:
    start_rolling(cars[0], models[0], velocity)


def _is_triple(value: object, limit: float) -> bool:
    parts = value if isinstance(value, tuple) else ()
    return len(parts) == 3 and all(
        isinstance(v, Real) and -limit <= cast(float, v) <= limit for v in parts
    )


def _room_to_stand(above: Vector, heading: Vector, wheelbase_m: float, ray: Ray) -> Vector | None:
    """The ground below a point, if it is fairly level and has room for a car."""
    hit = ray(above, DOWN, 500.0)
    if hit is None or hit.normal[2] < 0.85:
        return None
    point, side = along(above, DOWN, hit.distance_m), unit(cross(hit.normal, heading))
    middle, ahead = along(point, hit.normal, 0.6), cross(side, hit.normal)
    for forward, left in ((1, 0), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)):
        corner = along(along((0.0, 0.0, 0.0), ahead, forward * wheelbase_m * 0.85), side, left)
        blocked = ray(middle, unit(corner), math.hypot(*corner))
        if blocked or not ray(along(middle, corner, 0.7), DOWN, 1.2):
            return None
    return point


def _vector(values: Any) -> Vector:
    return (float(values[0]), float(values[1]), float(values[2]))


def _quaternion(rpy_deg: Triple) -> tuple[float, float, float, float]:
    cr, cp, cy = (math.cos(math.radians(angle) / 2) for angle in rpy_deg)
    sr, sp, sy = (math.sin(math.radians(angle) / 2) for angle in rpy_deg)
    return (
        sr * cp * cy - cr * sp * sy,
        cr * sp * cy + sr * cp * sy,
        cr * cp * sy - sr * sp * cy,
        cr * cp * cy + sr * sp * sy,
    )


def _from_axes(ahead: Vector, left: Vector, up: Vector) -> tuple[float, float, float, float]:
    angles = math.atan2(left[2], up[2]), -math.asin(ahead[2]), math.atan2(ahead[1], ahead[0])
    return _quaternion(_vector(np.degrees(angles)))
