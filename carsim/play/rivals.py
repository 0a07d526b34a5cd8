"""The other cars' drivers: racers, a flock, chasers or runaways."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from carsim.car.controls import Controls
from carsim.drivers.driver import MAX_RIVALS, Driver, check_snapshot
from carsim.drivers.steering.gym_rivals import Chaser, Flocker, Runaway
from carsim.drivers.steering.racer import Racer
from carsim.errors import unknown, whole_number
from carsim.world.gym import Gym

if TYPE_CHECKING:
    from carsim.sim.simulation import Simulation
    from carsim.sim.tunes import CarName

RACE = "race"
KINDS: Mapping[str, Callable[[int], Driver]] = MappingProxyType(
    {"flock": Flocker, "chasers": Chaser, "runaways": Runaway, RACE: Racer}
)


class _NotChosen(str):
    """A string that marks a default. It equals the plain name, which programs may compare with."""


DEFAULT_KIND: str = _NotChosen("flock")
"""Racers on a track, and a flock elsewhere. The plain string "flock" also flocks on a track."""


class Rival:
    """Holds two drivers for one car, so that it can continue when the gym changes."""

    def __init__(self, number: int, kind: str) -> None:
        self.number = number
        self.kind = "" if kind is DEFAULT_KIND else kind.lower()
        """Empty unless it was chosen."""
        self._racer, self._elsewhere = Racer(number), KINDS[kind.lower()](number)
        self._is_racing = False

    def races_in(self, gym: Gym) -> bool:
        on_track = gym.course is not None and not self.kind
        return gym.road is not None or on_track or self.kind == RACE

    @property
    def stuck(self) -> bool:
        return (self._racer if self._is_racing else self._elsewhere).stuck

    def controls(self, sim: "Simulation") -> Controls:
        self._is_racing = self.races_in(sim.gym)
        return (self._racer if self._is_racing else self._elsewhere).controls(sim)

    def plan_ahead(self, sim: "Simulation") -> None:
        """Does the work of its first tick now, and changes nothing."""
        state = self.snapshot()
        self.controls(sim)
        self.restore(state)

    def snapshot(self) -> bytes:
        return bytes([self._is_racing]) + self._racer.snapshot() + self._elsewhere.snapshot()

    def restore(self, snapshot: bytes) -> None:
        check_snapshot(snapshot, len(self.snapshot()))
        split = 1 + len(self._racer.snapshot())
        self._is_racing = bool(snapshot[0])
        self._racer.restore(snapshot[1:split])
        self._elsewhere.restore(snapshot[split:])


def dealt(cars: Sequence["CarName"], rivals: int) -> list["CarName | None"]:
    """A Simulation's `cars`: the player's, then these in turn. If empty, all share one tune."""
    return [None, *(cars[index % len(cars)] if cars else None for index in range(rivals))]


def chosen_kind(kind: str | None, laps: int | None) -> str:
    """With a number of laps, rivals race by default in any gym."""
    return kind or (RACE if laps else DEFAULT_KIND)


def make_rivals(count: int, kind: str = DEFAULT_KIND) -> list[Driver]:
    """Drivers for cars 1 to `count`. On a road they race, whatever their `kind`."""
    count = whole_number("The number of rivals", count, 0, MAX_RIVALS)
    if str(kind).lower() not in KINDS:
        raise unknown("kind of rival", str(kind), KINDS)
    return [Rival(number, kind) for number in range(1, count + 1)]
