"""Turns a recording into a loop: finds its cycle, steadies it, and closes the seam."""

from pathlib import Path

import numpy as np

from carsim.audio.packs.crank import MIN_CYCLES, Crank, closed, followed
from carsim.audio.packs.cycle import FAR_FROM_LABEL, SEARCH_RATIO, Cycle, find_cycle
from carsim.audio.packs.levelling import levelled, steady_part
from carsim.audio.packs.loop import CYCLE_S_AT_1_RPM, LoopSpectrum, firing_hz
from carsim.audio.packs.peaks import top_hz
from carsim.audio.packs.report import LayerReport, outline
from carsim.audio.packs.resampling import low_band
from carsim.audio.packs.sound_file import SoundClip, read_sound
from carsim.audio.packs.sweep import SWEEP_RATIO, sweep_ratio
from carsim.errors import InputError

MIN_S = 0.05
LEVELLED_CYCLES = 8
LEVELLED_S = 0.5
"""Level changes that are faster than both of these are kept, as the engine's own character."""
MOSTLY_DROPPED = 0.5
TRACK_POINTS = 60


def recorded_loop(
    path: Path, rpm: float, cylinders: int, *, exact: bool = False
) -> tuple[LoopSpectrum, LayerReport]:
    """The loop in a file that is labelled `rpm`. With `exact`, that RPM is not corrected."""
    clip, labelled_hz = read_sound(path), rpm / CYCLE_S_AT_1_RPM
    steady = steady_part(clip.sound, clip.rate_hz, 1 / labelled_hz)
    seconds = (steady.stop - steady.start) / clip.rate_hz
    if seconds < MIN_S:
        _check_length(path, seconds, rpm)
    window_s = max(LEVELLED_CYCLES / labelled_hz, LEVELLED_S)
    sound = levelled(clip.sound[steady], clip.rate_hz, window_s)
    band_hz = top_hz(labelled_hz, labelled_hz * cylinders)
    low, low_rate_hz = low_band(sound, clip.rate_hz, 0.7 * SEARCH_RATIO * band_hz)
    cycle = find_cycle(low, low_rate_hz, labelled_hz, cylinders)
    crank = measured = Crank.steady((len(sound) - 1) / clip.rate_hz, labelled_hz)
    if cycle:
        tone = low_band(low[:, None], low_rate_hz, 1.3 * cycle.harmonic * cycle.hz)
        measured = followed(*tone, cycle.hz, cycle.harmonic)
    crank = crank if exact else measured
    _check_length(path, seconds, crank.mean_hz * CYCLE_S_AT_1_RPM)
    loop, used = closed(sound, clip.rate_hz, crank)

    ratio = sweep_ratio(low, low_rate_hz, labelled_hz, cylinders)
    if max(ratio, 1 / ratio) > SWEEP_RATIO:
        warnings = [
            f"{path}: this is a sweep, not a loop: its pitch {'rises' if ratio > 1 else 'falls'} "
            f"by a factor of {max(ratio, 1 / ratio):.1f}. Make it a [[ramp]] in place of a "
            '[[layer]], with "from_rpm" and "to_rpm".'
        ]
    else:
        warnings = [] if exact else _about_the_label(path, rpm, cylinders, cycle, loop.rpm)
    offset_s = steady.start / clip.rate_hz
    report = report_on(path, clip, Crank(used.times_s + offset_s, used.cycles), seconds)
    track_rpm = rpm_track(measured) if cycle else ()
    return loop, report._replace(
        rpm=(measured.mean_hz * CYCLE_S_AT_1_RPM,) if cycle else (),
        track_rpm=track_rpm,
        warnings=(*warnings, *report.warnings),
    )


def report_on(path: Path, clip: SoundClip, used: Crank, usable_s: float) -> LayerReport:
    """Which part of a file is used, with a warning if most of it cannot be."""
    start_s, end_s = (clip.start_s + used.times_s[[0, -1]]).tolist()
    warnings: tuple[str, ...] = ()
    if usable_s < MOSTLY_DROPPED * clip.whole_s:
        if usable_s < MOSTLY_DROPPED * clip.seconds:
            why = "The rest is much quieter, or lies past a dropout or a loud noise."
        else:
            why = f"At most {clip.seconds:.0f} s are read."
        warnings = (
            f"{path}: only {end_s - start_s:.2f} s of its {clip.whole_s:.2f} s are used, from "
            f"{start_s:.2f} s on. {why} Cut the file to the part that you want.",
        )
    read_s = (clip.start_s, clip.start_s + clip.seconds)
    return LayerReport((), outline(clip.sound), read_s, (start_s, end_s), (), warnings)


def rpm_track(crank: Crank) -> tuple[float, ...]:
    times_s = np.linspace(crank.times_s[0], crank.times_s[-1], TRACK_POINTS + 1)
    speeds_hz = np.diff(np.interp(times_s, *crank)) / np.diff(times_s)
    return tuple(np.round(speeds_hz * CYCLE_S_AT_1_RPM, 1).tolist())


def _about_the_label(
    path: Path, label: float, cylinders: int, cycle: Cycle | None, rpm: float
) -> list[str]:
    hz = firing_hz(rpm, cylinders)
    if cycle is None:
        return [
            f"{path}: no firing frequency stands out near {hz:.1f} Hz, so it is taken to "
            f"be at {label:g} rpm, and may clash with other layers. "
            'Check "rpm" and "cylinders".'
        ]
    if abs(rpm / label - 1) > FAR_FROM_LABEL:
        return [
            f"{path}: labelled {label:g} rpm, but it fires at {hz:.1f} Hz, which is {rpm:.0f} rpm "
            f'with {cylinders} cylinders. Using {rpm:.0f}; correct "rpm" or "cylinders". '
            "If the label is right, add exact = true."
        ]
    if cycle.doubt != 1.0:
        sign = f"has little at {hz:.1f} Hz and much at twice that"
        if cycle.doubt < 1.0:
            sign = f"has only harmonics of {hz / 2:.1f} Hz"
        return [
            f"{path}: labelled {label:g} rpm, but it {sign}, so it may be at "
            f'{cycle.doubt * rpm:.0f} rpm. Using {rpm:.0f}; check "rpm" and "cylinders". '
            "If they are right, add exact = true."
        ]
    return []


def _check_length(path: Path, seconds: float, rpm: float) -> None:
    needed_s = max(MIN_CYCLES * CYCLE_S_AT_1_RPM / rpm, MIN_S)
    if seconds < 0.99 * needed_s:
        raise InputError(
            f"{path}: too short: it runs steadily for {seconds:.3f} s, and a loop at {rpm:.0f} rpm "
            f"needs {needed_s:.3f} s. Use a longer piece; a second or more is best."
        )
