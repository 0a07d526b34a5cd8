"""Finds the steady part of a recording, and evens out its level.

Recordings come with silence around them, fades and dropouts. In a loop, each would come round
again every few seconds.
"""

import numpy as np
from scipy import signal

from carsim.audio.samples import Signal, amplitude

BACKGROUND_DB = -30.0
"""Below the loudest moment. What is quieter doesn't count toward the usual level."""
DROPOUT_DB = -12.0
"""Below the usual level."""
LEVELLED_CYCLES = 8
LEVELLED_S = 0.5
"""Changes that are quicker than both of these are the engine's own character."""


def steady_part(sound: Signal, rate_hz: float, cycle_s: float) -> Signal:
    """The longest part in which the engine runs on."""
    # Over two cycles the pulses add up evenly, even if the cycle is longer than was said.
    width = round(max(2 * cycle_s, 0.03) * rate_hz)
    levels = _levels(sound, np.ones(width))
    usual = np.quantile(levels[levels >= amplitude(BACKGROUND_DB) * levels.max()], 0.75)
    runs = levels >= amplitude(DROPOUT_DB) * usual
    stretches = np.flatnonzero(np.diff(runs, prepend=False, append=False)).reshape(-1, 2)
    start, end = stretches[np.argmax(np.diff(stretches))]
    # The window hears the engine from half its width away.
    start, end = start + (start > 0) * width // 2, end - (end < len(sound)) * width // 2
    return sound[start : max(start, end)]


def levelled(sound: Signal, rate_hz: float, cycle_s: float) -> Signal:
    """At its mean level throughout."""
    width = round(max(LEVELLED_CYCLES * cycle_s, LEVELLED_S) * rate_hz)
    levels = _levels(sound, np.hanning(width))
    return np.asarray(sound * (levels.mean() / levels)[:, None])


def _levels(sound: Signal, window: Signal) -> Signal:
    """The RMS around each frame. Past its ends the sound counts as unknown, not as silent."""
    power, known = (
        signal.fftconvolve(part, window, "same")
        for part in (np.mean(sound**2, axis=1), np.ones(len(sound)))
    )
    return np.asarray(np.sqrt(np.maximum(power / known, 1e-20)))
