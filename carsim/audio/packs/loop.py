"""A piece of engine sound that repeats without a seam."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from carsim.audio.samples import RATE_HZ, Signal
from carsim.audio.wavetable import BANDWIDTH_HZ, Spectrum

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


@dataclass(frozen=True, eq=False)
class LoopSpectrum:
    """A loop as a pack stores it: only the band that is played, in a quarter of the memory."""

    bins: Spectrum
    cycles: int
    frames: int

    @classmethod
    def of(cls, sound: NDArray[np.floating], cycles: int, frames: int) -> "LoopSpectrum":
        """From a loop at any sample rate. `frames` is its length at our rate."""
        count = min(int(BANDWIDTH_HZ * frames / RATE_HZ) + 1, (len(sound) + 1) // 2)
        bins = np.fft.rfft(sound.astype(np.float32, copy=False), axis=0, norm="forward")
        return cls(bins[:count].copy(), cycles, frames)

    @property
    def seconds(self) -> float:
        return self.frames / RATE_HZ

    @property
    def rpm(self) -> float:
        return self.cycles * CYCLE_S_AT_1_RPM / self.seconds

    @property
    def rms(self) -> float:
        return float(np.linalg.norm(self.bins))

    @property
    def sound(self) -> Signal:
        """Stereo. It is computed each time."""
        return np.fft.irfft(self.bins.astype(complex), self.frames, axis=0, norm="forward")


def firing_hz(rpm: float, cylinders: int) -> float:
    return rpm / CYCLE_S_AT_1_RPM * cylinders
