"""The other cars' drivers: racers on a road, and elsewhere a flock, chasers or runaways."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from carsim.car.controls import Controls
from carsim.drivers.driver import MAX_RIVALS, Driver, check_snapshot
from carsim.drivers.steering.gym_rivals import Chaser, Flocker, Runaway
from carsim.drivers.steering.racer import Racer
from carsim.errors import unknown, whole_number

if TYPE_CHECKING:
    from carsim.sim.simulation import Simulation
    from carsim.sim.tunes import CarName

KINDS: Mapping[str, Callable[[int], Driver]] = MappingProxyType(
    {"flock": Flocker, "chasers": Chaser, "runaways": Runaway}
)


class Rival:
    """Two drivers for one car, so that it carries on when the gym changes under it."""

    def __init__(self, on_road: Driver, elsewhere: Driver) -> None:
        self.number = on_road.number
        self._on_road, self._elsewhere = on_road, elsewhere
        self._is_racing = False

    @property
    def stuck(self) -> bool:
        return (self._on_road if self._is_racing else self._elsewhere).stuck

    def controls(self, sim: "Simulation") -> Controls:
        self._is_racing = sim.road is not None
        return (self._on_road if self._is_racing else self._elsewhere).controls(sim)

    def snapshot(self) -> bytes:
        return bytes([self._is_racing]) + self._on_road.snapshot() + self._elsewhere.snapshot()

    def restore(self, snapshot: bytes) -> None:
        check_snapshot(snapshot, len(self.snapshot()))
        split = 1 + len(self._on_road.snapshot())
        self._is_racing = bool(snapshot[0])
        self._on_road.restore(snapshot[1:split])
        self._elsewhere.restore(snapshot[split:])


def dealt(cars: Sequence["CarName"], rivals: int) -> list["CarName | None"]:
    """A Simulation's `cars`: the player's, then these in turn. With none, all share one tune."""
    return [None, *(cars[index % len(cars)] if cars else None for index in range(rivals))]


def make_rivals(count: int, kind: str = "flock") -> list[Driver]:
    """Drivers for cars 1 to `count`. On a road they race, whatever their `kind`."""
    count = whole_number("The number of rivals", count, 0, MAX_RIVALS)
    if str(kind).lower() not in KINDS:
        raise unknown("kind of rival", str(kind), KINDS)
    return [Rival(Racer(number), KINDS[kind.lower()](number)) for number in range(1, count + 1)]
