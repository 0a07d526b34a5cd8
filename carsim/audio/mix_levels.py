"""Gain, mute and solo for each bus and each engine layer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from carsim.audio.samples import amplitude
from carsim.errors import unknown

MASTER = "master"
BUSES = ("engine", "tire", "rolling", "ice", "wind", "impact")
MIN_GAIN_DB = -60.0
MAX_GAIN_DB = 12.0
MAX_LAYERS = 32

Levels = Sequence[float]
"""Amplitudes: one for each of the BUSES, one for the engine's effects, then one per layer."""


@dataclass
class MixLevels:
    layers: tuple[str, ...]
    gains_db: dict[str, float]
    """For the master, every bus and every layer."""
    muted: set[str] = field(default_factory=set)
    soloed: set[str] = field(default_factory=set)

    @classmethod
    def set_to(cls, gains_db: Mapping[str, float]) -> "MixLevels":
        """Levels with these gains. Every name but the master and the buses is a layer."""
        layers = tuple(name for name in gains_db if name != MASTER and name not in BUSES)
        return cls(layers, dict(gains_db))

    def solo(self, name: str, where: str = "") -> str:
        """Solos a bus or a layer, named in any letter case, and gives its name."""
        channel = name.strip().lower()
        if channel not in (*BUSES, *self.layers):
            raise unknown("layer", name, (*BUSES, *self.layers), where)
        self.soloed.add(channel)
        return channel

    def is_heard(self, name: str) -> bool:
        if name in self.muted:
            return False
        if name in self.layers:
            alone = self._has_solo_layer()
            return self.is_heard("engine") and (name in self.soloed or not alone)
        if name == MASTER or name in self.soloed or not self.soloed:
            return True
        return name == "engine" and self._has_solo_layer()

    def levels(self) -> Levels:
        master = self._level(MASTER)
        return (
            *(master * self._level(bus) for bus in BUSES),
            0.0 if self._has_solo_layer() else 1.0,
            *(self._level(layer) for layer in self.layers),
        )

    def _level(self, name: str) -> float:
        return amplitude(self.gains_db[name]) if self.is_heard(name) else 0.0

    def _has_solo_layer(self) -> bool:
        return not self.soloed.isdisjoint(self.layers)
