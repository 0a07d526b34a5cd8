"""A simulation's whole state at one tick."""

from dataclasses import dataclass, field

from carsim.car.tune import Tune
from carsim.sim.start import Start
from carsim.world.gym import Gym


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Any simulation with the same number of cars can restore it, any number of times."""

    tick: int
    seed: int
    start: Start
    gym: Gym = field(repr=False)
    tune: Tune = field(repr=False)
    cars: bytes = field(repr=False)
    """Their records."""
