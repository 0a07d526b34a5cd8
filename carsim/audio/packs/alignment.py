"""Aligns the phases of engine loops, so that they add in a cross-fade and don't cancel."""

import math
from dataclasses import replace

import numpy as np

from carsim.audio.packs.loop import LoopSpectrum
from carsim.audio.wavetable import Spectrum

MATCHED_HARMONICS = 256
"""The number of the cycle's harmonics by which loops are aligned and compared."""
SHIFTS = 8192


def orders_of(loop: LoopSpectrum) -> Spectrum:
    harmonics = loop.bins[:: loop.cycles][:MATCHED_HARMONICS].astype(complex)
    return np.pad(harmonics, ((0, MATCHED_HARMONICS - len(harmonics)), (0, 0)))


def aligned(loop: LoopSpectrum, others: Spectrum, cylinders: int) -> LoopSpectrum:
    """The loop at an RMS of 1, shifted to start where it agrees best with `others`."""
    cross = (orders_of(loop) * others.conj()).sum(axis=1)
    cross[cylinders] *= 4  # above all, the firing frequency must survive a cross-fade
    shift = np.argmax(np.fft.irfft(cross, SHIFTS)) / SHIFTS
    turns = np.arange(len(loop.bins)) * (shift / loop.cycles) % 1.0
    angles = 2 * math.pi * turns.astype(np.float32)
    turned = (np.cos(angles) + 1j * np.sin(angles)) / max(loop.rms, 1e-30)
    return replace(loop, bins=loop.bins * turned[:, None])


def likeness_of(loops: list[LoopSpectrum]) -> list[list[float]]:
    """The correlation of each pair of loops. Only what repeats in every cycle counts, not noise."""
    orders = np.array([orders_of(loop).ravel() for loop in loops])
    likeness = (orders @ orders.conj().T).real
    np.fill_diagonal(likeness, 1.0)
    return [[float(value) for value in row] for row in likeness.tolist()]
