"""Finds the steady part of a recording, and evens out its level.

Recordings have silence around them, fades and dropouts. In a loop, each of those would repeat every
few seconds.
"""

import numpy as np

from carsim.audio.packs.resampling import Sound
from carsim.audio.samples import Signal, amplitude

BACKGROUND_DB = -30.0
"""Relative to the loudest moment. Quieter parts don't count toward the usual level."""
DROPOUT_DB = -12.0
PADDING_DB = -40.0
"""Both are relative to the usual level."""
STEP_S = 0.001
"""Levels are measured this often."""


def steady_part(
    sound: Sound, rate_hz: float, cycle_s: float, dropout_db: float = DROPOUT_DB
) -> slice:
    """The longest part in which the engine runs without a break."""
    step = min(round(STEP_S * rate_hz), len(sound))
    # A window of two cycles evens out the pulses, even if the cycle is longer than labelled.
    width = round(max(2 * cycle_s, 0.03) * rate_hz / step)
    levels = _levels(sound, step, np.ones(width))
    usual = np.quantile(levels[levels >= amplitude(BACKGROUND_DB) * levels.max()], 0.75)
    runs = levels >= amplitude(dropout_db) * usual
    stretches = np.flatnonzero(np.diff(runs, prepend=False, append=False)).reshape(-1, 2)
    first, last = stretches[np.argmax(np.diff(stretches))].tolist()
    # The window picks up the engine half a window early and late, so trim that.
    start = (first + width // 2) * step if first else 0
    end = (last - width // 2) * step if last < len(levels) else len(sound)
    # Also trim silence that is too short for that window, as at the ends of an MP3 file.
    heard = np.flatnonzero(_levels(sound, step, np.ones(1)) >= amplitude(PADDING_DB) * usual)
    start = max(start, int(heard[0]) * step)
    end = min(end, int(heard[-1] + 1) * step if heard[-1] + 1 < len(levels) else end)
    return slice(start, max(start, end))


def levelled(sound: Sound, rate_hz: float, window_s: float) -> Sound:
    """The sound at a constant level. Changes that are faster than the window are kept."""
    step = min(round(4 * STEP_S * rate_hz), len(sound))
    width = max(round(window_s * rate_hz / step), 3)
    levels = _levels(sound, step, np.hanning(width))
    middles = (np.arange(len(levels)) + 0.5) * step
    gains = np.interp(np.arange(len(sound)), middles, levels.mean() / levels).astype(np.float32)
    return np.stack([side * gains for side in sound.T], axis=1)


def _levels(sound: Sound, step: int, window: Signal) -> Signal:
    """The RMS around every `step` frames. Past its ends the sound counts as unknown, not silent."""
    rows = sound[: len(sound) // step * step].reshape(-1, 2 * step)
    power, known = (
        np.convolve(part, window)[(len(window) - 1) // 2 :][: len(rows)]
        for part in (np.einsum("ij,ij->i", rows, rows) / (2 * step), np.ones(len(rows)))
    )
    return np.asarray(np.sqrt(np.maximum(power / known, 1e-20)))
