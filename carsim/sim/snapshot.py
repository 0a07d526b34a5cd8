"""A simulation's whole state at one tick."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from carsim.car.tune import Tune
from carsim.sim.start import Start
from carsim.sim.tunes import TuneSet
from carsim.world.gym import Gym


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Any simulation with the same number of cars can restore it, any number of times."""

    tick: int
    seed: int
    start: Start
    gym: Gym = field(repr=False)
    tune: Tune = field(repr=False)
    """The first car's, which any car without its own shares."""
    cars: bytes = field(repr=False)
    """Their records."""
    own_tunes: Mapping[int, Tune] = field(default_factory=dict, repr=False)
    """By the car's number."""

    @property
    def tune_set(self) -> TuneSet:
        return TuneSet(self.tune, self.own_tunes)
