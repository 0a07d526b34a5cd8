"""Live sound under the player's volume, which is no part of a pack's mix."""

from collections.abc import Callable
from dataclasses import dataclass

from carsim.audio.live.sound import LiveSound
from carsim.audio.mix_levels import BUSES, Levels, MixLevels


@dataclass
class _FadedMixLevels(MixLevels):
    volume: Callable[[], float] = lambda: 1.0

    def levels(self) -> Levels:
        levels = super().levels()
        gain = self.volume() ** 2  # so that half the slider is about half as loud
        return (*(gain * level for level in levels[: len(BUSES)]), *levels[len(BUSES) :])


class PlayerSound(LiveSound):
    volume = 1.0
    """0..1. Set it at any time."""

    @property
    def mix_levels(self) -> MixLevels:
        return self._faded

    @mix_levels.setter
    def mix_levels(self, mix_levels: MixLevels) -> None:
        parts = mix_levels.layers, mix_levels.gains_db, mix_levels.muted, mix_levels.soloed
        self._faded = _FadedMixLevels(*parts, lambda: self.volume)
