"""Reads the recordings of a pack's [[sample]] tables."""

import math
from pathlib import Path

import numpy as np

from carsim.audio.packs.resampling import Sound
from carsim.audio.packs.sound_file import MAX_USED_S, read_sound
from carsim.audio.samples import RATE_HZ, amplitude
from carsim.audio.wavetable import quick_size
from carsim.errors import InputError

MAX_ALL_S = 120.0
"""The limit for all of a pack's samples together."""
MIN_LOOP_S, MIN_SHOT_S = 0.05, 0.002
LOOP_SILENCE_DB, SHOT_SILENCE_DB = -30.0, -60.0
"""Relative to the peak. Anything quieter is trimmed from both ends."""


def recorded_sample(path: Path, *, is_loop: bool) -> tuple[Sound, tuple[str, ...]]:
    """The sound as stereo at our rate, with silence trimmed from its ends, and any warnings."""
    clip = read_sound(path)
    peaks = np.maximum(np.abs(clip.sound[:, 0]), np.abs(clip.sound[:, 1]))
    silence = amplitude(LOOP_SILENCE_DB if is_loop else SHOT_SILENCE_DB)
    # Removing a DC offset leaves the opposite offset in what was silence.
    heard = np.flatnonzero(peaks > silence * peaks.max() + (0 if is_loop else _offset(clip.sound)))
    sound = clip.sound[heard[0] : heard[-1] + 1] if len(heard) else clip.sound
    seconds, needed_s = len(sound) / clip.rate_hz, MIN_LOOP_S if is_loop else MIN_SHOT_S
    if seconds < needed_s:
        raise InputError(
            f"{path}: too short: it sounds for {seconds:.3f} s, and this voice needs "
            f"{needed_s:g} s. Use a longer piece."
        )
    warnings: tuple[str, ...] = ()
    if clip.whole_s > MAX_USED_S + 0.1:
        warnings = (
            f"{path}: only the first {MAX_USED_S:g} s of its {clip.whole_s:.1f} s are used.",
        )
    return at_our_rate(sound, clip.rate_hz), warnings


def _offset(sound: Sound) -> float:
    """What the first frames hold, if they are all alike."""
    start = sound[:32]
    return float(np.abs(start[0]).max()) if (start == start[0]).all() else 0.0


def at_our_rate(sound: Sound, rate_hz: float) -> Sound:
    if math.isclose(rate_hz, RATE_HZ):
        return sound.copy()
    # Both sizes must be whole numbers. With this many frames, rounding doesn't change the pitch.
    size = quick_size(len(sound) + 16_384)
    new_size = round(size * RATE_HZ / rate_hz)
    bins = np.fft.rfft(sound, size, axis=0, norm="forward")[: min(size, new_size) // 2]
    resampled = np.fft.irfft(bins * new_size, new_size, axis=0)
    return np.array(resampled[: round(len(sound) * new_size / size)], np.float32, order="C")
