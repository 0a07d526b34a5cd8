"""What the viewer shows at each tick: a recorded run, and from some moment on, another tune's."""

from bisect import bisect_right
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from carsim.play.ghost import Ghost
from carsim.play.playback import Playback
from carsim.recording.messages import Event
from carsim.units import TICK_HZ

_JUMPS = ("restore", "restart", "recover", "put_back", "set_gym", "reset")
"""After any of these the car may be somewhere else."""


class Reel:
    """Its ticks are the original's. From `first` on it is `variant`, and the original its ghost."""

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
        self._jumps = sorted({event.tick for event in self.events if event.kind in _JUMPS})

    def at(self, tick: int) -> tuple[Playback, int]:
        """The run that is shown, and the tick in it."""
        if self.variant is not None and tick >= self.first:
            return self.variant, tick - self.first
        return self.original, tick

    def ghost_at(self, tick: int) -> tuple[Playback, int] | None:
        if self.variant is None or tick < self.first:
            return None
        if self._by_clock is not None:
            tick = self._by_clock.tick_at(self.variant.clock_at(tick - self.first))
        return self.original, tick

    def unbroken(self, tick: int) -> range:
        """The ticks around this one in which the car gets everywhere by driving."""
        index = bisect_right(self._jumps, tick)
        end = self._jumps[index] if index < len(self._jumps) else self.last + 1
        return range(self._jumps[index - 1] if index else 0, end)

    def speeds_mps(self, count: int) -> list[float]:
        """The mean speed in each of so many equal parts, without reading any block."""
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
