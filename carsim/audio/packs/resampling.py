"""Changes the sample rate of recordings: evenly, or so that the crank turns at a steady speed."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from carsim.audio.samples import Signal
from carsim.audio.wavetable import BANDWIDTH_HZ, quick_size, table

TAPS = 16
"""The low-pass filter's length per output frame. It is flat up to 0.36 of the new rate."""

Sound = NDArray[np.float32]
"""A recording, as (frames,) or (frames, 2)."""


def decimated(blocks: Iterable[NDArray[np.number]], step: int) -> Sound:
    """Each `step`th frame, low-passed. Blocks are (channels, a multiple of `step` frames)."""
    if step == 1:
        return np.concatenate(list(blocks), axis=1, dtype=np.float32)
    at = np.arange(TAPS * step) - TAPS * step // 2
    taps = np.sinc(at / step) * np.kaiser(TAPS * step + 1, 7.5)[:-1]
    phases = (taps / taps.sum()).astype(np.float32).reshape(TAPS, step)
    parts, carried = [], np.zeros((1, TAPS - 1), np.float32)
    for block in blocks:
        count = block.shape[1] // step
        rows = np.ascontiguousarray(block[:, : count * step], np.float32)
        sums = phases @ rows.reshape(len(block), count, step).transpose(0, 2, 1)
        part = np.zeros((len(block), count + TAPS - 1), np.float32)
        part[:, : TAPS - 1] = carried
        for tap in range(TAPS):
            part[:, TAPS - 1 - tap :][:, :count] += sums[:, tap]
        parts.append(part[:, :count])
        carried = part[:, count:]
    return np.concatenate([*parts, carried], axis=1)[:, TAPS // 2 - 1 : -(TAPS // 2)]


def low_band(sound: Sound, rate_hz: float, top_hz: float) -> tuple[Sound, float]:
    """The louder channel, at the lowest rate that holds `top_hz`, and that rate.

    The channels are not summed, since a wide stereo recording may cancel in the sum.
    """
    step = max(int(rate_hz / (2.8 * top_hz)), 1)
    louder = max(sound.T, key=lambda side: float(side @ side))
    return decimated([louder[None]], step)[0], rate_hz / step


def read_at(sound: Sound, rate_hz: float, positions: Signal) -> Sound:
    """Stereo at these fractional frames. The response is flat over the band that is played."""
    size = quick_size(len(sound) + 64)
    spectrum = np.fft.rfft(sound.T, size, norm="forward").T
    points = table(spectrum, 0.0, 1.25 * BANDWIDTH_HZ * size / rate_hz)
    pairs = points.view(np.complex64)[:, 0]  # both channels in one look-up
    places = np.clip(positions, 0, size - 1) * ((len(pairs) - 3) / size)
    index = places.astype(np.intp)
    t = (places - index).astype(np.float32)
    u = 1 - t
    first, last = u * u * u / 6, t * t * t / 6
    second = 2 / 3 - t * t + 3 * last
    weights = (first, second, 1 - first - second - last, last)
    mixed = np.zeros(len(index), np.complex64)
    for offset, weight in enumerate(weights):
        mixed += weight * pairs[offset:].take(index)
    return mixed.view(np.float32).reshape(-1, 2)
