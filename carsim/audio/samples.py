"""The format of all sound: 48 kHz stereo, mixed one tick's worth at a time."""

import numpy as np
from numpy.typing import NDArray

from carsim.units import TICK_HZ

RATE_HZ = 48_000
BLOCK = RATE_HZ // TICK_HZ
"""Frames in a block."""
BLOCK_S = BLOCK / RATE_HZ
SILENT = 1e-5
"""A gain below this, -100 dB, isn't worth rendering."""

Signal = NDArray[np.float64]
"""(frames,) for one channel, (frames, 2) for stereo."""


def amplitude(level_db: float) -> float:
    return float(10.0 ** (level_db / 20.0))


def rms(signal: Signal) -> float:
    return float(np.sqrt(np.mean(np.square(signal))))
