"""Estimates from a recording alone: the engine's RPM, its cylinders, and whether it is a sweep."""

import math
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from carsim.audio.cue import MAX_RPM
from carsim.audio.packs.cycle import find_cycle
from carsim.audio.packs.file_names import NameClues
from carsim.audio.packs.levelling import steady_part
from carsim.audio.packs.loop import CYCLE_S_AT_1_RPM
from carsim.audio.packs.peaks import Tones
from carsim.audio.packs.resampling import low_band
from carsim.audio.packs.slicing import MAX_SWEEP_S, QUIET_DB, ends_of
from carsim.audio.packs.sound_file import MAX_USED_S, read_sound
from carsim.audio.packs.sweep import SWEEP_RATIO, steadied, sweep_ratio, sweep_shape
from carsim.audio.packs.tables import MIN_LAYER_RPM
from carsim.files.watching import Stamp, stamp

USUAL_RPM, IDLE_RPM = 3000.0, 900.0
USUAL_CYLINDERS = 4
HOW_COMMON = ((3, 0.4), (4, 1.0), (5, 0.4), (6, 0.9), (8, 0.9), (10, 0.5), (12, 0.65))
_TOP_HZ = 2500.0
_LOWEST_RPM = 500.0
_KEPT = 256


class Survey(NamedTuple):
    rpms: tuple[float, ...]
    """One for a loop, and the first and the last for a sweep."""
    is_measured: bool
    """If not, the RPMs are from the file's name or are a default."""
    cylinders: int | None
    """None if the sound gives no hint."""


def survey(path: Path, clues: NameClues) -> Survey:
    """Raises InputError for a file that cannot be played."""
    return _survey(path, stamp(path), clues)


@lru_cache(_KEPT)
def _survey(path: Path, _stamp: Stamp, clues: NameClues) -> Survey:
    is_loop = clues.is_sure and len(clues.rpms) == 1
    clip = read_sound(path, MAX_USED_S if is_loop else MAX_SWEEP_S)
    likely = clues.rpms if clues.is_sure else (IDLE_RPM if clues.is_idle else USUAL_RPM,)
    likely_hz = math.sqrt(likely[0] * likely[-1]) / CYCLE_S_AT_1_RPM
    part = steady_part(clip.sound, clip.rate_hz, 1 / likely_hz, QUIET_DB)
    if (part.stop - part.start) / clip.rate_hz < 0.04:
        return Survey(likely, False, clues.cylinders)  # loading it will say that it is too short
    sound, rate_hz = low_band(clip.sound[part], clip.rate_hz, _TOP_HZ)
    cylinders, ends = clues.cylinders or USUAL_CYLINDERS, [1.0]
    ratio = 1.0 if is_loop else sweep_ratio(sound, rate_hz, likely_hz, cylinders)
    if len(likely) == 2 or max(ratio, 1 / ratio) > SWEEP_RATIO:
        ends_hz = (likely[0] / CYCLE_S_AT_1_RPM, likely[-1] / CYCLE_S_AT_1_RPM)
        if shape := sweep_shape(sound, rate_hz, ends_hz, cylinders):
            ends = [hz / likely_hz for hz in ends_of(shape)]
            sound, per_cycle = steadied(sound, rate_hz, shape)
            rate_hz = per_cycle * likely_hz
    if clues.is_sure:
        cycle = find_cycle(sound, rate_hz, likely_hz, cylinders)
        hint = cycle and _cylinders(Tones(sound, rate_hz, cycle.hz, 4 * cycle.hz), cycle.hz)
        return Survey(likely, False, clues.cylinders or hint)
    tones = Tones(sound, rate_hz, 0.6 * likely_hz, 6 * likely_hz)
    found = _engine(tones, likely_hz, clues)
    if found is None and (cycle := find_cycle(sound, rate_hz, likely_hz, cylinders)):
        found = cycle.hz, None
    cycle_hz, hint = found or (likely_hz, None)
    rpms = (min(max(end * cycle_hz * CYCLE_S_AT_1_RPM, MIN_LAYER_RPM), MAX_RPM) for end in ends)
    return Survey(tuple(rpms), bool(found), clues.cylinders or hint)


def _engine(tones: Tones, likely_hz: float, clues: NameClues) -> tuple[float, int | None] | None:
    """The cycle's frequency and the cylinders, from the time after which the tones repeat."""
    repeat = tones.period(CYCLE_S_AT_1_RPM / _LOWEST_RPM)
    if repeat is None:
        return None
    cylinders = clues.cylinders or USUAL_CYLINDERS
    options = {1 / (n * repeat[0]): n for n in range(1, cylinders + 1) if cylinders % n == 0}
    for hz in options:
        if clues.rpms and abs(hz * CYCLE_S_AT_1_RPM / clues.rpms[0] - 1) < 0.05:
            return hz, _cylinders(tones, hz)
    # That time is nearly always the whole cycle, unless it would mean an unusual RPM.
    hz = min(options, key=lambda hz: abs(math.log2(hz / likely_hz)) + 1.2 * (options[hz] > 1))
    return hz, _cylinders(tones, hz) if options[hz] == 1 else None


def _cylinders(tones: Tones, cycle_hz: float) -> int | None:
    """The common number of cylinders whose firing frequency and harmonics are strongest."""

    def score(cylinders: int) -> float:
        firings = tones.hz / (cylinders * cycle_hz)
        near = (np.abs(firings - np.rint(firings)) < 0.3 / cylinders) & (firings > 0.5)
        return float((np.sqrt(tones.power) / np.sqrt(firings))[near].sum()) * math.sqrt(cylinders)

    scores = {cylinders: share * score(cylinders) for cylinders, share in HOW_COMMON}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else None
