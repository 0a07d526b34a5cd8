"""Reads a pack's `pack.toml`, or guesses one for plain recordings. It builds no sound."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from carsim.audio.curves import Curves, Effects
from carsim.audio.mix_levels import MixLevels
from carsim.audio.packs.entries import LayerEntry, SampleEntry, one_table, read_layers, read_samples
from carsim.audio.packs.finding import (
    DEFAULT_PACK,
    PACK_FILE,
    find_pack,
    is_recording,
    named_packs,
    user_packs_folder,
)
from carsim.audio.packs.tables import MixTable, PackTable
from carsim.car.tune import Tune
from carsim.files.folders import shipped_folder
from carsim.files.reading import MAX_TOML_BYTES, parsed_toml, read_text

__all__ = [
    "DEFAULT_PACK",
    "PackFile",
    "named_packs",
    "parse_pack",
    "read_pack",
    "tune_pack",
    "user_packs_folder",
]


@dataclass(frozen=True)
class PackFile:
    path: Path
    """The file, or the recording or the folder for which one was guessed."""
    cylinders: int
    layers: tuple[LayerEntry, ...]
    samples: tuple[SampleEntry, ...]
    gains_db: Mapping[str, float]
    curves: Curves
    effects: Effects
    text: str = field(compare=False, repr=False)
    """The current TOML text, with any edits."""
    stored_text: str = field(compare=False, repr=False)
    """The text as it was read or guessed."""

    @property
    def name(self) -> str:
        return pack_name(self.path)

    @property
    def folder(self) -> Path:
        """The folder that its paths are relative to."""
        return _folder_of(self.path)

    @property
    def files(self) -> tuple[Path, ...]:
        """Itself, then its recordings."""
        sources = [*(layer.source for layer in self.layers), *(s.source for s in self.samples)]
        return (self.path, *(source for source in sources if isinstance(source, Path)))

    @property
    def is_built_in(self) -> bool:
        return self.path.parent.parent == shipped_folder("sounds").resolve()

    @property
    def is_edited(self) -> bool:
        return self.text != self.stored_text

    def edited(self, text: str) -> "PackFile":
        """This pack with other contents, which are not saved."""
        return replace(parse_pack(text, self.path), stored_text=self.stored_text)

    def mix_levels(self) -> MixLevels:
        return MixLevels.set_to(self.gains_db)


def pack_name(path: Path) -> str:
    if path.name.lower() == PACK_FILE:
        return path.parent.name
    return path.name if path.is_dir() else path.stem


def read_pack(pack: str | os.PathLike[str] = DEFAULT_PACK, relative_to: Path = Path()) -> PackFile:
    """Reads a pack by its name, its folder or its file; or a sound file, or a folder of them."""
    path = find_pack(pack, relative_to)
    if not is_recording(path):
        return parse_pack(read_text(path.resolve(), MAX_TOML_BYTES), path.resolve())
    from carsim.audio.packs.guessing import guessed_pack

    path = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    return parse_pack(guessed_pack([path]).text(_folder_of(path)), path)


def parse_pack(text: str, path: Path) -> PackFile:
    """The pack that this text would be at this path."""
    tables = parsed_toml(text, path)
    if tables.get("sample") and not (tables.get("layer") or tables.get("ramp")):
        from carsim.audio.packs.editing import with_default_engine

        text = with_default_engine(text)
        tables = parsed_toml(text, path)
    head, folder = PackTable.read(tables, str(path)), _folder_of(path)
    mix = MixTable.read(one_table("mix", head.mix, path), f"{path}: mix")
    layers = read_layers(head, path, folder)
    gains_db = {key.removesuffix("_db"): gain for key, gain in mix.model_dump().items()}
    return PackFile(
        path,
        head.cylinders,
        tuple(layers),
        tuple(read_samples(head, path, folder)),
        gains_db | {layer.name: gain_db for layer, gain_db in layers.items()},
        Curves.read(one_table("curves", head.curves, path), f"{path}: curves"),
        Effects.read(one_table("effects", head.effects, path), f"{path}: effects"),
        text,
        text,
    )


def tune_pack(tune: Tune) -> PackFile:
    """The pack that `sound.pack` names.

    A path is relative to one of the car's files, or else to the current folder.
    """
    name = str(tune.values["sound.pack"]).strip()
    folders = (file.parent for file in tune.files)
    beside = (folder for folder in folders if os.path.exists(folder / name.replace("\\", "/")))  # noqa: PTH110
    if folder := next(beside, None):
        return read_pack(name, folder)
    # A local folder of sounds that happens to be called "truck" must not replace a preset's engine.
    is_captured = name.lower() in named_packs() and is_recording(find_pack(name))
    return read_pack(named_packs()[name.lower()] if is_captured else name)


def _folder_of(path: Path) -> Path:
    return path if path.is_dir() else path.parent
