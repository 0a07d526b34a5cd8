"""The `roam` driver, which explores any gym alone."""

import math
from typing import TYPE_CHECKING

import numpy as np

from carsim.compiler import Records, bound, entry, kernel
from carsim.drivers.driver import check_snapshot
from carsim.drivers.steering.avoidance import LONGEST_REACH_M
from carsim.drivers.steering.behaviours import flee, position_of, separation, sway, toward, wander
from carsim.drivers.steering.chauffeur import PLAN_S
from carsim.drivers.steering.steered import Steered
from carsim.drivers.steering.territory import BORDER_M, Territory, homeward, territory_of
from carsim.units import TICK_S
from carsim.vector import Vector, add, along, clamp, length, load, ramp, scale, store, sub, unit

if TYPE_CHECKING:
    from carsim.sim.simulation import Simulation

SPEEDS_MPS = (12.0, 34.0)
MEMORY_S = 12.0
"""The time constant of the running average of where it has been."""
EXPLORATION = 0.35
"""The weight of fleeing that average, beside a weight of 1 for wandering."""

_PAST = np.dtype([("placements", "i8"), ("average", "f8", 3)])


class Roam(Steered):
    """Wanders, and with `explores` also flees from where it has been. On a road it weaves along."""

    def __init__(
        self, number: int = 0, *, explores: bool = True, sight_m: float = LONGEST_REACH_M
    ) -> None:
        super().__init__(number, sight_m=sight_m)
        self._past: Records = np.zeros(1, _PAST)
        self._exploration = EXPLORATION if explores else 0.0

    def prepare(self, sim: "Simulation") -> None:
        super().prepare(sim)
        seed = (sim.seed * 1009 + self.number) % 2**31
        territory = territory_of(sim.gym)
        self._given = (self._past, sim.cars, self.number, seed, territory, self._exploration)
        self._roam = bound(_roam, *self._given)

    def velocity(self, sim: "Simulation") -> Vector:
        if sim.road is None:
            return self._roam(*self._given)
        car = sim.cars[self.number]
        time_s, seed, ahead_m = sim.tick * TICK_S, self._given[3], car["road_m"] + 8.0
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
    pasts: Records, cars: Records, number: int, seed: int, territory: Territory, exploration: float
) -> Vector:
    past, car, position = pasts[0], cars[number], position_of(cars, number)
    if past.placements != car.placements:
        past.placements = car.placements
        store(past.average, position)
    gone = sub(position, load(past.average))
    home = homeward(position, territory, 1.0)
    average = along(load(past.average), gone, PLAN_S / MEMORY_S)
    # The border counts as well trodden, or fleeing its own trail would take it round and round.
    if length(home) > 0.0:
        beyond = along(position, unit(home), -BORDER_M)
        average = along(average, sub(beyond, average), 2.0 * length(home) * PLAN_S)
    store(past.average, average)
    time_s = car.tick * TICK_S
    wanted = wander(math.radians(car.yaw_deg), time_s, seed, 1.0)
    weight = exploration * ramp(length(gone), 0.0, 5.0)
    wanted = add(wanted, flee(position, load(past.average), weight))
    wanted = add(wanted, add(home, separation(cars, number, 10.0, 1.0)))
    return scale(unit(wanted), _speed_mps(time_s, seed))


@kernel
def _speed_mps(time_s: float, seed: int) -> float:
    share = ramp(sway(0.3 * time_s, seed + 1), -0.7, 0.7)
    return SPEEDS_MPS[0] + share * (SPEEDS_MPS[1] - SPEEDS_MPS[0])
