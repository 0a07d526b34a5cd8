"""A pack that is ready to play: its loops at one level, and in phase with each other."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from carsim.audio.packs.crossfade import Crossfade
from carsim.audio.packs.loop import LoopSpectrum
from carsim.audio.packs.pack_file import DEFAULT_PACK, PackFile, read_pack
from carsim.audio.packs.report import LayerReport
from carsim.audio.voices.sampled import Sample
from carsim.audio.wavetable import Wavetable


@dataclass(frozen=True, eq=False)
class Layer:
    loop: LoopSpectrum
    """At an RMS of 1, and starting at the same point of the cycle as every other layer."""
    tables: tuple[Wavetable, ...]
    """Enough tables to pitch it up to where the next layer has taken over."""


@dataclass(frozen=True, eq=False)
class Pack:
    file: PackFile
    layers: tuple[Layer, ...]
    """One for each [[layer]], and several for each [[ramp]]."""
    crossfade: Crossfade
    likeness: list[list[float]]
    """The correlation of each pair of layers. It decides how loud their sum is."""
    channels: tuple[int, ...]
    """For each layer, the index of its entry in the file, and so of its mix level."""
    samples: tuple[Sample, ...]
    reports: tuple[LayerReport, ...]
    """For each of the file's layers."""
    sample_warnings: tuple[str, ...]

    @property
    def warnings(self) -> tuple[str, ...]:
        about_layers = (warning for report in self.reports for warning in report.warnings)
        return (*about_layers, *self.sample_warnings)

    @property
    def layer_names(self) -> tuple[str, ...]:
        """A ramp's slices have their RPM after its name."""
        entries = (self.file.layers[channel] for channel in self.channels)
        return tuple(
            f"{entry.name}_{layer.loop.rpm:.0f}" if entry.to_rpm else entry.name
            for entry, layer in zip(entries, self.layers, strict=True)
        )

    @property
    def stacks(self) -> tuple[int, ...]:
        return tuple(self.file.layers[channel].stack for channel in self.channels)


def load_pack(pack: str | os.PathLike[str] | PackFile = DEFAULT_PACK) -> Pack:
    """Reads or synthesises every layer."""
    from carsim.audio.packs.loader import PackLoader

    return PackLoader().load(pack if isinstance(pack, PackFile) else read_pack(pack))


def check_loops(pack: PackFile) -> None:
    """Raises what `load_pack` would for a user's faulty file. It synthesises nothing."""
    from carsim.audio.packs.loader import PackLoader

    PackLoader().check(pack)


def crossfade_of(file: PackFile, rpms: Sequence[float], channels: Sequence[int]) -> Crossfade:
    """The cross-fade for layers at these RPMs. `channels` are their entries in the file."""
    entries = [file.layers[channel] for channel in channels]
    loads, stacks = [entry.load for entry in entries], [entry.stack for entry in entries]
    return Crossfade(rpms, loads, file.curves.crossfade, stacks)
