"""Turns a recording into a loop: finds its firing frequency, steadies it, and closes the seam."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import ndimage, signal

from carsim.audio.packs.levelling import levelled, steady_part
from carsim.audio.packs.loop import CYCLE_S_AT_1_RPM, EngineLoop, firing_hz
from carsim.audio.packs.sound_file import read_sound
from carsim.audio.samples import RATE_HZ, Signal
from carsim.errors import InputError

MIN_CYCLES = 2
MIN_S = 0.05
SEARCH_RATIO = 2.2
"""The firing frequency is sought this far on either side of the label."""
FAR_FROM_LABEL = 0.03
HARMONICS = 6
CLEAR_POWER = 30.0
"""How many times its surroundings' power a harmonic needs, to count as a tone."""
HOLLOW = 0.15
"""With less of the power in its odd harmonics, a frequency may be half the real one."""
SEAM_S = 0.04


class _Firing(NamedTuple):
    hz: float
    harmonic: int
    """The one that is best to follow."""
    odd_share: float


def recorded_loop(path: Path, rpm: float, cylinders: int) -> tuple[EngineLoop, str | None]:
    """The loop in a file that is labelled `rpm`, and a warning if the label cannot be trusted."""
    sound, rate_hz = read_sound(path)
    sound = steady_part(sound, rate_hz, CYCLE_S_AT_1_RPM / rpm)
    seconds = len(sound) / rate_hz
    if seconds < MIN_S:
        _check_length(path, seconds, rpm)
    sound = levelled(sound, rate_hz, CYCLE_S_AT_1_RPM / rpm)
    # Not the sum of the channels, in which a wide recording may cancel.
    louder = sound[:, np.argmax(sound.std(axis=0))]
    labelled_hz = firing_hz(rpm, cylinders)
    found = _firing(louder, rate_hz, labelled_hz)
    if found is None:
        _check_length(path, seconds, rpm)
        crank = np.arange(len(sound)) * rpm / CYCLE_S_AT_1_RPM / rate_hz
        return _closed(sound, rate_hz, crank), (
            f"{path}: no firing frequency stands out near {labelled_hz:.1f} Hz, so it is taken to "
            f'be at {rpm:g} rpm, and may beat. Check "rpm" and "cylinders".'
        )
    _check_length(path, seconds, rpm * found.hz / labelled_hz)
    part, crank = _crank(louder, found.hz / cylinders / rate_hz, found.harmonic * cylinders)
    loop = _closed(sound[part], rate_hz, crank)
    hz = firing_hz(loop.rpm, cylinders)
    if abs(loop.rpm / rpm - 1) > FAR_FROM_LABEL:
        return loop, (
            f"{path}: labelled {rpm:g} rpm, but it fires at {hz:.1f} Hz, which is "
            f"{loop.rpm:.0f} rpm with {cylinders} cylinders. Using {loop.rpm:.0f}; "
            'correct "rpm" or "cylinders".'
        )
    if found.odd_share < HOLLOW:
        return loop, (
            f"{path}: labelled {rpm:g} rpm, but it has little at {hz:.1f} Hz and much at twice "
            f"that, so it may be at {2 * loop.rpm:.0f} rpm. Using {loop.rpm:.0f}; "
            'check "rpm" and "cylinders".'
        )
    return loop, None


def _check_length(path: Path, seconds: float, rpm: float) -> None:
    needed_s = max(MIN_CYCLES * CYCLE_S_AT_1_RPM / rpm, MIN_S)
    if seconds < 0.99 * needed_s:
        raise InputError(
            f"{path}: too short: it runs steadily for {seconds:.3f} s, and a loop at {rpm:.0f} rpm "
            f"needs {needed_s:.3f} s. Use a longer piece; a second or more is best."
        )


def _firing(sound: Signal, rate_hz: float, labelled_hz: float) -> _Firing | None:
    """The frequency whose harmonics are strongest."""
    # Frames of a few dozen firings are too short for a wandering RPM to smear a harmonic.
    length = min(len(sound), round(48 * rate_hz / labelled_hz))
    hz, power = signal.welch(sound, rate_hz, nperseg=length, nfft=8 * length)
    octaves = np.linspace(-1, 1, 4001) * np.log2(SEARCH_RATIO)
    candidates = labelled_hz * 2**octaves
    numbers = np.arange(1, HARMONICS + 1)
    combs = np.interp(np.outer(candidates, numbers), hz, power, right=0.0)
    scores = np.sqrt(combs) @ 0.8**numbers * np.exp(-0.55 * octaves**2)
    best = int(np.argmax(scores))
    if octaves[best] < -0.5 and combs[best, 1] > 0.4 * combs[best, 0]:
        # Each bank of a V engine has a note of its own, an octave below the firing frequency.
        best = int(np.argmin(np.abs(candidates - 2 * candidates[best])))
    around = np.outer(numbers, np.ones(41)) + np.linspace(-0.5, 0.5, 41)
    floors = np.quantile(np.interp(around * candidates[best], hz, power), 0.3, axis=1)
    clear = combs[best] > np.maximum(CLEAR_POWER * floors, 1e-4 * power.max())
    if not clear.any():
        return None
    harmonic = 1 + int(np.argmax(combs[best] * clear / numbers**2))
    return _Firing(float(candidates[best]), harmonic, combs[best, ::2].sum() / combs[best].sum())


def _crank(sound: Signal, cycles_per_frame: float, per_cycle: int) -> tuple[slice, Signal]:
    """The part that can be followed, and the crank's position in cycles at each of its frames.

    It follows the harmonic that has `per_cycle` waves in a cycle.
    """
    steady: Signal = np.arange(len(sound), dtype=np.float64) * cycles_per_frame
    # A Hann window of whole cycles is deaf to every other order.
    cycles = min(max(int(steady[-1] / 3), MIN_CYCLES), max(4, 24 // per_cycle))
    width = round(cycles / cycles_per_frame)
    if len(sound) - width < MIN_CYCLES / cycles_per_frame:
        return slice(None), steady
    shifted = sound * np.exp(-2j * np.pi * per_cycle * steady)
    tone = signal.fftconvolve(shifted, np.hanning(width), mode="valid")
    ahead = np.unwrap(np.angle(tone)) / (2 * np.pi * per_cycle)
    steps = np.clip(np.diff(ahead), -0.2 * cycles_per_frame, 0.2 * cycles_per_frame)
    part = slice(width // 2, width // 2 + len(tone))
    return part, steady[: len(tone)] + np.concatenate([[0.0], np.cumsum(steps)])


def _closed(sound: Signal, rate_hz: float, crank: Signal) -> EngineLoop:
    """Whole cycles at a steady speed, with what follows the end faded into the start."""
    cycle_s = (len(sound) - 1) / rate_hz / crank[-1]
    margin = 0.001 / cycle_s  # the resampler rings at the very ends
    seam = min(SEAM_S / cycle_s, crank[-1] / 5)
    cycles = max(int(crank[-1] - seam - 2 * margin), 1)
    frames = round(cycles * cycle_s * 2 * rate_hz)
    overlap = round(seam / cycles * frames)
    angles = margin + np.arange(frames + overlap) * cycles / frames
    positions = 2 * np.interp(angles, crank, np.arange(len(sound)))
    doubled = signal.resample_poly(sound, 2, 1, window=("kaiser", 9.0))
    even = np.stack([ndimage.map_coordinates(side, [positions], order=5) for side in doubled.T], 1)
    fade = np.sin(np.linspace(0, np.pi / 2, overlap))[:, None] ** 2
    even[:overlap] = fade * even[:overlap] + (1 - fade) * even[frames:]
    return EngineLoop(signal.resample(even[:frames], round(cycles * cycle_s * RATE_HZ)), cycles)
