"""The `roam` driver, which explores any gym alone."""

import math
from typing import TYPE_CHECKING, Annotated

import numpy as np

from carsim.compiler import Records, bound, entry, kernel
from carsim.drivers.driver import check_snapshot
from carsim.drivers.steering.avoidance import LONGEST_REACH_M
from carsim.drivers.steering.behaviours import (
    PASSING_M,
    flee,
    position_of,
    separation,
    sway,
    toward,
    wander,
)
from carsim.drivers.steering.steered import Steered
from carsim.drivers.steering.territory import Territory, homeward, territory_of
from carsim.drivers.steering.velocity_controller import PLAN_S
from carsim.records import Array, Float32, Struct, Vector3
from carsim.sim.state import Car
from carsim.units import TICK_S
from carsim.vector import (
    Vector,
    add,
    along,
    clamp,
    length,
    load,
    ramp,
    scale,
    store,
    sub,
    unit,
)

if TYPE_CHECKING:
    from carsim.sim.simulation import Simulation

SPEEDS_MPS = (12.0, 34.0)
MEMORY_S = 12.0
"""The time constant of the running average of where it has been."""
FLEEING = 0.35
"""The weight of fleeing from that average. Wandering has a weight of 1."""
CURIOSITY = 1.6
"""The weight of heading for unvisited ground. With fleeing alone it would circle the border."""
PATCHES = 12
"""The number of patches along each side of the territory."""
WAYS = 16
NEARER = 0.7
"""In any direction, each further patch counts this much relative to the one before."""
STALE_S = 0.3
"""A patch in which it has spent this long counts half."""
ONWARD = 0.3
"""The extra weight of the way ahead. The way back has this much less."""

_Row = Annotated[Array[Float32], PATCHES]


class RoamMemory(Struct):
    placements: int
    average: Vector3
    visits_s: Annotated[Array[_Row], PATCHES]


_PAST = RoamMemory.dtype


class Roam(Steered):
    """Wanders, and with `explores` also flees from where it has been. On a road it weaves along."""

    def __init__(
        self, number: int = 0, *, explores: bool = True, sight_m: float = LONGEST_REACH_M
    ) -> None:
        super().__init__(number, sight_m=sight_m)
        self._past: Records = np.zeros(1, _PAST)
        self._explores = bool(explores)

    def prepare(self, sim: "Simulation") -> None:
        super().prepare(sim)
        manner = (self._seed, territory_of(sim.gym), self._explores, self._spacing)
        self._given = (self._past, sim.cars, self.number, *manner)
        self._roam = bound(_roam, *self._given)

    def velocity(self, sim: "Simulation") -> Vector:
        if sim.road is None:
            return self._roam(*self._given)
        car = sim.cars[self.number]
        time_s, seed, ahead_m = sim.tick * TICK_S, self._seed, car["road_m"] + 8.0
        station = sim.road.stations(ahead_m, ahead_m)[0]
        # Now and then this is off the road, where the verge and the terrain are.
        aside_m = 0.8 * station["width_m"] * sway(0.5 * time_s, seed) - car["road_offset_m"]
        heading = station["heading_rad"] + clamp(0.04 * aside_m, -0.5, 0.5)
        return toward(heading, _speed_mps(time_s, seed))

    def snapshot(self) -> bytes:
        return super().snapshot() + bytes(self._past.tobytes())

    def restore(self, snapshot: bytes) -> None:
        check_snapshot(snapshot, self._state.nbytes + _PAST.itemsize)
        super().restore(snapshot[: self._state.nbytes])
        self._past[:] = np.frombuffer(snapshot[self._state.nbytes :], _PAST)


@entry
def _roam(
    pasts: Array[RoamMemory],
    cars: Array[Car],
    number: int,
    seed: int,
    territory: Territory,
    explores: bool,
    spacing: float,
) -> Vector:
    past, car, position = pasts[0], cars[number], position_of(cars, number)
    if past.placements != car.placements:
        past.placements = car.placements
        store(past.average, position)
    gone = sub(position, load(past.average))
    store(past.average, along(load(past.average), gone, PLAN_S / MEMORY_S))
    time_s, yaw = car.tick * TICK_S, math.radians(car.yaw_deg)
    wanted = wander(yaw, time_s, seed, 1.0)
    if explores:
        wanted = add(wanted, flee(position, load(past.average), FLEEING * ramp(length(gone), 0, 5)))
        wanted = along(wanted, _freshest_way(past.visits_s, position, yaw, territory), CURIOSITY)
    wanted = add(wanted, homeward(position, territory, 1.0))
    wanted = add(wanted, separation(cars, number, 10.0 * spacing, 1.0, PASSING_M * spacing))
    return scale(unit(wanted), _speed_mps(time_s, seed))


@kernel
def _freshest_way(
    visits_s: Array[_Row], position: Vector, yaw: float, territory: Territory
) -> Vector:
    """Counts the time in this patch, and finds the direction with the most unvisited ground."""
    west, south, east, north = territory
    size = ((east - west) / PATCHES, (north - south) / PATCHES, 1.0)
    column, row = _patch_at(position, territory, size)
    if column >= 0:
        visits_s[column][row] += PLAN_S
    most, best = -math.inf, toward(yaw, 1.0)
    for number in range(WAYS):
        heading = math.tau * number / WAYS
        way, fresh = toward(heading, 1.0), 0.0
        for step in range(1, PATCHES):
            column, row = _patch_at(along(position, way, step * max(size)), territory, size)
            if column >= 0:
                fresh += NEARER**step / (1.0 + visits_s[column][row] / STALE_S)
        fresh *= 1.0 + ONWARD * math.cos(heading - yaw)
        if fresh > most:
            most, best = fresh, way
    return best


@kernel
def _patch_at(place: Vector, territory: Territory, size: Vector) -> tuple[int, int]:
    """Its column and row, or -1 for both outside the territory."""
    column = math.floor((place[0] - territory[0]) / size[0])
    row = math.floor((place[1] - territory[1]) / size[1])
    return (column, row) if min(column, row) >= 0 and max(column, row) < PATCHES else (-1, -1)


@kernel
def _speed_mps(time_s: float, seed: int) -> float:
    share = ramp(sway(0.3 * time_s, seed + 1), -0.7, 0.7)
    return SPEEDS_MPS[0] + share * (SPEEDS_MPS[1] - SPEEDS_MPS[0])
