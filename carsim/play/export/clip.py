"""A part of a recorded run, to be seen and heard."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from carsim.play.ghost import Ghost
from carsim.play.playback import Playback


@dataclass(frozen=True)
class Clip:
    playback: Playback
    first: int
    last: int
    hold: int = 0
    """For this many more ticks the last picture stays, and only what has already struck sounds."""
    title: str = ""
    ghost: Callable[[int], np.void] | None = None
    """Gives the CAR record of a translucent car, at each of the run's ticks."""

    @property
    def length(self) -> int:
        return self.last - self.first + self.hold

    def ticks(self, length: int, step: int = 1) -> Iterator[int]:
        """The run's tick at every `step` of `length` ticks. Picture and sound both keep to it."""
        return (min(tick, self.last) for tick in range(self.first, self.first + length, step))


def with_original(again: Playback, original: Playback, first: int, followed: bool) -> Clip:
    """All of a run that was driven again from `first`, with the original as its ghost."""
    if followed and any(command.name == "restore" for command in original.run.commands):
        # The autopilot drove only what outlasted the rewinds.
        ghost, clock = Ghost(original), original.clock_at(first)
        return Clip(again, 0, again.ticks, ghost=lambda tick: ghost.car_at(clock + tick)[0])
    return Clip(again, 0, again.ticks, ghost=lambda tick: original.cars_at(first + tick)[0])
