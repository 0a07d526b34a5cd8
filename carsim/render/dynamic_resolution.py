"""Lowers the scene's resolution while frames are too slow, and raises it again."""

from itertools import pairwise
from statistics import median

FRAMES = 15
"""It judges by the median of this many, so that a hitch changes nothing."""
HEADROOM = 1.27
"""It steps back up when frames are this much quicker than slow ones."""
FIRST_WAIT_S, LONGEST_WAIT_S = 4.0, 120.0
"""A finer step that proves slow is not tried again at once. Each time, the wait doubles."""


class DynamicResolution:
    def __init__(self) -> None:
        self.step = 0
        """How many steps coarser than its best the scene is to be drawn."""
        self._times_s: list[float] = []
        self._is_trying = False
        self._wait_s, self._next_try_s = FIRST_WAIT_S, 0.0

    def follow(self, now_s: float, steps: int, slow_fps: float) -> None:
        """Call it at every frame, with the number of coarser steps that there are."""
        times_s = self._times_s
        times_s.append(now_s)
        if len(times_s) > FRAMES:
            self._judge(now_s, median(b - a for a, b in pairwise(times_s)) * slow_fps)
            del times_s[:-1]
        self.step = min(self.step, steps)

    def skip(self) -> None:
        """Call it instead for a frame that is drawn at full size, whatever the step."""
        self._times_s.clear()

    def _judge(self, now_s: float, load: float) -> None:
        """Frames with a `load` over 1 are slow."""
        was_trying, self._is_trying = self._is_trying, False
        if load > 1.0:
            self.step += 1
            if was_trying:
                self._next_try_s = now_s + self._wait_s
                self._wait_s = min(2 * self._wait_s, LONGEST_WAIT_S)
            return
        if was_trying:
            self._wait_s = FIRST_WAIT_S
        if self.step and load * HEADROOM < 1.0 and now_s >= self._next_try_s:
            self.step, self._is_trying = self.step - 1, True
