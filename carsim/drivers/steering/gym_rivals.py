"""Rivals for the gyms: a flock, chasers and runaways. All three react to the player.

Distances are for cars of the standard size, and `spacing` multiplies them.
"""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

from carsim.compiler import bound, entry, kernel
from carsim.drivers.steering.behaviours import (
    PASSING_M,
    alignment,
    cohesion,
    evade,
    limited,
    position_of,
    pursue,
    seek,
    separation,
    velocity_of,
    wander,
)
from carsim.drivers.steering.steered import Steered
from carsim.drivers.steering.territory import Territory, homeward, territory_of
from carsim.records import Array
from carsim.sim.state import Car
from carsim.units import TICK_S
from carsim.vector import ZERO, Vector, add, along, clamp, length, ramp, scale, sub, unit

if TYPE_CHECKING:
    from carsim.sim.simulation import Simulation

PLAYER = 0
FLOCK_MPS = 17.0
FLOCK_SIGHT_M = 60.0
SEPARATION_M = 13.0
PLAYER_RANGE_M = (70.0, 160.0)
"""A rival turns back over this range of distances from the player, so that it stays in sight."""
CHASE_MPS = 32.0
RAM_MPS = 7.0
"""A lunging chaser is this much faster than the player: enough to push, but not to wreck."""
HEAD_START_M = 25.0
LURKING_M = 14.0
LUNGE_EVERY_S = 9.0
LUNGE_SHARE = 0.35
RUNAWAY_MPS = (9.0, 27.0)
FRIGHT_M = (80.0, 35.0)


@entry
def _flock(
    cars: Array[Car], number: int, seed: int, territory: Territory, spacing: float
) -> Vector:
    position, sight_m = position_of(cars, number), FLOCK_SIGHT_M * spacing
    wanted = add(_stroll(cars, number, seed, 0.3 * FLOCK_MPS), alignment(cars, number, sight_m))
    wanted = add(wanted, cohesion(cars, number, sight_m, 0.7 * FLOCK_MPS))
    wanted = add(wanted, _stay_near_player(cars, position, spacing, FLOCK_MPS))
    # Left behind by a fast player, it hurries.
    keeping_up = (
        length(velocity_of(cars, PLAYER)) + 0.1 * _from_player_m(cars, position, spacing) - 3.0
    )
    speed = max(FLOCK_MPS, min(keeping_up, length(velocity_of(cars, PLAYER)) * 1.3))
    return add(scale(unit(wanted), speed), _keep_apart(cars, number, spacing, FLOCK_MPS))


@entry
def _chase(
    cars: Array[Car], number: int, seed: int, territory: Territory, spacing: float
) -> Vector:
    position, quarry = position_of(cars, number), velocity_of(cars, PLAYER)
    distance_m = _from_player_m(cars, position, spacing)
    if cars[PLAYER].distance_m < HEAD_START_M:
        return ZERO
    closing_mps = 0.5 * (distance_m - LURKING_M)
    # Between lunges it stays back, or it would keep pushing the player along.
    if (cars[number].tick * TICK_S / LUNGE_EVERY_S + 0.382 * number) % 1.0 < LUNGE_SHARE:
        closing_mps = max(closing_mps, RAM_MPS)
    speed = clamp(length(quarry) + closing_mps, 0.0, max(CHASE_MPS, length(quarry) + RAM_MPS))
    wanted = pursue(position, position_of(cars, PLAYER), quarry, speed)
    apart = _keep_apart(cars, number, spacing, 0.4 * speed * ramp(distance_m, 8.0, 14.0))
    return limited(add(wanted, apart), speed)


@entry
def _run_away(
    cars: Array[Car], number: int, seed: int, territory: Territory, spacing: float
) -> Vector:
    position = position_of(cars, number)
    fright = ramp(_from_player_m(cars, position, spacing), FRIGHT_M[0], FRIGHT_M[1])
    away = evade(position, position_of(cars, PLAYER), velocity_of(cars, PLAYER), RUNAWAY_MPS[1])
    wanted = along(_stroll(cars, number, seed, 1.0), unit(away), 1.5 * fright)
    wanted = add(
        wanted,
        add(_stay_near_player(cars, position, spacing, 0.6), homeward(position, territory, 1.5)),
    )
    hurry = max(
        fright,
        ramp(_from_player_m(cars, position, spacing), PLAYER_RANGE_M[1], 1.5 * PLAYER_RANGE_M[1]),
    )
    speed = RUNAWAY_MPS[0] + hurry * (RUNAWAY_MPS[1] - RUNAWAY_MPS[0])
    return add(scale(unit(wanted), speed), _keep_apart(cars, number, spacing, speed))


@kernel
def _stroll(cars: Array[Car], number: int, seed: int, speed_mps: float) -> Vector:
    car = cars[number]
    return wander(math.radians(car.yaw_deg), car.tick * TICK_S, seed, speed_mps)


@kernel
def _keep_apart(cars: Array[Car], number: int, spacing: float, speed_mps: float) -> Vector:
    return separation(cars, number, SEPARATION_M * spacing, speed_mps, PASSING_M * spacing)


@kernel
def _from_player_m(cars: Array[Car], position: Vector, spacing: float) -> float:
    """The distance to the player, scaled to cars of the standard size."""
    return length(sub(position_of(cars, PLAYER), position)) / spacing


@kernel
def _stay_near_player(
    cars: Array[Car], position: Vector, spacing: float, speed_mps: float
) -> Vector:
    pull = ramp(_from_player_m(cars, position, spacing), PLAYER_RANGE_M[0], PLAYER_RANGE_M[1])
    return seek(position, position_of(cars, PLAYER), 2.0 * pull * speed_mps)


class _GymRival(Steered):
    _WANTS: ClassVar[Callable[[Array[Car], int, int, Territory, float], Vector]]

    def prepare(self, sim: "Simulation") -> None:
        super().prepare(sim)
        self._given = (sim.cars, self.number, self._seed, territory_of(sim.gym), self._spacing)
        self._wants = bound(type(self)._WANTS, *self._given)

    def velocity(self, sim: "Simulation") -> Vector:
        return self._wants(*self._given)


class Flocker(_GymRival):
    """Stays with the nearby cars, including the player's, but keeps its distance from each."""

    _WANTS = _flock


class Chaser(_GymRival):
    """Gives the player a head start, then cuts them off, and rams now and then."""

    _WANTS = _chase

    def __init__(self, number: int) -> None:
        super().__init__(number, rams=PLAYER)


class Runaway(_GymRival):
    """Drives slowly within sight of the player, and flees when the player comes near."""

    _WANTS = _run_away
