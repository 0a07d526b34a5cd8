"""Tracks the crankshaft's position through a recording, and uses that to make a loop."""

import math
from typing import NamedTuple

import numpy as np

from carsim.audio.packs.loop import LoopSpectrum
from carsim.audio.packs.resampling import Sound, read_at
from carsim.audio.samples import RATE_HZ, Signal
from carsim.audio.wavetable import BANDWIDTH_HZ, quick_size

MIN_CYCLES = 2
SEAM_S = 0.04
_STEPS_A_CYCLE = 16


class Crank(NamedTuple):
    """The crank's position at some moments. Between them it turns at a constant speed."""

    times_s: Signal
    cycles: Signal

    @classmethod
    def steady(cls, seconds: float, cycle_hz: float) -> "Crank":
        return cls(np.array([0.0, seconds]), np.array([0.0, seconds * cycle_hz]))

    @property
    def span(self) -> float:
        return float(self.cycles[-1] - self.cycles[0])

    @property
    def mean_hz(self) -> float:
        return self.span / float(self.times_s[-1] - self.times_s[0])

    def times_at(self, cycles: Signal) -> Signal:
        return np.asarray(np.interp(cycles, self.cycles, self.times_s))

    def between(self, first: float, last: float) -> "Crank":
        """The part between two positions."""
        inner = self.cycles[(self.cycles > first + 1e-6) & (self.cycles < last - 1e-6)]
        cycles = np.concatenate([[max(first, self.cycles[0])], inner, [min(last, self.cycles[-1])]])
        return Crank(self.times_at(cycles), cycles)


def followed(sound: Sound, rate_hz: float, cycle_hz: float, harmonic: int) -> Crank:
    """Tracks the crank by the phase of one harmonic of the cycle. The very ends are left out."""
    seconds = (len(sound) - 1) / rate_hz
    # A Hann window of whole cycles rejects all the other engine orders.
    cycles = min(max(int(seconds * cycle_hz / 3), MIN_CYCLES), max(4, 24 // harmonic))
    if seconds * cycle_hz - cycles < MIN_CYCLES:
        return Crank.steady(seconds, cycle_hz)
    width, size = round(cycles * rate_hz / cycle_hz), quick_size(len(sound))
    turns = np.arange(len(sound)) * (harmonic * cycle_hz / rate_hz) % 1.0
    angles = 2 * math.pi * turns.astype(np.float32)
    shifted = np.fft.fft(sound * (np.cos(angles) - 1j * np.sin(angles)), size, norm="forward")
    window = np.fft.fft(np.hanning(width).astype(np.complex64), size, norm="forward")
    step = max(int(rate_hz / cycle_hz / _STEPS_A_CYCLE), 1)
    tone = np.fft.ifft(shifted * window)[width - 1 : len(sound) : step]
    usual = step * cycle_hz / rate_hz
    ahead = np.angle(tone[1:] * tone[:-1].conj()).astype(float) / (2 * np.pi * harmonic)
    steps = usual + np.clip(ahead, -0.2 * usual, 0.2 * usual)
    times_s = ((width - 1) / 2 + step * np.arange(len(tone))) / rate_hz
    return Crank(times_s, np.concatenate([[0.0], np.cumsum(steps)]))


def closed(sound: Sound, rate_hz: float, crank: Crank) -> tuple[LoopSpectrum, Crank]:
    """A loop of whole cycles at a steady speed, with the sound after its end faded into its start.

    It also returns the part of the crank that was used.
    """
    cycle_s = 1 / crank.mean_hz
    margin = 0.001 / cycle_s  # the resampler rings at the very ends
    seam = min(SEAM_S / cycle_s, crank.span / 5)
    cycles = max(int(crank.span - seam - 2 * margin), 1)
    count = quick_size(math.ceil(2.6 * min(BANDWIDTH_HZ, rate_hz / 2) * cycles * cycle_s))
    overlap = round(seam / cycles * count)
    first = crank.cycles[0] + margin
    positions = rate_hz * crank.times_at(first + np.arange(count + overlap) * (cycles / count))
    start = max(int(positions[0]) - 256, 0)
    even = read_at(sound[start : int(positions[-1]) + 256], rate_hz, positions - start)
    fade = np.sin(np.linspace(0, np.pi / 2, overlap))[:, None] ** 2
    even[:overlap] = fade * even[:overlap] + (1 - fade) * even[count:]
    loop = LoopSpectrum.of(even[:count], cycles, round(cycles * cycle_s * RATE_HZ))
    return loop, crank.between(first, first + cycles + seam)
