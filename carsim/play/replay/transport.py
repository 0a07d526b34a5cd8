"""Where a replay is, and how it moves: play, pause, speed, scrubbing and single ticks."""

import math

from carsim.units import TICK_HZ

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
FIRST_SCRUB_RATE = 2.0
SCRUB_DOUBLING_S = 0.8
WHOLE_RUN_S = 4.0
"""At its fastest a scrub crosses the run in this time."""


class Transport:
    def __init__(self, last: int, first: int = 0) -> None:
        self.last = last
        self.position = float(first)
        """In ticks, with a fraction while it plays."""
        self.playing = True
        self.speed = 1.0
        self.grabbed = False
        """The mouse is dragging the cursor."""
        self._scrubbed_s: float | None = None

    @property
    def tick(self) -> int:
        return math.ceil(self.position)

    @property
    def share(self) -> float:
        """How far it is from the tick before `tick` to that one."""
        return 1.0 - (self.tick - self.position)

    @property
    def is_running(self) -> bool:
        """Whether it moves by itself, at `speed`."""
        return self.playing and not self.grabbed and self._scrubbed_s is None

    def seek(self, tick: float) -> None:
        self.position = float(min(max(tick, 0), self.last))

    def toggle(self) -> None:
        """Plays or pauses. At the end, it plays from the start."""
        self.playing = not self.playing
        if self.playing and self.tick >= self.last:
            self.seek(0)

    def step(self, ticks: int) -> None:
        self.playing = False
        self.seek(self.tick + ticks)

    def shift(self, steps: int) -> None:
        """Goes up or down the SPEEDS."""
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)]

    def advance(self, elapsed_s: float, scrub: float = 0.0) -> None:
        """`scrub` is from -1 to 1. Scrubbing speeds up for as long as it is held."""
        if scrub:
            held_s = self._scrubbed_s or 0.0
            fastest = max(self.last / TICK_HZ / WHOLE_RUN_S, FIRST_SCRUB_RATE)
            rate = min(FIRST_SCRUB_RATE * 2 ** min(held_s / SCRUB_DOUBLING_S, 30), fastest)
            self._scrubbed_s = held_s + elapsed_s
            self.seek(self.position + scrub * rate * min(self.speed, 1.0) * elapsed_s * TICK_HZ)
            return
        self._scrubbed_s = None
        if self.is_running:
            self.seek(self.position + self.speed * elapsed_s * TICK_HZ)
            self.playing = self.position < self.last
        else:
            self.seek(self.tick)  # while paused, draw the tick that the readouts show
