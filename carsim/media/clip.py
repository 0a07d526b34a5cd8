"""A part of a recorded run, to be seen and heard."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from carsim.play.playback import Playback
from carsim.play.replay.source import ReplaySource
from carsim.render.ghosts import GhostCar


@dataclass(frozen=True)
class Clip:
    playback: Playback
    first: int
    last: int
    hold: int = 0
    """The last picture is held for this many ticks, while sounds that have started fade out."""
    title: str = ""
    ghost: Callable[[int], GhostCar] | None = None
    """Gives a translucent car at each of the run's ticks."""

    @property
    def length(self) -> int:
        return self.last - self.first + self.hold

    def ticks(self, length: int, step: int = 1) -> Iterator[int]:
        """The run's tick at every `step` of `length` ticks. Both picture and sound follow these."""
        return (min(tick, self.last) for tick in range(self.first, self.first + length, step))


def with_original(again: Playback, original: Playback, ticks: tuple[int, int]) -> Clip:
    """A clip of a whole re-drive of these ticks, with the original as its ghost."""
    first, last = ticks
    source = ReplaySource(original, last, again, first)

    def ghost(tick: int) -> GhostCar:
        then = source.original_tick(first + tick)
        return GhostCar(original.cars_at(then)[0], tune=original.run.tune_at(then))

    return Clip(again, 0, again.ticks, ghost=ghost)
