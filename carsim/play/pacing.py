"""Turns the time between frames into whole ticks, so that a frame rate never changes a result."""

from carsim.units import TICK_HZ

MAX_CATCH_UP_S = 0.25
"""A longer frame simulates only this much. Catching up would stall the next frame too."""
SLOW_MOTION = 0.25
MAX_AHEAD_MS = 150.0
"""How far ahead of the simulation a frame can be drawn."""


class Pacer:
    """Says how many ticks to run in each frame, and where between two ticks to draw it."""

    def __init__(self) -> None:
        self.paused = False
        self.slow = False
        self.share = 1.0
        """How far to draw from the previous tick to the latest, 0..1."""
        self._single_ticks = 0

    @property
    def rate(self) -> float:
        """Simulated seconds per real second, when not paused."""
        return SLOW_MOTION if self.slow else 1.0

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def toggle_slow_motion(self) -> None:
        self.slow = not self.slow

    def single_tick(self) -> None:
        """Pauses, and lets the next frame run one tick."""
        self.paused = True
        self._single_ticks += 1

    def ticks(self, elapsed_s: float) -> int:
        """The ticks to run for a frame that comes `elapsed_s` after the last."""
        single, self._single_ticks = self._single_ticks, 0
        if self.paused:
            self.share = 1.0  # while paused, draw the tick that the readouts show
            return single
        owed = self.share + min(max(elapsed_s, 0.0), MAX_CATCH_UP_S) * self.rate * TICK_HZ
        due, self.share = divmod(owed, 1.0)
        return single + int(due)
