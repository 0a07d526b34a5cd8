"""A loop made ready to be played at any pitch without aliasing."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carsim.easing import smoothstep

BANDWIDTH_HZ = 14_000.0
FADE_RATIO = 1.25
MAX_RATIO = 1.6
"""The most that a table is pitched up. Its top then reaches 22.4 kHz, just below aliasing."""
POINTS_PER_WAVE = 7
"""Table points per wave of the highest partial. The spline's images are then below -60 dB."""
IMAGE_POWER = 2e-7
"""-67 dB. Most sound has little treble, so a much smaller table keeps its images under this."""
LOWEST_HZ = 12.0

Wavetable = NDArray[np.float32]
Spectrum = NDArray[np.complexfloating[Any, Any]]
"""(bins, 2): the FFT of a stereo loop, divided by its length."""


def octaves_for(highest_ratio: float) -> int:
    """How many tables a loop needs, to be pitched up this far."""
    return 1 + max(math.ceil(math.log2(highest_ratio / FADE_RATIO)), 0)


def octave_tables(spectrum: Spectrum, seconds: float, count: int) -> tuple[Wavetable, ...]:
    """Tables of a loop that lasts `seconds`, each low-passed an octave below the one before."""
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
    bins = np.arange(min(int(highest_bin) + 1, len(spectrum)), dtype=np.float32)
    edge = np.clip((1.0 - bins / float(highest_bin)) / 0.2, 0.0, 1.0) * (bins >= lowest_bin)
    kept = spectrum[: len(bins)].T.astype(np.complex64, order="C")
    kept *= np.sin(edge * (math.pi / 2)) ** 2
    size = _table_size(np.square(np.abs(kept)).sum(axis=0))
    # A B-spline dulls the top by sinc⁴, so the table is brightened by as much.
    kept *= size / np.square(np.square(np.sinc(bins / size)))
    points = np.empty((size + 3, len(kept)), np.float32)
    for side, bins_of_side in enumerate(kept):
        points[1:-2, side] = np.fft.irfft(bins_of_side, size)
    points[0], points[-2:] = points[-3], points[1:3]
    return points


def quick_size(least: int) -> int:
    """The next length for which an FFT is fast."""
    step = 1 << max(least.bit_length() - 4, 0)
    return next(n * step for n in (8, 9, 10, 12, 14, 15, 16) if n * step >= least)


def _table_size(power: NDArray[np.float32]) -> int:
    """The table's size.

    A partial of f waves per point has an image at (f / (1 - f))⁴ of its level.
    """
    count = max(len(power), 16)
    starts = np.arange(0, len(power), max(len(power) // 128, 1))
    bands, tops = np.add.reduceat(power, starts), np.append(starts[1:], len(power))
    size = quick_size(math.ceil(2.25 * count))
    while size < POINTS_PER_WAVE * count:
        if bands @ (tops / (size - tops)) ** 8 <= IMAGE_POWER * bands.sum():
            break
        size = quick_size(size + 1)
    return size
