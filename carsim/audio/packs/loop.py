"""A piece of engine sound that repeats without a seam."""

from dataclasses import dataclass

from carsim.audio.samples import RATE_HZ, Signal

CYCLE_S_AT_1_RPM = 120.0
"""A four-stroke cycle is two turns of the crank, in which every cylinder fires once."""


@dataclass(frozen=True, eq=False)
class EngineLoop:
    sound: Signal
    """Stereo, with the crank at a steady speed."""
    cycles: int

    @property
    def seconds(self) -> float:
        return len(self.sound) / RATE_HZ

    @property
    def rpm(self) -> float:
        return self.cycles * CYCLE_S_AT_1_RPM / self.seconds


def firing_hz(rpm: float, cylinders: int) -> float:
    return rpm / CYCLE_S_AT_1_RPM * cylinders
