"""Live sound under the player's volume, which is no part of a pack's mix."""

from collections.abc import Callable
from dataclasses import dataclass

from carsim.audio.desk import BUSES, Desk, Levels
from carsim.audio.live.sound import LiveSound


@dataclass
class _FadedDesk(Desk):
    volume: Callable[[], float] = lambda: 1.0

    def levels(self) -> Levels:
        levels = super().levels()
        gain = self.volume() ** 2  # so that half the slider is about half as loud
        return (*(gain * level for level in levels[: len(BUSES)]), *levels[len(BUSES) :])


class PlayerSound(LiveSound):
    volume = 1.0
    """0..1. Set it at any time."""

    @property
    def desk(self) -> Desk:
        return self._faded

    @desk.setter
    def desk(self, desk: Desk) -> None:
        parts = desk.layers, desk.gains_db, desk.muted, desk.soloed
        self._faded = _FadedDesk(*parts, lambda: self.volume)
