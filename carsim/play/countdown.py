"""The countdown of a race. No tick runs during it, so it is not recorded."""

import math

from carsim.play.drive import Drive
from carsim.play.lap_race import LapRace
from carsim.play.rivals import Rival
from carsim.play.signals import Signals

COUNT_S = 3.0


class Countdown:
    def __init__(self, drive: Drive, signals: Signals) -> None:
        self._drive, self._signals = drive, signals
        self._race: LapRace | None = None
        self._left_s, self._said = 0.0, 0

    @property
    def left_s(self) -> float:
        """0 once the race is on, and in free driving."""
        drive = self._drive
        if drive.lap_race is not self._race:
            self._race, self._left_s, self._said = drive.lap_race, COUNT_S, 0
        if self._race is None or drive.clock or drive.rewound:
            self._left_s = 0.0
        return self._left_s

    def take(self, elapsed_s: float) -> float:
        """Returns the part of a frame's time that is left for driving."""
        if not (before_s := self.left_s):
            return elapsed_s
        if before_s == COUNT_S and elapsed_s:  # or the picture would stall as the lights go green
            for rival in self._drive.rivals:
                if isinstance(rival, Rival):
                    rival.plan_ahead(self._drive.sim)
        self._left_s = max(before_s - elapsed_s, 0.0)
        if (count := math.ceil(self._left_s)) != self._said or not count:
            self._said = count
            self._signals.give("count" if count else "go")
        return max(elapsed_s - before_s, 0.0)
