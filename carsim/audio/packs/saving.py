"""Writes packs: mix levels into a pack's file, and its layers as loops for a game engine."""

import io
import re
import struct
from collections.abc import Mapping, MutableMapping
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import tomlkit

from carsim.audio.mix_levels import BUSES, MASTER
from carsim.audio.packs.pack_file import PACK_FILE, PackFile, read_pack, user_packs_folder
from carsim.audio.samples import RATE_HZ, Signal, amplitude
from carsim.errors import InputError
from carsim.files.reading import MAX_TOML_BYTES, read_text
from carsim.files.writing import replacing, write_text

if TYPE_CHECKING:
    from carsim.audio.packs.pack import Pack

EXPORT_PEAK_DB = -2.0


def save_pack(pack: PackFile, gains_db: Mapping[str, float]) -> PackFile:
    """Saves the gains, and keeps the file's comments. A built-in pack is saved as a new copy."""
    on_disk = read_pack(pack.path)  # it may have been edited since
    document = tomlkit.parse(read_text(pack.path, MAX_TOML_BYTES))
    gains_db = {name: round(gain_db, 1) for name, gain_db in gains_db.items()}
    changed = {name for name, old in on_disk.gains_db.items() if gains_db.get(name, old) != old}
    for bus in filter(changed.__contains__, (MASTER, *BUSES)):
        mix = document.setdefault(_spelled(document, "mix"), tomlkit.table())
        mix[_spelled(mix, f"{bus}_db")] = gains_db[bus]
    tables: Any = document[_spelled(document, "layer")]
    tables = [tables] if isinstance(tables, Mapping) else tables
    for layer, table in zip(on_disk.layers, tables, strict=True):
        if layer.name in changed:
            table[_spelled(table, "gain_db")] = gains_db[layer.name]
    path = _free_folder(pack.name) / PACK_FILE if pack.is_built_in else pack.path
    write_text(path, tomlkit.dumps(document))
    return read_pack(path)


def export_loops(pack: "Pack", folder: Path) -> list[Path]:
    """Writes each layer as a WAV loop, and a pack file that lists them. Gives the paths."""
    file = pack.file
    names = [re.sub(r"[^\w.-]", "_", layer.name) for layer in file.layers]
    paths = [folder / f"{number:02}_{name}.wav" for number, name in enumerate(names, 1)]
    for path in (folder / PACK_FILE, *paths):
        if path.exists():
            raise InputError(f"{path}: it is already there. Export to a new folder.")
    peak = max(np.abs(layer.loop.sound).max() for layer in pack.layers)
    tables = []
    for path, entry, layer in zip(paths, file.layers, pack.layers, strict=True):
        label = {"name": entry.name, "file": path.name, "rpm": round(layer.loop.rpm, 2)}
        tables.append(label | {"load": entry.load, "gain_db": file.gains_db[entry.name]})
    mix = {f"{bus}_db": file.gains_db[bus] for bus in (MASTER, *BUSES)}
    document = {"cylinders": file.cylinders, "mix": mix, "layer": tables}
    with ExitStack() as undo:  # half an export would stand in the way of the next try
        for path, layer in zip(paths, pack.layers, strict=True):
            _write_loop(path, layer.loop.sound * amplitude(EXPORT_PEAK_DB) / peak)
            undo.callback(path.unlink, missing_ok=True)
        write_text(folder / PACK_FILE, tomlkit.dumps(document))
        undo.pop_all()
    return [*paths, folder / PACK_FILE]


def _write_loop(path: Path, sound: Signal) -> None:
    """16-bit WAV, with a `smpl` chunk that marks all of it as a forward loop."""
    import soundfile

    sampler = struct.pack("<9I", 0, 0, 10**9 // RATE_HZ, 60, 0, 0, 0, 1, 0)
    sampler += struct.pack("<6I", 0, 0, 0, len(sound) - 1, 0, 0)
    plain = io.BytesIO()
    soundfile.write(plain, sound, RATE_HZ, "PCM_16", format="WAV")
    body = plain.getvalue()[8:] + struct.pack("<4sI", b"smpl", len(sampler)) + sampler
    with replacing(path) as draft:
        draft.write_bytes(struct.pack("<4sI", b"RIFF", len(body)) + body)


def _spelled(table: MutableMapping[str, Any], key: str) -> str:
    return next((name for name in table if name.strip().lower() == key), key)


def _free_folder(name: str) -> Path:
    folders = (user_packs_folder() / f"{name}-{number}" for number in count(1))
    return next(folder for folder in folders if not folder.exists())
