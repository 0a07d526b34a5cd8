"""A loop made ready to be played at any pitch without aliasing."""

import math

import numpy as np
from numpy.typing import NDArray

from carsim.easing import smoothstep

BANDWIDTH_HZ = 14_000.0
FADE_RATIO = 1.25
MAX_RATIO = 1.6
"""The most that a table is pitched up: its top then reaches 22.4 kHz, short of folding over."""
POINTS_PER_WAVE = 7
"""Of the highest partial. The spline's own images are then below -60 dB."""
LOWEST_HZ = 12.0

Wavetable = NDArray[np.float32]
Spectrum = NDArray[np.complex128]
"""(bins, 2): the FFT of a stereo loop, divided by its length."""


def octave_tables(
    spectrum: Spectrum, seconds: float, highest_ratio: float
) -> tuple[Wavetable, ...]:
    """Tables of a loop that lasts `seconds`, each low-passed an octave below the one before."""
    count = 1 + max(math.ceil(math.log2(highest_ratio / FADE_RATIO)), 0)
    return tuple(
        table(spectrum, LOWEST_HZ * seconds, BANDWIDTH_HZ * seconds / 2**octave)
        for octave in range(count)
    )


def octave_shares(ratio: float, count: int) -> tuple[tuple[int, float], ...]:
    """Which of `count` tables to play at a pitch ratio, and how much of each."""
    octave = 0
    while ratio >= MAX_RATIO and octave < count - 1:
        octave, ratio = octave + 1, ratio / 2
    share = smoothstep(ratio, FADE_RATIO, MAX_RATIO) if octave < count - 1 else 0.0
    return ((octave, 1.0 - share), (octave + 1, share)) if share else ((octave, 1.0),)


def table(spectrum: Spectrum, lowest_bin: float, highest_bin: float) -> Wavetable:
    """What `dsp.add_loop` plays, with only the bins between these two."""
    bins = np.arange(min(int(highest_bin) + 1, len(spectrum)))
    size = _quick_size(POINTS_PER_WAVE * max(len(bins), 16))
    edge = np.clip((1.0 - bins / highest_bin) / 0.2, 0.0, 1.0) * (bins >= lowest_bin)
    # A B-spline dulls the top by sinc⁴, so the table is brightened by as much.
    shape = size * np.sin(edge * np.pi / 2) ** 2 / np.sinc(bins / size) ** 4
    points = np.fft.irfft(spectrum[: len(bins)] * shape[:, None], size, axis=0)
    return np.ascontiguousarray(np.concatenate([points[-1:], points, points[:2]]), np.float32)


def _quick_size(least: int) -> int:
    step = 1 << (least.bit_length() - 3)
    return -(-least // step) * step
