"""Turns a recorded rev sweep into loops: a short slice of it for every few percent of RPM."""

import math
from itertools import pairwise
from pathlib import Path

import numpy as np

from carsim.audio.packs.crank import Crank, closed
from carsim.audio.packs.levelling import levelled, steady_part
from carsim.audio.packs.loop import CYCLE_S_AT_1_RPM, LoopSpectrum
from carsim.audio.packs.report import LayerReport
from carsim.audio.packs.resampling import Sound, low_band
from carsim.audio.packs.sound_file import SoundClip, read_sound
from carsim.audio.packs.sweep import followed_sweep, sweep_shape, top_order
from carsim.audio.packs.tracking import report_on, rpm_track
from carsim.audio.samples import Signal
from carsim.errors import InputError

MAX_SWEEP_S = 60.0
MIN_SWEEP_CYCLES = 12
QUIET_DB = -30.0
"""Only sound quieter than this counts as no engine, since idle is much quieter than the redline."""
MAX_SLICES = 28
SLICE_RATIO = 1.06
"""The smallest ratio from one slice's RPM to the next."""
SLICE_CYCLES = 7.0
SLICE_S = (0.25, 1.0)
FAR_FROM_LABELS = 1.3


def sliced_sweep(
    path: Path, from_rpm: float, to_rpm: float, cylinders: int
) -> tuple[tuple[LoopSpectrum, ...], LayerReport]:
    """The loops, by rising RPM. The two RPMs may be rough."""
    clip = read_sound(path, MAX_SWEEP_S)
    ends_hz = (from_rpm / CYCLE_S_AT_1_RPM, to_rpm / CYCLE_S_AT_1_RPM)
    part = steady_part(clip.sound, clip.rate_hz, 1 / min(ends_hz), QUIET_DB)
    seconds, needed_s = (part.stop - part.start) / clip.rate_hz, 2 * MIN_SWEEP_CYCLES / sum(ends_hz)
    if seconds < needed_s:
        raise InputError(
            f"{path}: too short: it runs for {seconds:.2f} s, and a sweep over these RPMs needs "
            f"{needed_s:.2f} s. Use a longer one; five seconds or more are best."
        )
    low = low_band(clip.sound[part], clip.rate_hz, top_order(cylinders) * max(ends_hz))
    shape = sweep_shape(*low, ends_hz, cylinders)
    crank = shape and followed_sweep(*low, shape, cylinders)
    if not crank:
        raise InputError(
            f"{path}: no engine note can be followed through it. Check "
            '"from_rpm", "to_rpm" and "cylinders", or use a recording with less noise.'
        )
    crank = Crank(crank.times_s + part.start / clip.rate_hz, crank.cycles)
    loops, used = _slices(clip, one_way(crank, rising=to_rpm > from_rpm))
    ends = (loops[0].rpm, loops[-1].rpm)[:: 1 if to_rpm > from_rpm else -1]
    report = report_on(path, clip, used, seconds)
    warnings = report.warnings
    if np.abs(np.log(np.divide(ends, (from_rpm, to_rpm)))).max() > math.log(FAR_FROM_LABELS):
        warnings += (
            f"{path}: labelled {from_rpm:g} to {to_rpm:g} rpm, but it runs from {ends[0]:.0f} to "
            f"{ends[1]:.0f} rpm with {cylinders} cylinders. Using that; "
            'correct "from_rpm" and "to_rpm", or "cylinders".',
        )
    return loops, report._replace(rpm=ends, track_rpm=rpm_track(used), warnings=warnings)


def one_way(crank: Crank, *, rising: bool) -> Crank:
    """The part with the greatest rise (or fall). If there is hardly any, the opposite direction."""
    cycles, speeds = _speeds(crank)
    parts = []
    for sign in (1, -1) if rising else (-1, 1):
        heights = sign * np.log(speeds)
        rises = heights - np.minimum.accumulate(heights)
        last = int(np.argmax(rises))
        parts.append((float(rises[last]), int(np.argmin(heights[: last + 1])), last))
    _, first, last = parts[int(parts[0][0] < 0.3 * parts[1][0])]
    return crank.between(cycles[first] - SLICE_CYCLES / 2, cycles[last] + SLICE_CYCLES / 2)


def ends_of(crank: Crank) -> tuple[float, float]:
    """The cycle's frequency at both ends of the part that would be used. A rise is preferred."""
    speeds = _speeds(one_way(crank, rising=True))[1]
    return float(speeds[0]), float(speeds[-1])


def _speeds(crank: Crank) -> tuple[Signal, Signal]:
    """Positions, and the cycle's frequency over the two cycles around each."""
    cycles = np.linspace(crank.cycles[0] + 1, crank.cycles[-1] - 1, max(round(2 * crank.span), 2))
    return cycles, 2 / (crank.times_at(cycles + 1) - crank.times_at(cycles - 1))


def _slices(clip: SoundClip, crank: Crank) -> tuple[tuple[LoopSpectrum, ...], Crank]:
    cycles, speeds = _speeds(crank)
    if speeds[-1] < speeds[0]:
        cycles, speeds = cycles[::-1], speeds[::-1]
    # After a gear change the same RPMs come again. Use only their first occurrence.
    heights = np.maximum.accumulate(np.log(speeds))
    whole = float(heights[-1] - heights[0])
    count = min(int(whole / math.log(SLICE_RATIO)) + 1, MAX_SLICES)
    edges = np.searchsorted(heights, np.linspace(heights[0], heights[-1], count + 1))
    loops: list[LoopSpectrum] = []
    taken: list[float] = []
    for low, high in pairwise(np.minimum(edges, len(cycles) - 1)):
        near = np.flatnonzero(np.log(speeds[low : high + 1]) >= heights[low] - 0.02) + low
        middle = near[len(near) // 2] if len(near) else high
        cycle_hz = speeds[middle]
        span = np.clip(len(near) / 2, SLICE_S[0] * cycle_hz, SLICE_S[1] * cycle_hz)
        span = min(max(span, SLICE_CYCLES), crank.span)
        first = min(max(cycles[middle] - span / 2, crank.cycles[0]), crank.cycles[-1] - span)
        piece = crank.between(first, first + span)
        if not loops or piece.mean_hz * CYCLE_S_AT_1_RPM > 1.02 * loops[-1].rpm:
            loops.append(_loop(clip.sound, clip.rate_hz, piece))
            taken += [first, first + span]
    return tuple(loops), crank.between(min(taken), max(taken))


def _loop(sound: Sound, rate_hz: float, crank: Crank) -> LoopSpectrum:
    start, end = (crank.times_s[[0, -1]] * rate_hz + (-256, 256)).clip(0).astype(int)
    even = levelled(sound[start:end], rate_hz, max(4 / crank.mean_hz, 0.12))
    return closed(even, rate_hz, Crank(crank.times_s - start / rate_hz, crank.cycles))[0]
