"""The compiled per-sample loops. Each changes its parameters smoothly, so that nothing clicks."""

import math
from functools import cache

import numpy as np

from carsim.audio.samples import RATE_HZ, SILENT, Signal
from carsim.compiler import compile_entry, entry, kernel
from carsim.records import Array1D, Array2D

GLIDE = 1.0 - math.exp(-1.0 / (0.008 * RATE_HZ))
"""The smoothing factor per sample. Two such filters in a row leave no audible corner."""
PITCH_GLIDE = 1.0 - math.exp(-1.0 / (0.014 * RATE_HZ))
"""Slower, to hide the steps of an RPM that is set only 30 times a second."""

BAND_STATE = 11
HIGHEST_BAND_HZ = 16_000.0
LOOK_AHEAD = 64
CEILING = 0.8
"""-1.9 dBFS. It leaves room for peaks between samples that the limiter underestimates."""
RELEASE = 1.0 - math.exp(-1.0 / (0.12 * RATE_HZ))

_Memory = tuple[float, float, float, float]


@entry
def turn(phases: Array1D[np.float64], state: Array1D[np.float64], hz: float) -> None:
    """Fills `phases`, in turns, for a rate that glides to `hz`.

    `state` holds the two smoothing filters, then the phase.
    """
    first, second, phase = state[0], state[1], state[2]
    for frame in range(len(phases)):
        first += PITCH_GLIDE * (hz - first)
        second += PITCH_GLIDE * (first - second)
        phase += second * (1.0 / RATE_HZ)
        phases[frame] = phase
    state[0], state[1], state[2] = first, second, phase


@entry
def add_loop(
    out: Array2D[np.float64],
    table: Array2D[np.float32],
    turns: float,
    phases: Array1D[np.float64],
    gain: Array1D[np.float64],
    target: float,
) -> None:
    """Adds a loop that lasts `turns`. `table` has B-spline coefficients, plus 3 for wrapping."""
    size = len(table) - 3
    scale = size / turns
    start = math.floor(phases[0] / turns) * turns
    first, second = gain[0], gain[1]
    for frame in range(len(out)):
        first += GLIDE * (target - first)
        second += GLIDE * (first - second)
        position = max((phases[frame] - start) * scale, 0.0)
        index = int(position)
        t = position - index
        if index >= size:
            index %= size
        u = 1.0 - t
        a, d = u * u * u * (1 / 6), t * t * t * (1 / 6)
        b = 2 / 3 - t * t + 3.0 * d
        c = 1.0 - a - b - d
        for side in range(2):
            near = b * table[index + 1, side] + c * table[index + 2, side]
            out[frame, side] += second * (
                a * table[index, side] + near + d * table[index + 3, side]
            )
    gain[0], gain[1] = first, second


@entry
def add_noise(
    out: Array2D[np.float64],
    noise: Array2D[np.float64],
    grains_hz: float,
    bands: Array2D[np.float64],
    states: Array2D[np.float64],
    gain: float,
    pitch: float,
) -> bool:
    """Adds a band of `noise` for each row of Hz, Q and RMS.

    Returns whether any is still audible.
    """
    _shape_noise(noise, grains_hz)
    sign, loudest = 1.0, gain
    for band in range(len(bands)):
        state, hz = states[band], min(bands[band, 0] * pitch, HIGHEST_BAND_HZ)
        if state[2] == 0.0:
            state[2] = hz
        _add_band(out, noise, sign, state, hz, bands[band, 1], gain * bands[band, 2])
        sign = -sign  # or each band would cancel its neighbour where they meet
        loudest = max(loudest, state[0], state[1])
    return loudest >= SILENT


@kernel
def _shape_noise(noise: Signal, grains_hz: float) -> None:
    """Turns numbers from 0 to 1 into noise of unit RMS: clicks, or hiss if `grains_hz` is 0."""
    chance = grains_hz / RATE_HZ
    for frame in range(len(noise)):
        for side in range(2):
            drawn = noise[frame, side]
            if chance == 0.0:
                noise[frame, side] = math.sqrt(3.0) * (2.0 * drawn - 1.0)
            elif 0.0 < drawn < chance:
                # The draw's position below the chance gives the click's size, with a Laplace
                # distribution.
                place = 2.0 * drawn / chance - 1.0
                size = -math.log1p(-abs(place)) / math.sqrt(2.0 * chance)
                noise[frame, side] = math.copysign(size, place)
            else:
                noise[frame, side] = 0.0


@kernel
def _add_band(
    out: Signal, noise: Signal, sign: float, state: Signal, hz: float, q: float, gain: float
) -> None:
    """Adds stereo noise through a fourth-order band-pass, so that unit noise has `gain` as RMS."""
    if max(gain, state[0], state[1]) < SILENT:
        state[2] = hz
        return
    state[2] += 0.3 * (hz - state[2])
    # Two trapezoidal state-variable filters, which stay quiet when their frequency moves.
    g = math.tan(math.pi * state[2] / RATE_HZ)
    a = 1.0 / (1.0 + g * (g + 1.0 / q))
    b, c = g * a, g * g * a
    scale = math.sqrt(2.0 * RATE_HZ * q / (math.pi * state[2])) / (q * q)
    first, second = state[0], state[1]
    # Keep these in local variables. The compiler must assume that writing `out` changes `state`.
    left = (state[3], state[4], state[5], state[6])
    right = (state[7], state[8], state[9], state[10])
    for frame in range(len(out)):
        first += GLIDE * (gain - first)
        second += GLIDE * (first - second)
        left_value, left = _band_pass(sign * noise[frame, 0], left, a, b, c)
        right_value, right = _band_pass(sign * noise[frame, 1], right, a, b, c)
        out[frame, 0] += second * scale * left_value
        out[frame, 1] += second * scale * right_value
    state[0], state[1] = first, second
    state[3], state[4], state[5], state[6] = left
    state[7], state[8], state[9], state[10] = right


@kernel
def _band_pass(
    value: float, memory: _Memory, a: float, b: float, c: float
) -> tuple[float, _Memory]:
    band, low, next_band, next_low = memory
    rest = value - low
    middle = a * band + b * rest
    next_rest = middle - next_low
    value = a * next_band + b * next_rest
    return value, (
        2.0 * middle - band,
        low + 2.0 * (b * band + c * rest),
        2.0 * value - next_band,
        next_low + 2.0 * (b * next_band + c * next_rest),
    )


@entry
def add_faded(
    out: Array2D[np.float64], sound: Array2D[np.float64], gain: Array1D[np.float64], target: float
) -> None:
    """Adds `sound` at a gain that glides to `target`."""
    first, second = gain[0], gain[1]
    for frame in range(len(out)):
        first += GLIDE * (target - first)
        second += GLIDE * (first - second)
        for side in range(2):
            out[frame, side] += second * sound[frame, side]
    gain[0], gain[1] = first, second


@entry
def add_panned(
    out: Array2D[np.float64],
    sound: Array2D[np.float64],
    width: float,
    gains: Array2D[np.float64],
    left: float,
    right: float,
) -> None:
    """Adds `sound` at a gliding gain for each side. A `width` of 0 first mixes it to mono."""
    for side in range(2):
        target = right if side else left
        first, second = gains[side, 0], gains[side, 1]
        for frame in range(len(out)):
            first += GLIDE * (target - first)
            second += GLIDE * (first - second)
            middle = 0.5 * (sound[frame, 0] + sound[frame, 1])
            out[frame, side] += second * (middle + width * (sound[frame, side] - middle))
        gains[side, 0], gains[side, 1] = first, second


@entry
def add_shot(
    out: Array2D[np.float64],
    sound: Array2D[np.float32],
    place: float,
    step: float,
    left: float,
    right: float,
) -> None:
    """Adds a mono or stereo sound, from its frame `place` on. That may be before its start."""
    last, other = len(sound) - 1, sound.shape[1] - 1
    for frame in range(len(out)):
        position = place + frame * step
        if 0.0 <= position < last:
            index = int(position)
            t = position - index
            out[frame, 0] += left * ((1.0 - t) * sound[index, 0] + t * sound[index + 1, 0])
            out[frame, 1] += right * ((1.0 - t) * sound[index, other] + t * sound[index + 1, other])


@entry
def limit(
    out: Array2D[np.float64],
    line: Array2D[np.float64],
    cuts: Array1D[np.float64],
    state: Array1D[np.float64],
) -> None:
    """A look-ahead limiter. It writes the start of `line` to `out`, with no peak over CEILING.

    `line` is LOOK_AHEAD frames longer than `out`. Each gain cut is held for the look-ahead and then
    averaged over it. So the gain is smooth, and is fully down when the peak comes out. `state`
    holds the cut, and the number of frames for which it is still held.
    """
    cut, held = state[0], state[1]
    span = len(cuts) - len(out)
    total = 0.0
    for frame in range(span):
        cuts[frame] = cuts[len(out) + frame]
        total += cuts[frame]
    for frame in range(len(out)):
        at = frame + LOOK_AHEAD
        peak = CEILING
        for side in range(2):
            inner = line[at - 1, side] + line[at - 2, side]
            between = 0.62 * inner - 0.12 * (line[at, side] + line[at - 3, side])
            peak = max(peak, abs(line[at, side]), abs(between))
        needed = 1.0 - CEILING / peak
        if needed > 0.0:
            cut, held = max(cut, needed), 2.0 * LOOK_AHEAD
        elif held > 0.0:
            held -= 1.0
        else:
            cut = max(cut - RELEASE * (cut + 0.001), 0.0)
        cuts[frame + span] = cut
        total += cut - cuts[frame]
        for side in range(2):
            out[frame, side] = line[frame, side] * (1.0 - total / span)
    state[0], state[1] = cut, held


@cache
def compile_all() -> None:
    """Compiles everything now, since a device cannot wait for the compiler while it plays."""
    for function in (turn, add_loop, add_noise, add_faded, add_panned, add_shot, limit):
        compile_entry(function)
