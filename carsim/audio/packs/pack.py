"""A pack that is ready to play: its loops at one level, and in step with one crank."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from carsim.audio.cue import MAX_RPM
from carsim.audio.packs.cache import synthesised_loop
from carsim.audio.packs.crossfade import Crossfade, stack_numbers
from carsim.audio.packs.loop import EngineLoop
from carsim.audio.packs.pack_file import DEFAULT_PACK, LayerEntry, PackFile, read_pack
from carsim.audio.samples import rms
from carsim.audio.voices.sampled import Sample
from carsim.audio.wavetable import Spectrum, Wavetable, octave_tables

MATCHED_HARMONICS = 256
"""Of the cycle. Loops are lined up and compared by these."""
SHIFTS = 8192


@dataclass(frozen=True, eq=False)
class Layer:
    loop: EngineLoop
    """At an RMS of 1, and starting at the same point of the cycle as every other layer."""
    tables: tuple[Wavetable, ...]


@dataclass(frozen=True, eq=False)
class Pack:
    file: PackFile
    layers: tuple[Layer, ...]
    crossfade: Crossfade
    likeness: list[list[float]]
    """The correlation of each two layers. It decides how loud their sum is."""
    warnings: tuple[str, ...]
    channels: tuple[int, ...]
    """For each layer, its place among the layers of the mix levels."""
    layer_names: tuple[str, ...]
    stacks: tuple[int, ...]
    samples: tuple[Sample, ...] = ()


def load_pack(pack: str | os.PathLike[str] | PackFile = DEFAULT_PACK) -> Pack:
    """Reads or synthesises every layer."""
    file = pack if isinstance(pack, PackFile) else read_pack(pack)
    loops, warnings = zip(*(_loop(entry, file.cylinders) for entry in file.layers), strict=True)
    layers: dict[int, Layer] = {}
    orders = np.zeros((len(loops), MATCHED_HARMONICS, 2), complex)
    before = np.zeros_like(orders[0])
    for index in sorted(range(len(loops)), key=lambda index: loops[index].rpm):
        cycles, frames = loops[index].cycles, len(loops[index].sound)
        spectrum = np.fft.rfft(loops[index].sound, axis=0) / (frames * rms(loops[index].sound))
        shift = _best_shift(_orders(spectrum, cycles), before, file.cylinders)
        spectrum *= np.exp(2j * np.pi * shift * np.arange(len(spectrum)) / cycles)[:, None]
        orders[index] = _orders(spectrum, cycles)
        before = 0.5 * before + orders[index]
        loop = EngineLoop(np.fft.irfft(spectrum * frames, frames, axis=0), cycles)
        layers[index] = Layer(loop, octave_tables(spectrum, loop.seconds, MAX_RPM / loop.rpm))
    # Only what repeats in every cycle is shared between layers. The rest is each one's own noise.
    likeness = np.einsum("ihs,jhs->ij", orders, orders.conj()).real
    np.fill_diagonal(likeness, 1.0)
    loads = [entry.load for entry in file.layers]
    stacks = stack_numbers([entry.rpm for entry in file.layers], loads)
    return Pack(
        file,
        tuple(layers[index] for index in range(len(loops))),
        Crossfade([loop.rpm for loop in loops], loads, file.curves.crossfade, stacks),
        likeness.tolist(),
        tuple(filter(None, warnings)),
        tuple(range(len(loops))),
        tuple(entry.name for entry in file.layers),
        tuple(stacks),
    )


def check_loops(pack: PackFile) -> None:
    """Raises what `load_pack` would for a user's faulty file. It synthesises nothing."""
    for entry in pack.layers:
        if isinstance(entry.source, Path):
            _loop(entry, pack.cylinders)


def _loop(entry: LayerEntry, cylinders: int) -> tuple[EngineLoop, str | None]:
    if not isinstance(entry.source, Path):
        return synthesised_loop(entry.source, cylinders, entry.rpm), None
    from carsim.audio.packs.tracking import recorded_loop  # SciPy takes a second to import

    return recorded_loop(entry.source, entry.rpm, cylinders)


def _orders(spectrum: Spectrum, cycles: int) -> Spectrum:
    harmonics = spectrum[::cycles][:MATCHED_HARMONICS]
    return np.pad(harmonics, ((0, MATCHED_HARMONICS - len(harmonics)), (0, 0)))


def _best_shift(orders: Spectrum, others: Spectrum, cylinders: int) -> float:
    """The part of a cycle to skip, so that this loop adds to the others and doesn't cancel them."""
    cross = (orders * others.conj()).sum(axis=1)
    cross[cylinders] *= 4  # above all, the firing frequency must survive a cross-fade
    return float(np.argmax(np.fft.irfft(cross, SHIFTS)) / SHIFTS)
