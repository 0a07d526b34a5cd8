"""Loads a pack, and after an edit rebuilds only what has changed."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from carsim.audio.cue import MAX_RPM
from carsim.audio.packs import synthesis
from carsim.audio.packs.alignment import MATCHED_HARMONICS, aligned, likeness_of, orders_of
from carsim.audio.packs.cache import synthesised_loop
from carsim.audio.packs.entries import LayerEntry, SampleEntry
from carsim.audio.packs.loop import LoopSpectrum
from carsim.audio.packs.pack import Layer, Pack, crossfade_of
from carsim.audio.packs.pack_file import PackFile
from carsim.audio.packs.recorded_samples import MAX_ALL_S, recorded_sample
from carsim.audio.packs.report import LayerReport
from carsim.audio.packs.slicing import sliced_sweep
from carsim.audio.packs.tone import Tone
from carsim.audio.packs.tracking import recorded_loop
from carsim.audio.samples import RATE_HZ
from carsim.audio.voices.sampled import VOICES, Sample
from carsim.audio.wavetable import Spectrum, octave_tables, octaves_for
from carsim.errors import InputError
from carsim.files.watching import stamp

NEARLY_ONE_RPM = 1.03


@dataclass(frozen=True, eq=False)
class _Loops:
    """What one entry's file or recipe gives."""

    key: Hashable
    loops: list[LoopSpectrum]
    report: LayerReport
    serial: int
    """The number of the edit for which they were made."""


class _Made(NamedTuple):
    layer: Layer
    origin: _Loops
    tone: Tone | None


class PackLoader:
    """Keeps the parts of the last pack, for reuse."""

    def __init__(self) -> None:
        self._serial = 0
        self._names: list[str] = []
        self._loops: list[_Loops] = []
        self._made: dict[tuple[str, int], _Made] = {}
        self._samples: dict[Hashable, tuple[Sample, tuple[str, ...]]] = {}

    def load(self, file: PackFile) -> Pack:
        known = {loops.key: loops for loops in self._loops}
        loops = [
            known.get(_key(entry, file)) or self._read(entry, file, is_edit=False)
            for entry in file.layers
        ]
        return self._assembled(file, loops, [entry.tone for entry in file.layers])

    def steps(
        self, file: PackFile, weights: Callable[[], Mapping[str, float]]
    ) -> Iterator[tuple[Pack, bool]]:
        """Applies an edit in steps. Yields the pack so far, and whether it is complete.

        Audible layers come first, by their `weights`. The caller may stop after any step.
        """
        self._serial += 1
        if self._names != [entry.name for entry in file.layers]:
            yield self.load(file), True
            return
        loops, tones = list(self._loops), [self._made[name, 0].tone for name in self._names]
        stale = [
            index
            for index, entry in enumerate(file.layers)
            if (loops[index].key, tones[index]) != (_key(entry, file), entry.tone)
        ]
        # Read the recordings first. If one is faulty, no part of this edit should be heard.
        fresh = {
            index: self._read(entry, file, is_edit=True)
            for index, entry in enumerate(file.layers)
            if isinstance(entry.source, Path) and loops[index].key != _key(entry, file)
        }
        while True:
            if stale:
                # The oldest first, so that each gets its turn while a slider is dragged.
                sounding = weights()
                index = min(
                    stale, key=lambda i: _urgency(sounding.get(self._names[i], 0.0), loops[i])
                )
                entry = file.layers[index]
                stale.remove(index)
                tones[index] = entry.tone
                if loops[index].key == _key(entry, file):
                    loops[index] = replace(loops[index], serial=self._serial)
                else:
                    loops[index] = fresh.get(index) or self._read(entry, file, is_edit=True)
            yield self._assembled(file, loops, tones), not stale
            if not stale:
                return

    def check(self, file: PackFile) -> None:
        """Reads every recording, and keeps none."""
        for entry in file.layers:
            if isinstance(entry.source, Path):
                self._read(entry, file, is_edit=False)
        self._read_samples(file)

    def _read(self, entry: LayerEntry, file: PackFile, *, is_edit: bool) -> _Loops:
        key, source = _key(entry, file), entry.source
        if not isinstance(source, Path):
            make = synthesis.synthesise if is_edit else synthesised_loop
            made = make(source, file.cylinders, entry.rpm)
            loops = [LoopSpectrum.of(made.sound, made.cycles, len(made.sound))]
            report = LayerReport((made.rpm,))
        elif entry.to_rpm is not None:
            slices, report = sliced_sweep(source, entry.rpm, entry.to_rpm, file.cylinders)
            loops = list(slices)
        else:
            loop, report = recorded_loop(source, entry.rpm, file.cylinders, exact=entry.exact)
            loops = [loop]
        return _Loops(key, loops, report, self._serial)

    def _read_samples(self, file: PackFile) -> list[tuple[Sample, tuple[str, ...]]]:
        kept: dict[Hashable, tuple[Sample, tuple[str, ...]]] = {}
        found, seconds = [], 0.0
        for entry in file.samples:
            key = (entry.source, stamp(entry.source), entry.voice, entry.surface)
            sample, warnings = kept.get(key) or self._samples.get(key) or _sample(entry)
            if sample.gain_db != entry.gain_db:
                sample = replace(sample, gain_db=entry.gain_db)
            kept[key] = sample, warnings
            found.append(kept[key])
            if (seconds := seconds + len(sample.sound) / RATE_HZ) > MAX_ALL_S:
                raise InputError(
                    f"{entry.source}: with it, the samples of {file.path} last more than "
                    f"{MAX_ALL_S:g} s in all. Use fewer, or shorter ones."
                )
        self._samples = kept
        return found

    def _assembled(self, file: PackFile, loops: list[_Loops], tones: list[Tone | None]) -> Pack:
        samples = self._read_samples(file)
        places = [(at, part) for at, each in enumerate(loops) for part in range(len(each.loops))]
        rpms = [loops[at].loops[part].rpm for at, part in places]
        channels = tuple(at for at, _ in places)
        reaches = _reaches([file.layers[at] for at in channels], rpms)
        made: dict[tuple[str, int], _Made] = {}
        before: Spectrum = np.zeros((MATCHED_HARMONICS, 2), complex)
        for index in sorted(range(len(places)), key=rpms.__getitem__):
            at, part = places[index]
            name, octaves = file.layers[at].name, octaves_for(reaches[index])
            old = self._made.get((name, part))
            if old and old.origin.loops is loops[at].loops and old.tone == tones[at]:
                layer = old.layer
                if len(layer.tables) < octaves:
                    layer = _layer(layer.loop, octaves)
            else:
                # Also align it with the loop that it replaces, since the two are cross-faded.
                others = before + orders_of(old.layer.loop) if old else before
                plain = loops[at].loops[part] = aligned(
                    loops[at].loops[part], others, file.cylinders
                )
                layer = _layer(_toned(plain, tones[at]), octaves)
            made[name, part] = _Made(layer, loops[at], tones[at])
            before = 0.5 * before + orders_of(layer.loop)
        self._names, self._loops = [entry.name for entry in file.layers], list(loops)
        self._made = made
        layers = tuple(made[self._names[at], part].layer for at, part in places)
        return Pack(
            file,
            layers,
            crossfade_of(file, rpms, channels),
            likeness_of([layer.loop for layer in layers]),
            channels,
            tuple(sample for sample, _ in samples),
            _reports(file, loops),
            tuple(warning for _, warnings in samples for warning in warnings),
        )


def _key(entry: LayerEntry, file: PackFile) -> Hashable:
    saved = stamp(entry.source) if isinstance(entry.source, Path) else None
    return entry.source, saved, entry.rpm, entry.to_rpm, entry.exact, file.cylinders


def _urgency(weight: float, loops: _Loops) -> tuple[bool, int, float]:
    return weight < 0.02, loops.serial, -weight


def _sample(entry: SampleEntry) -> tuple[Sample, tuple[str, ...]]:
    sound, warnings = recorded_sample(entry.source, is_loop=VOICES[entry.voice])
    return Sample(entry.voice, sound, entry.gain_db, entry.surface), warnings


def _toned(loop: LoopSpectrum, tone: Tone | None) -> LoopSpectrum:
    toned = tone.applied_to(loop) if tone else loop
    return loop if toned is loop else replace(toned, bins=toned.bins / max(toned.rms, 1e-30))


def _layer(loop: LoopSpectrum, octaves: int) -> Layer:
    return Layer(loop, octave_tables(loop.bins, loop.seconds, octaves))


def _reaches(entries: list[LayerEntry], rpms: list[float]) -> list[float]:
    """The highest that each loop is pitched up, which is where the next loop takes over."""
    reaches = []
    for entry, rpm in zip(entries, rpms, strict=True):
        above = (
            other_rpm
            for other, other_rpm in zip(entries, rpms, strict=True)
            if other_rpm > rpm and other.stack == entry.stack and other.load in (entry.load, "both")
        )
        reaches.append(min(above, default=MAX_RPM) / rpm)
    return reaches


def _reports(file: PackFile, loops: list[_Loops]) -> tuple[LayerReport, ...]:
    """The layers' reports, with a warning for each layer that hides another."""
    reports = [each.report for each in loops]
    for (first, one), (second, other) in combinations(enumerate(file.layers), 2):
        low, high = sorted(loops[index].loops[0].rpm for index in (first, second))
        fade = one.stack == other.stack and one.shares_load(other)
        recorded = [i for i in (second, first) if isinstance(file.layers[i].source, Path)]
        if recorded and fade and high < NEARLY_ONE_RPM * low and not (one.to_rpm or other.to_rpm):
            index = recorded[0]
            warning = (
                f'{file.layers[index].source}: the layers "{one.name}" and "{other.name}" are '
                f"nearly at one RPM, {low:.0f} and {high:.0f}, so one hides the other. "
                'Remove one, or give both the same "rpm" to play them together.'
            )
            reports[index] = reports[index]._replace(warnings=(*reports[index].warnings, warning))
    return tuple(reports)
