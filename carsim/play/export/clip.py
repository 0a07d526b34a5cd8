"""A part of a recorded run, to be seen and heard."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from carsim.play.ghost import Ghost
from carsim.play.playback import Playback
from carsim.recording.run import Run

_LEAPS = frozenset({"restart", "recover", "put_back", "restore", "reset"})
"""Events at which the car is somewhere else."""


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


def unbroken(run: Run, tick: int) -> range:
    """The ticks around this one in which the first car gets everywhere by driving."""
    events = run.events
    index = bisect_right(events, tick, key=lambda event: event.tick)
    earlier = (events[at] for at in range(index - 1, -1, -1))
    later = (events[at] for at in range(index, len(events)))
    return range(
        next((event.tick for event in earlier if event.kind in _LEAPS), 0),
        next((event.tick for event in later if event.kind in _LEAPS), run.ticks + 1),
    )


def with_original(again: Playback, original: Playback, first: int, followed: bool) -> Clip:
    """All of a run that was driven again from `first`, with the original as its ghost."""
    if followed and any(command.name == "restore" for command in original.run.commands):
        # The autopilot drove only what outlasted the rewinds.
        ghost, clock = Ghost(original), original.clock_at(first)
        return Clip(again, 0, again.ticks, ghost=lambda tick: ghost.car_at(clock + tick)[0])
    return Clip(again, 0, again.ticks, ghost=lambda tick: original.cars_at(first + tick)[0])
