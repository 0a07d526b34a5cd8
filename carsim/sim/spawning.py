"""Moves a spawn that is under or inside the ground onto it."""

import math
from dataclasses import replace

from carsim.sim.placement import level_heading
from carsim.sim.recovery import nearby_site
from carsim.sim.room import FAR_M, Room
from carsim.vector import DOWN, UP, Vector, along
from carsim.world.gym import Gym, Spawn

NOTED_SHARE = 0.1
"""A spawn buried by less than this share of the car's height counts as on the ground."""


def usable_spawn(spawn: Spawn, room: Room) -> Spawn:
    """The spawn, moved if a car cannot start there.

    A spawn in a tunnel, under a bridge or in the air is not moved.
    """
    heading = level_heading(spawn.yaw_deg)
    site = room.site_near(spawn.position, heading)
    point = spawn.position if site is None else site.point
    if room.is_buried(point) or (site is None and _is_underneath(spawn, room)):
        point = room.level_above(point) or point
        site = room.site_near(point, heading)
    if site is not None and room.is_blocked(site):
        low = along(point, UP, 0.1 * room.car.height_m)
        if free := nearby_site(room, low, heading):
            x, y, _ = free.axes[0]
            return replace(spawn, position=free.point, yaw_deg=math.degrees(math.atan2(y, x)))
    is_deep = point[2] - spawn.position[2] > NOTED_SHARE * room.car.height_m
    return replace(spawn, position=point) if is_deep else spawn


def moved_note(gym: Gym, spawn: Spawn, moved: Spawn) -> str:
    """Empty unless the gym's file gave a spawn that had to move."""
    if moved == spawn or not spawn.given:
        return ""
    return (
        f'{gym.files[0].name if gym.files else gym.name}: spawn "{spawn.name}" at '
        f"{_shown(spawn.position)} is under or inside the ground, so the car starts at "
        f'{_shown(moved.position)}. Change its "position" to that.'
    )


def _is_underneath(spawn: Spawn, room: Room) -> bool:
    """Whether a spawn in the air is below the ground.

    A spawn from the gym's file may be meant to drop to a lower floor.
    """
    above, below = (room.ray(spawn.position, way, FAR_M) for way in (UP, DOWN))
    if above is None or below is None:
        return above is not None
    return not spawn.given and above.distance_m < below.distance_m


def _shown(point: Vector) -> str:
    return f"[{', '.join(f'{round(part, 2) + 0.0:g}' for part in point)}]"
