"""The tones of a steady sound, and the time after which they repeat."""

import math
from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from carsim.audio.packs.resampling import Sound
from carsim.audio.samples import Signal
from carsim.audio.wavetable import quick_size

HARMONICS = 6
"""The number of harmonics of the firing frequency to use. Higher ones add no information."""
TONE_DB = 12.0
"""How far a tone stands above its surroundings."""
TONES_RANGE_DB = 48.0
LEAST_FIT = 0.45
AS_GOOD = 0.85
GOOD_ENOUGH = 0.7
"""Shares of the best fit: one that counts as equally good, and one that makes a label trusted."""
_FRAMES = 16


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

    def loud_fit(self, lag_s: float) -> float:
        """Like `fit`, with each tone weighted by its power. That is their autocorrelation."""
        return float(np.cos(2 * np.pi * lag_s * self.hz) @ self.power / self.power.sum())

    def share(self, hz: float) -> float:
        """The power of the tone at `hz`, as a share of the loudest tone's."""
        near = np.abs(self.hz / hz - 1) < 0.015
        return float(self.power[near].max(initial=0.0) / self.power.max())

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
    """The highest frequency that gives information about the cycle."""
    return max(HARMONICS * firing_hz, 40 * cycle_hz)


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
