"""Saves a pack's edits and its mix levels."""

import shutil
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from carsim.audio.mix_levels import BUSES, MASTER
from carsim.audio.packs.editing import Where, with_changes
from carsim.audio.packs.finding import PACK_FILE, is_recording, user_packs_folder
from carsim.audio.packs.pack_file import PackFile, read_pack
from carsim.errors import InputError
from carsim.files.writing import check_replaceable, replacing, write_text


def save_pack(pack: PackFile, gains_db: Mapping[str, float]) -> PackFile:
    """Saves its edits and these gains, and keeps the file's comments.

    A built-in pack is saved as a new copy. Plain recordings get a pack file beside them.
    """
    on_disk = read_pack(pack.path)  # it may have been changed since
    if pack.is_edited and on_disk.stored_text != pack.stored_text:
        raise InputError(f"{pack.path}: it has just been changed by another program. Try again.")
    text = with_gains(pack if pack.is_edited else on_disk, gains_db)
    path = on_disk.path
    if pack.is_built_in:
        path = _free(user_packs_folder() / f"{pack.name}-{n}" for n in count(1)) / PACK_FILE
    elif on_disk.path.is_dir():
        path = pack.path / PACK_FILE
    elif is_recording(path):
        names = (f"{path.stem}{f'-{number}' if number else ''}.toml" for number in count())
        path = _free(path.with_name(name) for name in names)
    write_text(path, text)
    return read_pack(path)


def with_gains(pack: PackFile, gains_db: Mapping[str, float]) -> str:
    """The pack's text with these gains."""
    changed = {
        name: round(gains_db[name], 1)
        for name, old in pack.gains_db.items()
        if name in gains_db and old not in (gains_db[name], round(gains_db[name], 1))
    }
    changes: dict[Where, Mapping[str, object]] = {
        layer.place: {"gain_db": changed[layer.name]}
        for layer in pack.layers
        if layer.name in changed
    }
    changes["mix"] = {f"{bus}_db": changed[bus] for bus in (MASTER, *BUSES) if bus in changed}
    return with_changes(pack.text, changes)


def write_files(files: Mapping[Path, bytes | Path]) -> None:
    """Writes each file from bytes, or as a copy of a path. If one fails, none is written."""
    for path in files:
        check_replaceable(path)
    with ExitStack() as drafts:
        for path, contents in files.items():
            draft = drafts.enter_context(replacing(path))
            if isinstance(contents, Path):
                shutil.copyfile(contents, draft)
            else:
                draft.write_bytes(contents)


def _free(paths: Iterable[Path]) -> Path:
    return next(path for path in paths if not path.exists())
