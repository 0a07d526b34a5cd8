"""Finds the steady part of a recording, and evens out its level.

Recordings come with silence around them, fades and dropouts. In a loop, each would come round
again every few seconds.
"""

import numpy as np

from carsim.audio.packs.resampling import Sound
from carsim.audio.samples import Signal, amplitude

BACKGROUND_DB = -30.0
"""Below the loudest moment. What is quieter doesn't count toward the usual level."""
DROPOUT_DB = -12.0
PADDING_DB = -40.0
"""Both are below the usual level."""
STEP_S = 0.001
"""Levels are measured this often."""


def steady_part(
    sound: Sound, rate_hz: float, cycle_s: float, dropout_db: float = DROPOUT_DB
) -> slice:
    """The longest part in which the engine runs on."""
    step = min(round(STEP_S * rate_hz), len(sound))
    # Over two cycles the pulses add up evenly, even if the cycle is longer than was said.
    width = round(max(2 * cycle_s, 0.03) * rate_hz / step)
    levels = _levels(sound, step, np.ones(width))
    usual = np.quantile(levels[levels >= amplitude(BACKGROUND_DB) * levels.max()], 0.75)
    runs = levels >= amplitude(dropout_db) * usual
    stretches = np.flatnonzero(np.diff(runs, prepend=False, append=False)).reshape(-1, 2)
    first, last = stretches[np.argmax(np.diff(stretches))].tolist()
    # The window hears the engine from half its width away.
    start = (first + width // 2) * step if first else 0
    end = (last - width // 2) * step if last < len(levels) else len(sound)
    # Silence too brief for that window, such as what an MP3 file begins and ends with.
    heard = np.flatnonzero(_levels(sound, step, np.ones(1)) >= amplitude(PADDING_DB) * usual)
    start = max(start, int(heard[0]) * step)
    end = min(end, int(heard[-1] + 1) * step if heard[-1] + 1 < len(levels) else end)
    return slice(start, max(start, end))


def levelled(sound: Sound, rate_hz: float, window_s: float) -> Sound:
    """At its mean level throughout, but for changes that are quicker than the window."""
    step = min(round(4 * STEP_S * rate_hz), len(sound))
    width = max(round(window_s * rate_hz / step), 3)
    levels = _levels(sound, step, np.hanning(width))
    middles = (np.arange(len(levels)) + 0.5) * step
    gains = np.interp(np.arange(len(sound)), middles, levels.mean() / levels).astype(np.float32)
    return np.stack([side * gains for side in sound.T], axis=1)


def _levels(sound: Sound, step: int, window: Signal) -> Signal:
    """The RMS around each `step` frames. Past its ends the sound counts as unknown, not silent."""
    rows = sound[: len(sound) // step * step].reshape(-1, 2 * step)
    power, known = (
        np.convolve(part, window)[(len(window) - 1) // 2 :][: len(rows)]
        for part in (np.einsum("ij,ij->i", rows, rows) / (2 * step), np.ones(len(rows)))
    )
    return np.asarray(np.sqrt(np.maximum(power / known, 1e-20)))
