"""How far each input of one device is pressed, as the ticks see it."""

from collections import Counter

MIN_PRESS_TICKS = 6
"""A press lasts at least this long, so a tap that fits between two frames still moves the car."""


class Levels:
    def __init__(self) -> None:
        self.presses: Counter[str] = Counter()
        """How many times each input has been pressed."""
        self._held: dict[str, float] = {}
        self._latest: dict[str, float] = {}
        self._ticks_owed: dict[str, int] = {}

    def __getitem__(self, name: str) -> float:
        return self._latest[name] if name in self._held or name in self._ticks_owed else 0.0

    def held(self, name: str) -> float:
        """The level right now, for use between ticks. A short tap is not lengthened here."""
        return self._held.get(name, 0.0)

    def set(self, name: str, level: float) -> bool:
        """Takes an input's new level, 0..1. True if that pushed it past half-way."""
        before = self._held.pop(name, 0.0)
        if level > 0.0:
            self._held[name] = self._latest[name] = level
            if before == 0.0:
                self.presses[name] += 1
                self._ticks_owed[name] = MIN_PRESS_TICKS
        return before < 0.5 <= level

    def release_all(self) -> None:
        self._held.clear()
        self._ticks_owed.clear()

    def forget_taps(self) -> None:
        """Only what is down now will count."""
        self._ticks_owed.clear()

    def end_tick(self) -> None:
        self._ticks_owed = {name: left - 1 for name, left in self._ticks_owed.items() if left > 1}
