"""A race over some laps: who is where, and who has finished."""

from collections.abc import Sequence
from typing import NamedTuple

from carsim.drivers.driver import Driver
from carsim.play.rivals import Rival
from carsim.sim.simulation import Simulation
from carsim.units import TICK_S

DEFAULT_LAPS = 3


class Standing(NamedTuple):
    number: int
    """The car's number."""
    done_m: float
    finished_s: float | None
    """The finishing time, from the start of the race."""


class LapRace:
    def __init__(self, sim: Simulation, laps: int, entrants: Sequence[int]) -> None:
        assert sim.course is not None
        self.laps = laps if sim.course.closed else 1
        self._cars, self._length_m, self._entrants = sim.cars, sim.course.length_m, entrants
        self._finished_s: dict[int, float] = {}

    @classmethod
    def of(cls, sim: Simulation, rivals: Sequence[Driver], laps: int | None) -> "LapRace | None":
        """A race, if `laps` asks for one or if there are racing rivals. Otherwise None."""
        racers = [r.number for r in rivals if isinstance(r, Rival) and r.races_in(sim.gym)]
        if sim.course is None or laps == 0 or not (laps or racers):
            return None
        others = [rival.number for rival in rivals if not isinstance(rival, Rival)]
        return cls(sim, laps or DEFAULT_LAPS, [0, *racers, *others])

    @property
    def standings(self) -> list[Standing]:
        """The leader first."""
        done_m = (self._cars["laps"] * self._length_m + self._cars["lap_m"]).tolist()
        everyone = [Standing(n, done_m[n], self._finished_s.get(n)) for n in self._entrants]
        return sorted(everyone, key=lambda s: (s.finished_s is None, s.finished_s or -s.done_m))

    @property
    def place(self) -> int:
        """The first car's position in the race, from 1."""
        return 1 + [standing.number for standing in self.standings].index(0)

    @property
    def finished_s(self) -> float | None:
        """The first car's time for the whole race."""
        return self._finished_s.get(0)

    def follow(self, began_tick: int) -> None:
        """Call it whenever a car may have ended a lap, or time has jumped."""
        for number, laps in enumerate(self._cars["laps"].tolist()):
            if laps < self.laps:
                self._finished_s.pop(number, None)
            elif number not in self._finished_s:
                ended_s = float(self._cars["lap_ended_s"][number])
                self._finished_s[number] = ended_s - began_tick * TICK_S
