"""Converts the mixer's 48 kHz stereo for a device that is mono, or has another sample rate."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from carsim.audio.samples import BLOCK, RATE_HZ

Frames = NDArray[np.float32]
"""(frames, channels)"""
Fill = Callable[[Frames], None]
"""Writes the next sound into the array that it is given."""


def converted(fill: Fill, rate_hz: int, channels: int) -> Fill:
    """`fill` takes one block of stereo. The result takes the device's arrays."""
    if (rate_hz, channels) == (RATE_HZ, 2):
        return fill
    resample = None if rate_hz == RATE_HZ else _resampler(rate_hz, channels)
    stereo = np.zeros((BLOCK, 2), np.float32)
    waiting: Frames = np.zeros((0, channels), np.float32)

    def fill_device(out: Frames) -> None:
        nonlocal waiting
        while len(waiting) < len(out):
            fill(stereo)
            block = stereo if channels == 2 else stereo.mean(axis=1, keepdims=True)
            waiting = np.concatenate([waiting, *(resample(block) if resample else [block])])
        out[:], waiting = waiting[: len(out)], waiting[len(out) :]

    return fill_device


def _resampler(rate_hz: int, channels: int) -> Callable[[Frames], list[Frames]]:
    """FFmpeg's, which carries its filter's state from one block to the next."""
    import av

    layout = "stereo" if channels == 2 else "mono"
    resampler = av.AudioResampler("flt", layout, rate_hz)

    def resample(block: Frames) -> list[Frames]:
        frame = av.AudioFrame.from_ndarray(block.reshape(1, -1), "flt", layout)
        frame.sample_rate = RATE_HZ
        return [
            np.asarray(part.to_ndarray(), np.float32).reshape(-1, channels)
            for part in resampler.resample(frame)
        ]

    return resample
