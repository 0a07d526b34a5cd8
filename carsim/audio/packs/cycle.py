"""Finds how long the engine's cycle is, in a recording at a steady RPM.

The loudest tone is a poor guide: in a V engine, a neighbouring order is often louder than the
firing frequency. But all of an engine's tones are harmonics of its cycle. So the tones are listed,
loud and quiet alike, and the cycle is a time after which they all repeat.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from carsim.audio.packs.resampling import Sound
from carsim.audio.samples import Signal
from carsim.audio.wavetable import quick_size

SEARCH_RATIO = 2.2
"""The cycle is sought this far on either side of the label."""
FAR_FROM_LABEL = 0.03
HARMONICS = 6
CLEAR_POWER = 30.0
"""How many times its surroundings' power a harmonic needs, to count as a tone."""
HOLLOW = 0.15
"""With less of the power in its odd harmonics, a frequency may be half the real one."""
TONE_DB = 12.0
TONES_RANGE_DB = 48.0
LEAST_FIT = 0.45
CLEAN_FIT = 0.98
"""In so clean a recording, every harmonic of the cycle shows."""
AS_GOOD = 0.85
GOOD_ENOUGH = 0.7
"""Shares of the best fit: that of an equal, and that for which a label is trusted."""
_FRAMES = 16


class Cycle(NamedTuple):
    hz: float
    harmonic: int
    """The one that is best to follow."""
    doubt: float = 1.0
    """2 or 0.5, if the sound would suit that multiple of the RPM better."""


class Tones:
    """The peaks of a spectrum, and how well they repeat after a time."""

    def __init__(self, sound: Sound, rate_hz: float, cycle_hz: float, firing_hz: float) -> None:
        hz, power = mean_power(sound, rate_hz, 24 / cycle_hz, np.blackman)
        count = int(np.searchsorted(hz, top_hz(cycle_hz, firing_hz)))
        levels = 10 * np.log10(power[: max(count, 3)] + 1e-30)
        width = min(math.ceil(max(firing_hz, 4 * cycle_hz) / hz[1]), len(levels))
        bands = levels[: len(levels) // width * width].reshape(-1, width)
        middles = (np.arange(len(bands)) + 0.5) * width
        floor = np.interp(np.arange(len(levels)), middles, np.quantile(bands, 0.3, axis=1))
        above = levels - np.maximum(floor + TONE_DB, levels.max() - TONES_RANGE_DB)
        left, middle, right = levels[:-2], levels[1:-1], levels[2:]
        at = np.flatnonzero((middle > left) & (middle >= right) & (above[1:-1] > 0))
        at = at[hz[at] > 0.4 * cycle_hz]
        between = 0.5 * (left - right)[at] / (left - 2 * middle + right)[at]
        self.hz = (at + 1 + between) * hz[1]
        self.power = power[at + 1]
        # High harmonics count less, since a wandering RPM smears them.
        self._weights = np.minimum(above[at + 1], 15.0) / np.sqrt(1 + self.hz / firing_hz)
        self._step_s = 1 / (24 * hz[len(levels) - 1])

    def fit(self, lags_s: Signal) -> Signal:
        """1 if every tone repeats after the lag, and about 0 by chance."""
        waves = np.cos(2 * np.pi * np.outer(lags_s, self.hz).astype(np.float32))
        return np.asarray(waves @ self._weights / max(self._weights.sum(), 1e-9))

    def has(self, hz: float) -> bool:
        """Whether there is a tone here, within 25 dB of the loudest."""
        near = np.abs(self.hz / hz - 1) < 0.015
        return bool((self.power[near] > 0.003 * self.power.max()).any())

    def nearest(self, lag_s: float, share: float) -> tuple[float, float]:
        """The lag that fits best within this share of `lag_s`, and its fit."""
        lags_s = lag_s * np.linspace(1 - share, 1 + share, 121)
        fits = self.fit(lags_s)
        return float(lags_s[np.argmax(fits)]), float(fits.max())

    def period(self, longest_s: float) -> tuple[float, float] | None:
        """The shortest time after which the tones repeat, and the best fit that any time has."""
        if self._weights.sum() < 6.0:
            return None
        lags_s = np.arange(0.0, longest_s, self._step_s)
        fits = self.fit(lags_s)
        fits[: np.argmax(fits < 0.1)] = 0.0
        if (best := float(fits.max())) < LEAST_FIT:
            return None
        peaks = (fits >= AS_GOOD * best) & (fits >= np.append(fits[1:], 0.0))
        period_s = self.nearest(float(lags_s[np.argmax(peaks)]), 0.02)[0]
        # A few stray tones can make a multiple of the period fit a little better.
        parts = (
            part
            for part in (4, 3, 2)
            if self.fit(np.array([period_s / part])) >= GOOD_ENOUGH * best
        )
        return period_s / next(parts, 1), best


def top_hz(cycle_hz: float, firing_hz: float) -> float:
    """Nothing above this tells more about the cycle."""
    return max(HARMONICS * firing_hz, 40 * cycle_hz)


def find_cycle(sound: Sound, rate_hz: float, labelled_hz: float, cylinders: int) -> Cycle | None:
    """A label whose cycle fits is kept. None if no tone stands out."""
    tones = Tones(sound, rate_hz, labelled_hz, labelled_hz * cylinders)
    firing = _firing(sound, rate_hz, labelled_hz * cylinders)
    by_firing = firing and Cycle(firing.hz / cylinders, firing.harmonic * cylinders, firing.doubt)
    repeat = tones.period(1.02 * SEARCH_RATIO / labelled_hz)
    if repeat is None:
        return by_firing
    period_s, best_fit = repeat
    # If the cylinders are alike, the sound repeats within the cycle: as often as at each firing.
    counts = {2} | {count for count in range(1, cylinders + 1) if cylinders % count == 0}
    enough = GOOD_ENOUGH * best_fit
    # If its cycle doesn't fit, the firing frequency was a loud neighbour.
    rival = by_firing if by_firing and tones.nearest(1 / by_firing.hz, 0.01)[1] >= enough else None
    firing_count = _count(1 / rival.hz, period_s) if rival else None
    cycle_s, fit = tones.nearest(1 / labelled_hz, FAR_FROM_LABEL)
    count = _count(cycle_s, period_s)
    # An even engine also repeats after 3 or 5 firings, so a wrong label can fit by chance.
    by_chance = rival and not (tones.has(cylinders / cycle_s) or _count(1 / rival.hz, cycle_s))
    if fit >= enough and (count is None or count in counts) and not by_chance:
        doubt = 1.0
        if rival and count and firing_count:
            if count == 2 * firing_count:
                return rival  # it repeats twice in the labelled cycle, and fires as often
            if count == firing_count and count % 2 == 0:
                doubt = rival.doubt
            elif cylinders == firing_count == 2 * count > 2:
                doubt = 0.5
        return _by_clearest(tones, cycle_s, cylinders)._replace(doubt=doubt)

    def unlikeliness(count: int) -> float:
        octaves = abs(math.log2(count * period_s * labelled_hz))
        if count == 1:
            return octaves - 0.6 * (best_fit > CLEAN_FIT)
        return octaves + (0.0 if count == firing_count else 0.4)

    near = [n for n in counts if 1 / SEARCH_RATIO < n * period_s * labelled_hz < SEARCH_RATIO]
    if not near or (rival and (firing_count == cylinders or firing_count not in counts)):
        return by_firing
    cycle_s = tones.nearest(min(near, key=unlikeliness) * period_s, 0.01)[0]
    return _by_clearest(tones, cycle_s, cylinders)


def mean_power(
    sound: Sound, rate_hz: float, frame_s: float, window: Callable[[int], Signal]
) -> tuple[Signal, Signal]:
    """Frequencies, and their power over frames that are spread through the sound."""
    length = min(len(sound), round(frame_s * rate_hz))
    count = min(2 * len(sound) // length - 1, _FRAMES)
    starts = np.linspace(0, len(sound) - length, count).astype(int)
    frames = sliding_window_view(sound, length)[starts] * window(length).astype(np.float32)
    size = quick_size(6 * length)
    power = np.square(np.abs(np.fft.rfft(frames, size, norm="forward"))).mean(axis=0)
    return np.asarray(np.fft.rfftfreq(size, 1 / rate_hz), float), power.astype(float)


def _count(cycle_s: float, period_s: float) -> int | None:
    """How often the sound repeats in the cycle, if that is a whole number."""
    count = round(cycle_s / period_s)
    return count if count and abs(count * period_s / cycle_s - 1) < 0.015 else None


def _by_clearest(tones: Tones, cycle_s: float, cylinders: int) -> Cycle:
    """By the firing frequency, unless another harmonic of the cycle is much stronger."""
    numbers = np.maximum(np.rint(tones.hz * cycle_s), 1)
    scores = tones.power * (np.abs(tones.hz * cycle_s - numbers) < 0.25)
    scores *= np.where(numbers % cylinders, 0.05, 1.0) / np.maximum(numbers / cylinders, 1) ** 2
    best = np.argmax(scores)
    return Cycle(float(tones.hz[best] / numbers[best]), int(numbers[best]))


def _firing(sound: Sound, rate_hz: float, labelled_hz: float) -> Cycle | None:
    """The firing frequency, taken to be the one whose harmonics are strongest."""
    # Frames of a few dozen firings are too short for a wandering RPM to smear a harmonic.
    hz, power = mean_power(sound, rate_hz, 48 / labelled_hz, np.hanning)
    octaves = np.linspace(-1, 1, 4001) * np.log2(SEARCH_RATIO)
    candidates = labelled_hz * 2**octaves
    numbers = np.arange(1, HARMONICS + 1)
    combs = np.interp(np.outer(candidates, numbers), hz, power, right=0.0)
    scores = np.sqrt(combs) @ 0.8**numbers * np.exp(-0.55 * octaves**2)
    best = int(np.argmax(scores))
    if octaves[best] < -0.5 and combs[best, 1] > 0.4 * combs[best, 0]:
        # Each bank of a V engine has a note of its own, an octave below the firing frequency.
        best = int(np.argmin(np.abs(candidates - 2 * candidates[best])))
    around = np.outer(numbers, np.ones(41)) + np.linspace(-0.5, 0.5, 41)
    floors = np.quantile(np.interp(around * candidates[best], hz, power), 0.3, axis=1)
    clear = combs[best] > np.maximum(CLEAR_POWER * floors, 1e-4 * power.max())
    if not clear.any():
        return None
    harmonic = 1 + int(np.argmax(combs[best] * clear / numbers**2))
    is_hollow = combs[best, ::2].sum() < HOLLOW * combs[best].sum()
    return Cycle(float(candidates[best]), harmonic, 2.0 if is_hollow else 1.0)
