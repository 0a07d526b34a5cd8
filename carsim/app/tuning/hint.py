"""Leads a newcomer from their first big landing to a what-if of it."""

import math

import numpy as np

from carsim.play.notices import Notices
from carsim.play.tuning.comparison import SECONDS
from carsim.play.tuning.target import TuningTarget
from carsim.units import TICK_HZ

BIG_JUMP_S = 1.0
_TOPIC = "what if"


class Hint:
    """It is given once, and not at all to someone who has already seen a what-if."""

    def __init__(self, target: TuningTarget, notices: Notices) -> None:
        self._target, self._notices = target, notices
        self._wanted, self._pending = True, False

    def offer(self, keys: list[str]) -> None:
        """`keys` are the labels of what is to be pressed, in turn."""
        if not self._wanted:
            return
        car = self._target.recent_cars(0.0)[-1]
        if car["jumps"] and car["jump_s"] >= BIG_JUMP_S and car["grounded"] == 4:
            self._wanted, self._pending = False, all(keys)
            if self._pending:
                words = f"What if it had another tune?\nPress {', then '.join(keys)}"
                self._notices.tell(_TOPIC, f"{words}, and drag a slider.")

    def take(self) -> int:
        """How many seconds a what-if must go back to hold the jump that was hinted at, or 0.

        By the time that the hint has been read, its jump is often older than the usual segment.
        """
        pending, self._wanted, self._pending = self._pending, False, False
        self._notices.news.pop(_TOPIC, None)
        if not pending:
            return 0
        flying = self._target.recent_cars(SECONDS.high - 1)["air_s"] > 0.8 * BIG_JUMP_S
        return math.ceil((np.argmax(flying[::-1]) + 1) / TICK_HZ) if flying.any() else 0
