"""The run that a replay shows: the recording, and from some tick on a re-drive of it."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from carsim.play.ghost import Ghost
from carsim.play.moves import shortest_jump_s
from carsim.play.playback import Playback
from carsim.recording.messages import Event
from carsim.recording.teleports import Teleports
from carsim.units import TICK_HZ


class ReplaySource:
    """It uses the original's ticks.

    From `first` on it shows `variant`, with the original as ghost.
    """

    def __init__(
        self, original: Playback, last: int, variant: Playback | None = None, first: int = 0
    ) -> None:
        self.original, self.variant, self.first = original, variant, first
        self.last = last if variant is None else first + variant.ticks
        events = original.run.events
        self._by_clock: Ghost | None = None
        if variant is not None:
            if self.last < last:  # it followed the line, and so left out what was rewound
                self._by_clock = Ghost(original, around=first)
            later = (replace(event, tick=event.tick + first) for event in variant.run.events)
            events = [*(event for event in events if event.tick <= first), *later]
        self.events: list[Event] = [event for event in events if event.tick <= self.last]
        self.teleports = Teleports(self.events, self.last)

    def at(self, tick: int) -> tuple[Playback, int]:
        """The run that is shown, and the tick in it."""
        if self.variant is not None and tick >= self.first:
            return self.variant, tick - self.first
        return self.original, tick

    def ghost_at(self, tick: int) -> tuple[Playback, int] | None:
        if self.variant is None or tick < self.first:
            return None
        return self.original, self.original_tick(tick)

    def original_tick(self, tick: int) -> int:
        """The original's tick at the same clock time as a tick of the variant."""
        if self._by_clock is None:
            return tick
        playback, own_tick = self.at(tick)
        return self._by_clock.tick_at(playback.clock_at(own_tick))

    def shortest_jump_s(self, tick: int) -> float:
        playback, at = self.at(tick)
        return shortest_jump_s(playback.run.tune_at(at), playback.run.gym_at(at).rules.gravity_mps2)

    def speeds_mps(self, count: int) -> list[float]:
        """The mean speed in each of `count` equal parts, without reading any block."""
        edges = np.linspace(0, max(self.last, 1), count + 1)
        speeds = _mean_speeds(self.original, edges)
        if self.variant is not None:
            later = _mean_speeds(self.variant, edges - self.first)
            speeds = np.where(edges[:-1] >= self.first, later, speeds)
        return list(speeds.tolist())


def is_lost(playback: Playback, tick: int) -> bool:
    """Whether a tick is in a damaged part of the file."""
    return any(lost < tick < found for lost, found in playback.run.gaps)


def _mean_speeds(playback: Playback, edges: NDArray[np.float64]) -> NDArray[np.float64]:
    heads = playback.run.heads
    driven_m = np.interp(edges, [0, *(h.last for h in heads)], [0, *(h.distance_m for h in heads)])
    return np.asarray(np.diff(driven_m) / np.diff(edges) * TICK_HZ)
