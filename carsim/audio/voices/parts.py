"""What voices are built from: noise bands, a slow wander, and a player of short sounds."""

import math

import numpy as np

from carsim.audio import dsp
from carsim.audio.samples import BLOCK, BLOCK_S, RATE_HZ, SILENT, Signal

Band = tuple[float, float, float]
"""Centre in Hz, Q, and RMS."""

LONGEST_SHOT = 2 * RATE_HZ
WANDER_POINTS = 4096


def pitch_at(rate: float) -> float:
    """Slow motion lowers the pitch less than the pace: two octaves down, an engine is a rumble."""
    return math.sqrt(max(rate, 0.25))


def is_quiet(gain: Signal, target: float) -> bool:
    """Whether a gliding gain is at nothing, and is to stay there."""
    return target < SILENT and gain[0] < SILENT and gain[1] < SILENT


class Noise:
    """Bands of fresh stereo noise."""

    def __init__(self, random: np.random.Generator, bands: int) -> None:
        self._random = random
        self._states = [np.zeros(dsp.BAND_STATE) for _ in range(bands)]
        self._is_sounding = False

    def add(
        self, out: Signal, rate: float, *bands: Band, grains_hz: float = 0.0, pitch: float = 1.0
    ) -> None:
        """With `grains_hz` the noise is that many clicks a second, as of gravel, and no hiss."""
        if not (self._is_sounding or any(gain >= SILENT for _, _, gain in bands)):
            return
        noise = self._random.random((BLOCK, 2))
        dsp.shape_noise(noise, grains_hz * max(rate, 0.25))
        pitch *= pitch_at(rate)
        self._is_sounding, sign = False, 1.0
        for state, (hz, q, gain) in zip(self._states, bands, strict=True):
            dsp.add_band(out, noise, sign, state, hz * pitch, q, gain)
            sign = -sign  # or each band would cancel its neighbour where they meet
            self._is_sounding = self._is_sounding or not is_quiet(state, gain)


class Wander:
    """Perlin noise over time, in two octaves, within about -1..1."""

    def __init__(self, random: np.random.Generator) -> None:
        self._slopes: list[float] = random.uniform(-1, 1, WANDER_POINTS).tolist()
        self._place = 0.0

    def step(self, hz: float) -> float:
        """The value one block later, if it takes about `hz` turns a second."""
        self._place += hz * BLOCK_S
        return 2.0 * self._octave(self._place) + self._octave(self._place * math.e + 100.5)

    def _octave(self, place: float) -> float:
        cell = int(place)
        t = place - cell
        before = self._slopes[cell % WANDER_POINTS] * t
        after = self._slopes[(cell + 1) % WANDER_POINTS] * (t - 1.0)
        return before + t * t * t * (t * (6.0 * t - 15.0) + 10.0) * (after - before)


class Shots:
    """Plays short sounds to their end, any number at once."""

    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self._coming = np.zeros((2 * LONGEST_SHOT + 2 * BLOCK, 2))
        self._now = self._end = 0
        self._gain = np.zeros(2)

    def happens(self, hz: float) -> bool:
        """Whether something that happens at random, `hz` times a second, does in this block."""
        return hz > 0.0 and self._random.random() < hz * BLOCK_S

    def play(
        self,
        takes: tuple[Signal, ...],
        gain: float,
        rate: float,
        width: float = 0.3,
        pitch: float = 1.0,
    ) -> None:
        """Starts one of the takes, within `width` of the middle."""
        take, pan, delay = self._random.random(3).tolist()
        aside = width * (2 * pan - 1)
        gains = gain * (1.0 - aside), gain * (1.0 + aside)
        self.start(takes[int(take * len(takes))], gains, pitch * pitch_at(min(rate, 1.0)), delay)

    def start(self, sound: Signal, gains: tuple[float, float], pitch: float, delay: float) -> None:
        """`gains` are left and right, and `delay` is a share of a block."""
        if pitch != 1.0:
            frames = np.arange(len(sound))
            sound = np.interp(np.arange(0, len(sound), pitch), frames, sound)
        if self._now > LONGEST_SHOT:
            left = self._coming[self._now : self._end].copy()
            self._coming[self._now : self._end] = 0.0
            self._coming[: len(left)] = left
            self._now, self._end = 0, len(left)
        start = self._now + int(delay * BLOCK)
        room = self._coming[start : start + len(sound)]
        room[:, 0] += gains[0] * sound
        room[:, 1] += gains[1] * sound
        self._end = max(self._end, start + len(sound))

    def add(self, out: Signal, level: float) -> None:
        if self._now >= self._end:
            self._now = self._end = 0
            self._gain.fill(level)
            return
        block = self._coming[self._now : self._now + BLOCK]
        dsp.add_faded(out, block, self._gain, level)
        block.fill(0.0)
        self._now += BLOCK
