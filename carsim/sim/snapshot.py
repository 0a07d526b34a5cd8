"""A simulation's whole state at one tick."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from carsim.car.tune import Tune
from carsim.sim.prop_state import MovedProps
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
    """The first car's tune. Cars without a tune of their own share it."""
    cars: bytes = field(repr=False)
    """The cars' records."""
    own_tunes: Mapping[int, Tune] = field(default_factory=dict, repr=False)
    """The tunes of cars that have their own, by car number."""
    props: MovedProps | None = field(default=None, repr=False)
    """None means that the props are at their start."""

    def in_gym(self, gym: Gym) -> Self:
        """The same moment in another gym. Props are reset, unless both gyms have the same props."""
        kept = gym is self.gym or _described(gym) == _described(self.gym)
        return replace(self, gym=gym, props=self.props if kept else None)

    @property
    def tune_set(self) -> TuneSet:
        return TuneSet(self.tune, self.own_tunes)


def _described(gym: Gym) -> list[object]:
    return [(p.kind, p.position, p.orientation, p.hull.vertices.tobytes()) for p in gym.props]
