"""Steering behaviours. Each gives a horizontal velocity in m/s, so they combine by adding.

They run compiled in our drivers, and as plain Python in a user's. In plain Python, NumPy records
have no attributes, so fields are read by key.
"""

import math

from carsim.compiler import kernel
from carsim.records import Array
from carsim.sim.state import Car
from carsim.vector import ZERO, Vector, add, along, clamp, dot, length, ramp, scale, sub, unit

__all__ = [
    *("add", "alignment", "arrive", "cohesion", "evade", "flee", "limited", "position_of"),
    *("pursue", "scale", "seek", "separation", "velocity_of", "wander"),
]

THERE_M = 0.4
"""Within this distance `arrive` returns zero, since a car cannot move sideways."""
PREDICTION_S = 4.0
"""The furthest ahead that another car's position is predicted."""
DODGE_S = 2.5
PASSING_M = 5.0
"""The distance between the centres of two standard cars as they pass each other."""


@kernel
def position_of(cars: Array[Car], number: int) -> Vector:
    position = cars[number]["position"]  # type: ignore[index]
    return (position[0], position[1], 0.0)


@kernel
def velocity_of(cars: Array[Car], number: int) -> Vector:
    velocity = cars[number]["velocity"]  # type: ignore[index]
    return (velocity[0], velocity[1], 0.0)


@kernel
def limited(velocity: Vector, speed_mps: float) -> Vector:
    return scale(unit(velocity), min(length(velocity), speed_mps))


@kernel
def seek(position: Vector, target: Vector, speed_mps: float) -> Vector:
    return scale(unit(_gap(position, target)), speed_mps)


@kernel
def flee(position: Vector, threat: Vector, speed_mps: float) -> Vector:
    return seek(threat, position, speed_mps)


@kernel
def arrive(position: Vector, target: Vector, speed_mps: float, braking_mps2: float = 3.0) -> Vector:
    """Like `seek`, but slows down to stop on the target."""
    distance_m = length(_gap(position, target))
    if distance_m < THERE_M:
        return ZERO
    # Steady braking, which eases off at the end so that the pedals can keep up.
    ease_mps = 1.2 * braking_mps2
    stopping_mps = math.sqrt(2.0 * braking_mps2 * distance_m + ease_mps**2) - ease_mps
    return seek(position, target, min(speed_mps, stopping_mps))


@kernel
def pursue(position: Vector, target: Vector, velocity: Vector, speed_mps: float) -> Vector:
    """Seeks where a target with this velocity will be when it is reached."""
    return seek(position, _meeting(position, target, velocity, speed_mps), speed_mps)


@kernel
def evade(position: Vector, threat: Vector, velocity: Vector, speed_mps: float) -> Vector:
    """Flees from where a threat will soon be.

    The prediction stops half way to this car. Fleeing a point behind it would lead into the threat.
    """
    ahead = sub(_meeting(position, threat, velocity, speed_mps), threat)
    return flee(
        position, add(threat, limited(ahead, 0.5 * length(_gap(position, threat)))), speed_mps
    )


@kernel
def wander(heading_rad: float, time_s: float, seed: int, speed_mps: float) -> Vector:
    """Up to 0.4 rad to either side of a heading, changing smoothly over a few seconds."""
    return toward(heading_rad + 0.4 * sway(time_s, seed), speed_mps)


@kernel
def separation(
    cars: Array[Car], number: int, radius_m: float, speed_mps: float, passing_m: float = PASSING_M
) -> Vector:
    """Away from the cars within a radius, and aside from those that would pass too near."""
    position, velocity, total = position_of(cars, number), velocity_of(cars, number), ZERO
    for other in range(len(cars)):
        if other == number:
            continue
        away = sub(position, position_of(cars, other))
        parting = sub(velocity, velocity_of(cars, other))
        if dot(away, away) < radius_m * radius_m:
            total = along(total, unit(away), ramp(length(away), radius_m, 0.0) ** 2 * 2.0)
        nearest_s = -dot(away, parting) / max(dot(parting, parting), 1e-6)
        if 0.0 < nearest_s < DODGE_S:
            miss = along(away, parting, nearest_s)
            urgency = ramp(length(miss), passing_m, 0.5 * passing_m) * ramp(nearest_s, DODGE_S, 0.0)
            # Head-on, neither side is better, so both cars keep right.
            aside = along(miss, unit((parting[1], -parting[0], 0.0)), 0.05)
            total = along(total, unit(aside), urgency)
    return limited(scale(total, speed_mps), speed_mps)


@kernel
def alignment(cars: Array[Car], number: int, radius_m: float) -> Vector:
    """The mean velocity of the other cars within a radius."""
    return _neighbours(cars, number, radius_m)[1]


@kernel
def cohesion(cars: Array[Car], number: int, radius_m: float, speed_mps: float) -> Vector:
    """Toward the middle of the other cars within a radius, at full speed from its edge."""
    return scale(_neighbours(cars, number, radius_m)[0], speed_mps / radius_m)


@kernel
def toward(heading_rad: float, speed_mps: float) -> Vector:
    return (speed_mps * math.cos(heading_rad), speed_mps * math.sin(heading_rad), 0.0)


@kernel
def sway(time_s: float, seed: int) -> float:
    """From -1 to 1, smooth, and never repeating. It has no state to save."""
    phase = float(seed % 1_000_003)
    slow, middle = math.sin(0.211 * time_s + 2.4 * phase), math.sin(0.547 * time_s + 4.1 * phase)
    return 0.45 * slow + 0.35 * middle + 0.2 * math.sin(0.809 * math.sqrt(2.0) * time_s + phase)


@kernel
def _gap(start: Vector, end: Vector) -> Vector:
    return (float(end[0] - start[0]), float(end[1] - start[1]), 0.0)


@kernel
def _meeting(position: Vector, target: Vector, velocity: Vector, speed_mps: float) -> Vector:
    gap = _gap(position, target)
    # The time t at which |gap + velocity · t| = speed · t, in a form that never divides by zero.
    receding, squared = dot(gap, velocity), dot(gap, gap)
    root = math.sqrt(max(receding**2 + (speed_mps**2 - dot(velocity, velocity)) * squared, 0.0))
    return along(target, velocity, clamp(squared / max(root - receding, 1e-9), 0.0, PREDICTION_S))


@kernel
def _neighbours(cars: Array[Car], number: int, radius_m: float) -> tuple[Vector, Vector]:
    """The mean offset and the mean velocity of the other cars within a radius."""
    position, offsets, velocities, count = position_of(cars, number), ZERO, ZERO, 0
    for other in range(len(cars)):
        offset = sub(position_of(cars, other), position)
        if other != number and dot(offset, offset) < radius_m * radius_m:
            offsets, velocities = add(offsets, offset), add(velocities, velocity_of(cars, other))
            count += 1
    return scale(offsets, 1.0 / max(count, 1)), scale(velocities, 1.0 / max(count, 1))
