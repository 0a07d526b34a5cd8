"""The loops over samples, compiled. Each moves its parameters smoothly, so that nothing clicks."""

import math

import numpy as np
from numpy.typing import NDArray

from carsim.audio.samples import RATE_HZ, SILENT, Signal
from carsim.compiler import entry

GLIDE = 1.0 - math.exp(-1.0 / (0.008 * RATE_HZ))
"""A step for each sample toward a target. Two such lags in a row leave no corner to hear."""
PITCH_GLIDE = 1.0 - math.exp(-1.0 / (0.014 * RATE_HZ))
"""Slower, to hide the stairs of an RPM that is set only 30 times a second."""

BAND_STATE = 11
LOOK_AHEAD = 64
CEILING = 0.8
"""-1.9 dBFS: room for the part of a peak between samples that the limiter's estimate misses."""
RELEASE = 1.0 - math.exp(-1.0 / (0.12 * RATE_HZ))


@entry
def turn(phases: Signal, state: Signal, hz: float) -> None:
    """Fills `phases`, in turns, for a rate that glides to `hz`. State: two lags, then the phase."""
    first, second, phase = state[0], state[1], state[2]
    for frame in range(len(phases)):
        first += PITCH_GLIDE * (hz - first)
        second += PITCH_GLIDE * (first - second)
        phase += second * (1.0 / RATE_HZ)
        phases[frame] = phase
    state[0], state[1], state[2] = first, second, phase


@entry
def add_loop(
    out: Signal,
    table: NDArray[np.float32],
    turns: float,
    phases: Signal,
    gain: Signal,
    target: float,
) -> None:
    """Adds a loop that lasts `turns`. Its table has B-spline coefficients, and 3 more to wrap."""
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
def add_band(out: Signal, noise: Signal, state: Signal, hz: float, q: float, gain: float) -> None:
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
    for frame in range(len(out)):
        first += GLIDE * (gain - first)
        second += GLIDE * (first - second)
        for side in range(2):
            value = noise[frame, side]
            for stage in range(2):
                at = 3 + 4 * side + 2 * stage
                band, low = state[at], state[at + 1]
                rest = value - low
                value = a * band + b * rest
                state[at] = 2.0 * value - band
                state[at + 1] = low + 2.0 * (b * band + c * rest)
            out[frame, side] += second * scale * value
    state[0], state[1] = first, second


@entry
def add_faded(out: Signal, sound: Signal, gain: Signal, target: float) -> None:
    """Adds `sound` at a gain that glides to `target`."""
    first, second = gain[0], gain[1]
    for frame in range(len(out)):
        first += GLIDE * (target - first)
        second += GLIDE * (first - second)
        for side in range(2):
            out[frame, side] += second * sound[frame, side]
    gain[0], gain[1] = first, second


@entry
def limit(out: Signal, line: Signal, cuts: Signal, state: Signal) -> None:
    """Writes the start of `line`, which is LOOK_AHEAD frames longer, with no peak over CEILING.

    Each cut is held for the look-ahead and then averaged over it, so the gain is smooth and is all
    the way down when the peak comes out. State: the cut, and the frames that it is still held for.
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
