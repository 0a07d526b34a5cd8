"""Going back in a drive: rewinding while a key is held, and retrying from a mark."""

from carsim.play.drive import Drive
from carsim.play.speed_units import SpeedUnit
from carsim.units import TICK_HZ

FIRST_RATE, LAST_RATE = 1.0, 4.0
RATE_GAIN_PER_S = 1.0
"""A rewind starts slowly enough to find a moment, and then speeds up."""


class Rewinding:
    def __init__(self, drive: Drive) -> None:
        self.active = False
        self.back_s = 0.0
        """How far this rewind has gone."""
        self.retries = 0
        self._drive = drive
        self._held_s = self._owed_ticks = 0.0
        self._is_spent = False

    @property
    def left_s(self) -> float:
        return self._drive.rewindable / TICK_HZ

    def follow(self, held: bool, elapsed_s: float) -> int:
        """Call it once a frame. Returns how many ticks it went back."""
        self._is_spent &= held
        self.active = held and not self._is_spent
        if not self.active:
            self.back_s = self._held_s = self._owed_ticks = 0.0
            return 0
        rate = min(FIRST_RATE + RATE_GAIN_PER_S * self._held_s, LAST_RATE)
        self._held_s += elapsed_s
        due, self._owed_ticks = divmod(self._owed_ticks + elapsed_s * rate * TICK_HZ, 1.0)
        ticks = self._drive.rewind(int(due))
        self.back_s += ticks / TICK_HZ
        return ticks

    def mark(self, unit: SpeedUnit) -> str:
        """Marks this moment. Returns a message for the player."""
        car = self._drive.sim.cars[0]
        if car["crashed"]:
            return "Rewind to before the crash, then mark"
        self._drive.mark()
        return f"Marked at {unit.words(car['speed_mps'])}"

    def retry(self) -> bool:
        """Goes back to the mark, and returns whether there was one.

        This also ends a held rewind.
        """
        if not self._drive.retry():
            return False
        self.retries += 1
        self._is_spent, self.active = self.active, False
        return True
