"""Lowers the scene's resolution while frames are too slow, and raises it again."""

from itertools import pairwise
from statistics import median

FRAMES = 15
"""It judges by the median of this many, so that a hitch changes nothing."""
SLOW_S = 1 / 33
QUICK_S = 1 / 42
"""A step changes a frame's time by under a quarter, so a step back up is not slow at once."""


class DynamicResolution:
    def __init__(self) -> None:
        self.step = 0
        """How many steps coarser than its best the scene is to be drawn."""
        self._times_s: list[float] = []

    def follow(self, now_s: float, steps: int) -> None:
        """Call it at every frame, with the number of coarser steps that there are."""
        times_s = self._times_s
        times_s.append(now_s)
        if len(times_s) > FRAMES:
            frame_s = median(b - a for a, b in pairwise(times_s))
            self.step += (frame_s > SLOW_S) - (frame_s < QUICK_S)
            del times_s[:-1]
        self.step = min(max(self.step, 0), steps)
