"""A part of a drive that can be driven again, as it was or with another tune."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from carsim.car.controls import Controls
from carsim.car.tune import Tune
from carsim.recording.run import Call, repeat, simulation_at
from carsim.sim.simulation import Simulation
from carsim.sim.snapshot import Snapshot
from carsim.sim.tunes import TuneSet

Retune = Callable[[Tune], Tune]
"""Gives the tune to use in place of one that the drive had."""
Follower = Callable[[int, Controls], Controls]
"""Given a tick and the first car's controls as they were driven, the controls to use."""


class Step(NamedTuple):
    calls: tuple[Call, ...]
    """The commands that come first."""
    controls: tuple[Controls, ...]
    """For every car."""


@dataclass(frozen=True)
class Segment:
    start: Snapshot
    cars: int
    steps: Iterable[Step]
    """It can be gone through any number of times."""

    def retuned(self, retune: Retune) -> "Segment":
        """The same start, inputs and commands, with each of the first car's tunes changed.

        Cars that share its tune follow it, and those with their own keep theirs.
        """
        start = replace(self.start, tune=retune(self.start.tune))
        return Segment(start, self.cars, _Retuned(self.steps, retune))

    def simulation(self) -> Simulation:
        """A new one, at the start. Close it when done."""
        return simulation_at(self.start, self.cars)

    def play(self, sim: Simulation, follower: Follower | None = None) -> Iterator[Step]:
        """Puts a second simulation at the start, and yields after each step that it takes."""
        sim.restore(self.start)
        for tick, driven in enumerate(self.steps):
            repeat(sim, (step := driven).calls)
            if follower:
                step = Step(step.calls, (follower(tick, step.controls[0]), *step.controls[1:]))
            sim.step(*step.controls)
            yield step


@dataclass(frozen=True)
class _Retuned:
    steps: Iterable[Step]
    retune: Retune

    def __iter__(self) -> Iterator[Step]:
        for step in self.steps:
            yield Step(tuple(map(self._call, step.calls)), step.controls) if step.calls else step

    def _call(self, call: Call) -> Call:
        name, argument = call
        if isinstance(argument, Tune):
            return name, self.retune(argument)
        if isinstance(argument, TuneSet):
            return name, replace(argument, first=self.retune(argument.first))
        if isinstance(argument, Snapshot):
            return name, replace(argument, tune=self.retune(argument.tune))
        return call
