"""Finds how long the engine's cycle is, in a recording at a steady RPM.

The loudest tone is a poor guide: in a V engine, a neighbouring order is often louder than the
firing frequency. But all of an engine's tones are harmonics of its cycle. So the tones are listed,
loud and quiet alike, and the cycle is a time after which they all repeat.
"""

import math
from typing import NamedTuple

import numpy as np

from carsim.audio.packs.peaks import GOOD_ENOUGH, HARMONICS, LEAST_FIT, Tones, mean_power
from carsim.audio.packs.resampling import Sound

SEARCH_RATIO = 2.2
"""The cycle is searched for within this factor of the labelled RPM."""
FAR_FROM_LABEL = 0.03
CLEAR_POWER = 30.0
"""A harmonic counts as a tone if it has this many times the power of its surroundings."""
HOLLOW = 0.15
"""With less of the power in its odd harmonics, a frequency may be half the true one."""
FAINT = 0.003
"""The least power of a firing frequency, as a share of the loudest tone's."""
CLEAN_FIT = 0.98
"""With a fit this good, the recording is so clean that every harmonic of the cycle shows."""
CLEARLY_BETTER = 0.25


class Cycle(NamedTuple):
    hz: float
    harmonic: int
    """The harmonic that is best for tracking."""
    doubt: float = 1.0
    """2 or 0.5, if the sound would suit that multiple of the RPM better."""


def find_cycle(sound: Sound, rate_hz: float, labelled_hz: float, cylinders: int) -> Cycle | None:
    """Finds the cycle. A label is kept if its cycle fits. None if no tone stands out."""
    tones = Tones(sound, rate_hz, labelled_hz, labelled_hz * cylinders)
    firing = _firing(sound, rate_hz, labelled_hz * cylinders)
    by_firing = firing and Cycle(firing.hz / cylinders, firing.harmonic * cylinders, firing.doubt)
    repeat = tones.period(1.02 * SEARCH_RATIO / labelled_hz)
    if by_firing and len(tones.hz) and not (repeat and repeat[1] > CLEAN_FIT):
        # Among many stray tones, the loud ones decide between the label and the firing frequency.
        cycle_s = tones.nearest(1 / labelled_hz, FAR_FROM_LABEL)[0]
        needed = max(LEAST_FIT, tones.loud_fit(1 / by_firing.hz) + CLEARLY_BETTER)
        if tones.loud_fit(cycle_s) > needed and tones.share(cylinders / cycle_s) >= FAINT:
            return _by_clearest(tones, cycle_s, cylinders)
    if repeat is None:
        return by_firing
    evidence = _Evidence(tones, *repeat, by_firing, cylinders)
    return evidence.for_label(labelled_hz) or evidence.likeliest(labelled_hz) or by_firing


class _Evidence:
    """The evidence for a cycle.

    A "count" is how often the sound repeats in a cycle: from once up to once for each firing.
    """

    def __init__(
        self, tones: Tones, period_s: float, fit: float, by_firing: Cycle | None, cylinders: int
    ) -> None:
        self.tones, self.period_s, self.best_fit, self.cylinders = tones, period_s, fit, cylinders
        self.counts = {2} | {count for count in range(1, cylinders + 1) if cylinders % count == 0}
        # If its cycle doesn't fit, the supposed firing frequency is really a loud neighbouring
        # order.
        fits = by_firing and tones.nearest(1 / by_firing.hz, 0.01)[1] >= GOOD_ENOUGH * fit
        self.rival = by_firing if fits else None
        self.rival_count = _count(1 / self.rival.hz, period_s) if self.rival else None

    def for_label(self, labelled_hz: float) -> Cycle | None:
        """The labelled cycle, if it fits."""
        tones, cylinders, rival = self.tones, self.cylinders, self.rival
        cycle_s, fit = tones.nearest(1 / labelled_hz, FAR_FROM_LABEL)
        count = _count(cycle_s, self.period_s)
        fires, fires_twice = (tones.share(times * cylinders / cycle_s) for times in (1, 2))
        # An even engine also repeats after 3 or 5 firings, so a wrong label can fit by chance.
        by_chance = rival and fires < FAINT and not _count(1 / rival.hz, cycle_s)
        if fit < GOOD_ENOUGH * self.best_fit or by_chance or (count and count not in self.counts):
            return None
        cycle = _by_clearest(tones, cycle_s, cylinders)
        if count and count % 2 == 0:
            if count // 2 == self.rival_count:
                return rival  # it repeats twice in the labelled cycle, and fires as often
            is_hollow = rival and rival.doubt > 1 and count == self.rival_count
            if is_hollow or fires < HOLLOW**2 * fires_twice:
                return cycle._replace(doubt=2.0)
        if count and cylinders == self.rival_count == 2 * count > 2:
            return cycle._replace(doubt=0.5)
        return cycle

    def likeliest(self, labelled_hz: float) -> Cycle | None:
        """The best cycle for when the label doesn't fit. None means using the firing frequency."""

        def octaves_off(count: int) -> float:
            return abs(math.log2(count * self.period_s * labelled_hz))

        def unlikeliness(count: int) -> float:
            if count == 1:
                return octaves_off(count) - 0.6 * (self.best_fit > CLEAN_FIT)
            return octaves_off(count) + (0.0 if count == self.rival_count else 0.4)

        near = [count for count in self.counts if octaves_off(count) < math.log2(SEARCH_RATIO)]
        if not near or (self.rival and self.rival_count not in self.counts - {self.cylinders}):
            return None
        cycle_s = self.tones.nearest(min(near, key=unlikeliness) * self.period_s, 0.01)[0]
        return _by_clearest(self.tones, cycle_s, self.cylinders)


def _count(cycle_s: float, period_s: float) -> int | None:
    """How often the sound repeats in the cycle, if that is a whole number."""
    count = round(cycle_s / period_s)
    return count if count and abs(count * period_s / cycle_s - 1) < 0.015 else None


def _by_clearest(tones: Tones, cycle_s: float, cylinders: int) -> Cycle:
    """The cycle from the firing frequency, or from another harmonic that is much stronger."""
    numbers = np.maximum(np.rint(tones.hz * cycle_s), 1)
    scores = tones.power * (np.abs(tones.hz * cycle_s - numbers) < 0.25)
    scores *= np.where(numbers % cylinders, 0.05, 1.0) / np.maximum(numbers / cylinders, 1) ** 2
    best = np.argmax(scores)
    return Cycle(float(tones.hz[best] / numbers[best]), int(numbers[best]))


def _firing(sound: Sound, rate_hz: float, labelled_hz: float) -> Cycle | None:
    """The firing frequency, taken to be the one whose harmonics are strongest."""
    # Frames of a few dozen firings are short enough that a drifting RPM doesn't smear harmonics.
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
