"""Puts a car somewhere: on a spawn, at an exact start, or on the ground."""

import math
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, NamedTuple, cast

import numpy as np

from carsim.car.model import Model
from carsim.car.placing import ride_height_m, start_rolling
from carsim.car.size import STANDARD
from carsim.collision.ground import Hit
from carsim.compiler import Records, bound, entry
from carsim.errors import InputError, unknown
from carsim.records import Array
from carsim.sim.start import Start, Triple
from carsim.sim.state import CAR, Car, LapProgress
from carsim.vector import (
    FORWARD,
    UP,
    ZERO,
    Axes,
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
LOOK_ABOVE_M = 1.5
LOOK_BELOW_M = 2.5
"""Ground is looked for this far above and below a spawn, for a car of the standard height."""

_KEPT = (
    *("tick", "jumps", "jump_s", "jump_m", "landing_mps", "landing_tilt_deg", "bottom_outs"),
    *("impacts_mps", "road_m", "resets", "placements", "work_jpkg"),
)
_PROGRESS = (
    *("boost_used", "distance_m", "score", "checkpoints", "road_best_m"),
    *(LapProgress.dtype.names or ()),
)


Ray = Callable[[Vector, Vector, float], Hit | None]
Slot = tuple[float, float, float]
"""How far behind a start a car stands, to its left and above it, in metres."""


class Pose(NamedTuple):
    position: Vector
    orientation: tuple[float, float, float, float]


class Site(NamedTuple):
    """A point on the ground, and the axes of a car that stands there."""

    point: Vector
    axes: Axes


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
    """A horizontal direction, `yaw_deg` to the left of the world's x (or of its z, if x is up)."""
    ahead = unit(flatten(FORWARD if abs(up[0]) < 0.9 else UP, up))
    yaw = math.radians(yaw_deg)
    return along(scale(ahead, math.cos(yaw)), cross(up, ahead), math.sin(yaw))


def level_heading(yaw_deg: float) -> Vector:
    return (math.cos(math.radians(yaw_deg)), math.sin(math.radians(yaw_deg)), 0.0)


def whereabouts(position: Any, orientation: Any) -> tuple[Vector, Vector]:
    """A pose as a point and a horizontal heading. It works for a car that stands on its nose."""
    ahead, _, up = axes_of(orientation)
    heading = flatten(ahead, UP)
    heading = unit(heading if dot(heading, heading) > 0.01 else flatten(up, UP))
    return _vector(position), _vector(heading)


def site_on(point: Vector, normal: Vector, heading: Vector) -> Site:
    left = unit(cross(normal, heading))
    return Site(point, (cross(left, normal), left, normal))


def site_near(
    point: Vector, heading: Vector, model: Model, ray: Ray, up: Vector = UP
) -> Site | None:
    """A site on the ground just above or below a point.

    Roofs that the car fits under are skipped.
    """
    height_m = float(model.dimensions.height_m)
    starts_m = [LOOK_ABOVE_M * (height_m / STANDARD.height_m)]
    if roof := ray(along(point, up, height_m), up, starts_m[0] - height_m):
        starts_m.insert(0, height_m + roof.distance_m / 2)
    below_m, down = LOOK_BELOW_M * max(height_m / STANDARD.height_m, 1.0), scale(up, -1.0)
    for above_m in starts_m:
        above = along(point, up, above_m)
        if hit := ray(above, down, above_m + below_m):
            return site_on(along(above, down, hit.distance_m), hit.normal, heading)
    return None


def pose_on(site: Site, model: Model, g: float, up: Vector = UP) -> Pose:
    """The pose of a car at its ride height on a site."""
    normal = site.axes[2]
    height_m = float(ride_height_m(model, g * dot(normal, up)))
    return Pose(along(site.point, normal, height_m), _from_axes(*site.axes))


def standing(
    point: Vector, heading: Vector, model: Model, g: float, ray: Ray, up: Vector = UP
) -> Pose:
    """The pose of a car at rest on the ground near `point`.

    If there is no ground, its wheels are at `point`.
    """
    site = site_near(point, heading, model, ray, up) or site_on(point, up, heading)
    return pose_on(site, model, g, up)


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
    """Teleports a car, and resets all of its state but the counters.

    Afterward, find the ground under its wheels again.
    """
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
