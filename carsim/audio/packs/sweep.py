"""Tracks the RPM through a recording in which it changes.

The recording is resampled at even steps of a guessed crank angle. If the guess is right, each
engine order becomes a steady tone. The drift of the tones corrects the guess, and this repeats a
few times. That gives the shape of the sweep. The cycle of the steadied sound then gives its scale.
"""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from carsim.audio.packs.crank import Crank
from carsim.audio.packs.cycle import find_cycle
from carsim.audio.packs.resampling import Sound
from carsim.audio.samples import Signal
from carsim.audio.wavetable import quick_size

STEP = 0.004
"""The step between the frequencies that are compared, as a natural logarithm."""
MAX_OCTAVES_PER_S = 3.0
MEMORY = 0.8
"""How much of the pattern of tones is kept from one frame to the next."""
LEAST_LIKENESS = 0.25
"""The least correlation between the tones of two frames. Noise has less."""
SWEEP_RATIO = 1.2
"""A recording whose RPM changes by more is a sweep."""
ROUGH_RATIO = 1.5
"""A sweep's labels are assumed to be too low by at most this factor."""
UNSURE_CYCLES = 2.0
"""The cycles at each end that no frame is centred on."""
MIN_FRAMES = 4


def top_order(cylinders: int) -> int:
    """The highest harmonic of the cycle that is followed."""
    return min(max(4 * cylinders, 24), 48)


def sweep_ratio(sound: Sound, rate_hz: float, cycle_hz: float, cylinders: int) -> float:
    """A quick estimate of the highest RPM over the lowest, inverted if it falls. 1 if unknown."""
    crank = Crank.steady(len(sound) / rate_hz, cycle_hz)
    crank, likeness = _corrected(sound, rate_hz, crank, cylinders, 6.0, 100)
    if likeness < LEAST_LIKENESS:
        return 1.0
    speeds = np.diff(crank.cycles) / np.diff(crank.times_s)
    ratio = float(np.quantile(speeds, 0.98) / np.quantile(speeds, 0.02))
    return ratio if np.argmax(speeds) > np.argmin(speeds) else 1 / ratio


def sweep_shape(
    sound: Sound, rate_hz: float, ends_hz: tuple[float, float], cylinders: int
) -> Crank | None:
    """The crank's motion, up to an unknown factor. The rough `ends_hz` give a first scale."""
    times_s = np.linspace(0.0, (len(sound) - 1) / rate_hz, 200)
    crank = _integrated(times_s, np.linspace(*ends_hz, len(times_s)))
    likeness, middle_hz = 0.0, math.sqrt(ends_hz[0] * ends_hz[1])
    for least_cycles in (4.0, 5.0, 6.0, 8.0):
        frame_cycles = max(least_cycles, min(crank.span / 100, 16.0))
        crank, found = _corrected(sound, rate_hz, crank, cylinders, frame_cycles, 400)
        likeness = max(likeness, found)
        speeds = np.diff(crank.cycles) / np.diff(crank.times_s)
        if speeds.max() > 30 * speeds.min():
            return None
        scale = middle_hz / math.sqrt(speeds.min() * speeds.max())
        crank = Crank(crank.times_s, crank.cycles * scale)
    return crank if likeness >= LEAST_LIKENESS else None


def followed_sweep(sound: Sound, rate_hz: float, shape: Crank, cylinders: int) -> Crank | None:
    """The crank's true motion, from its shape. None if no tone stands out."""
    even, per_cycle = steadied(sound, rate_hz, shape)
    cycle = find_cycle(even, per_cycle, 1.0, cylinders)
    if cycle is None:
        return None
    # If the cylinders are alike in pairs, no tone tells a cycle from half a cycle.
    scale = cycle.hz / 2 if cycle.hz > ROUGH_RATIO else cycle.hz
    crank = Crank(shape.times_s, shape.cycles * scale)
    for orders in (max(2 * cylinders, cycle.harmonic), top_order(cylinders), top_order(cylinders)):
        crank = _in_phase(sound, rate_hz, crank, orders)
    edge = min(UNSURE_CYCLES, crank.span / 8)
    return crank.between(crank.cycles[0] + edge, crank.cycles[-1] - edge)


def steadied(sound: Sound, rate_hz: float, crank: Crank) -> tuple[Sound, int]:
    """The sound at even steps of the crank, and the number of steps in a cycle."""
    per_cycle = quick_size(math.ceil(rate_hz / crank.mean_hz))
    steps = np.arange(int(crank.span * per_cycle)) / per_cycle
    positions = rate_hz * crank.times_at(crank.cycles[0] + steps)
    return np.interp(positions, np.arange(len(sound)), sound).astype(np.float32), per_cycle


def _corrected(
    sound: Sound, rate_hz: float, crank: Crank, cylinders: int, frame_cycles: float, most: int
) -> tuple[Crank, float]:
    """A better estimate of the crank from at most `most` frames, and how alike their tones were."""
    even, per_cycle = steadied(sound, rate_hz, crank)
    length = round(frame_cycles * per_cycle)
    count = min(4 * (len(even) - length) // length + 1, most)
    if count < MIN_FRAMES:
        return crank, 0.0
    starts = np.linspace(0, len(even) - length, count).astype(int)
    frames = sliding_window_view(even, length)[starts] * np.hanning(length).astype(np.float32)
    times_s = crank.times_at(crank.cycles[0] + (starts + length / 2) / per_cycle)
    reach = MAX_OCTAVES_PER_S * math.log(2) * float(np.diff(times_s).max())
    tones = _tones(frames, per_cycle, cylinders)
    shifts = _shifts(tones, math.ceil(min(max(reach, 0.03), 0.11) / STEP))
    apart = min(int(np.searchsorted(starts, 0.75 * length)), count - 1)
    return _faster(crank, times_s, STEP * shifts), _likeness(tones, shifts, apart)


def _tones(frames: Sound, per_cycle: int, cylinders: int) -> Sound:
    """Each frame's peaks over the logarithm of the order, without the tilt and the resonances."""
    size = quick_size(3 * frames.shape[1])
    bins_an_order = size / per_cycle
    top = min(int(1.5 * top_order(cylinders) * bins_an_order), size // 2 - 1)
    levels = np.sqrt(np.abs(np.fft.rfft(frames, size, norm="forward")[:, : top + 2]))
    half = round(max(cylinders, 4) * bins_an_order / 2)
    sums = np.cumsum(np.pad(levels, ((0, 0), (half + 1, half)), "reflect"), axis=1)
    around = (sums[:, 2 * half + 1 :] - sums[:, : -2 * half - 1]) / (2 * half + 1)
    peaks = (levels - around) / (around + 0.05 * levels.max(axis=1, keepdims=True) + 1e-12)
    places = np.exp(np.arange(math.log(1.5 * bins_an_order), math.log(top), STEP))
    index = places.astype(int)
    share = (places - index).astype(np.float32)
    tones = peaks[:, index] * (1 - share) + peaks[:, index + 1] * share
    tones *= np.sqrt(np.minimum(places / (max(cylinders, 4) * bins_an_order), 1.0), dtype="f4")
    return np.asarray(tones / (np.linalg.norm(tones, axis=1, keepdims=True) + 1e-12))


def _shifts(tones: Sound, reach: int) -> Signal:
    """How many steps each frame lies above the middle one.

    Each is compared with a fading sum of those before it, so that errors don't add up.
    """
    count, width = tones.shape
    shifts = np.zeros(count)
    offsets, places = np.arange(-reach, reach + 1), np.arange(width, dtype=float)
    for way in (range(count // 2 + 1, count), range(count // 2 - 1, -1, -1)):
        pattern, shift, pace = tones[count // 2].astype(float), 0.0, 0.0
        for frame in way:
            scores = np.correlate(np.pad(tones[frame], reach), pattern)
            best = int(np.argmax(scores * (1 - 0.3 * ((offsets - pace) / reach) ** 2)))
            best = min(max(best, 1), len(scores) - 2)
            left, middle, right = scores[best - 1 : best + 2].tolist()
            bend = min(left - 2 * middle + right, -1e-9)
            moved = offsets[best] + min(max(0.5 * (left - right) / bend, -1.0), 1.0)
            shifts[frame] = shift = shift + moved
            pace += 0.5 * (moved - pace)
            pattern = MEMORY * np.interp(places - moved, places, pattern, 0, 0) + tones[frame]
    return shifts


def _likeness(tones: Sound, shifts: Signal, apart: int) -> float:
    """The correlation of aligned frames that are too far apart to share their noise."""
    places, matches = np.arange(tones.shape[1]), []
    for one in range(0, len(tones) - apart, 1 + len(tones) // 30):
        moved = shifts[one + apart] - shifts[one]
        matches.append(np.interp(places - moved, places, tones[one], 0, 0) @ tones[one + apart])
    return float(np.median(matches))


def _in_phase(sound: Sound, rate_hz: float, crank: Crank, orders: int) -> Crank:
    """Corrects the last percent, from the drift of the first orders' phases between cycles."""
    even, per_cycle = steadied(sound, rate_hz, crank)
    length = 4 * per_cycle
    if len(even) < length + MIN_FRAMES * per_cycle:
        return crank
    frames = sliding_window_view(even, length)[::per_cycle] * np.hanning(length).astype(np.float32)
    numbers = np.arange(1, min(orders + 1, per_cycle // 2))
    tones = np.fft.rfft(frames, norm="forward")[:, 4 * numbers].astype(complex)
    turns = tones[1:] * tones[:-1].conj()
    weights = np.sqrt(np.abs(turns)) * numbers
    ahead = (weights * np.angle(turns) / numbers).sum(axis=1) / (weights.sum(axis=1) + 1e-30)
    times_s = crank.times_at(crank.cycles[0] + 2.5 + np.arange(len(ahead)))
    smooth = np.convolve(np.pad(ahead, 1, "edge"), [0.25, 0.5, 0.25], "valid")
    return _faster(crank, times_s, smooth / (2 * np.pi))


def _faster(crank: Crank, times_s: Signal, logarithms: Signal) -> Crank:
    """The crank with its speed scaled by `logarithms` at `times_s`, extrapolated beyond them."""
    grid = np.linspace(crank.times_s[0], crank.times_s[-1], max(round(2 * crank.span), 50))
    speeds = np.gradient(np.interp(grid, crank.times_s, crank.cycles), grid)
    change = np.interp(grid, times_s, logarithms)
    for end, inner, beyond in ((0, 3, grid < times_s[0]), (-1, -4, grid > times_s[-1])):
        slope = (logarithms[end] - logarithms[inner]) / (times_s[end] - times_s[inner])
        change[beyond] += np.clip(slope * (grid[beyond] - times_s[end]), -0.2, 0.2)
    return _integrated(grid, speeds * np.exp(np.clip(change, -3.0, 3.0)))


def _integrated(times_s: Signal, speeds_hz: Signal) -> Crank:
    steps = np.diff(times_s) * (speeds_hz[1:] + speeds_hz[:-1]) / 2
    return Crank(times_s, np.concatenate([[0.0], np.cumsum(steps)]))
