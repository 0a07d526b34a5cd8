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
    """The first car's, which any car without its own shares."""
    cars: bytes = field(repr=False)
    """Their records."""
    own_tunes: Mapping[int, Tune] = field(default_factory=dict, repr=False)
    """By the car's number."""
    props: MovedProps | None = field(default=None, repr=False)
    """None has them as at the start."""

    def in_gym(self, gym: Gym) -> Self:
        """The same moment on other ground. Props go to their start, unless they are the same."""
        kept = gym is self.gym or _described(gym) == _described(self.gym)
        return replace(self, gym=gym, props=self.props if kept else None)

    @property
    def tune_set(self) -> TuneSet:
        return TuneSet(self.tune, self.own_tunes)


def _described(gym: Gym) -> list[object]:
    return [(p.kind, p.position, p.orientation, p.hull.vertices.tobytes()) for p in gym.props]
