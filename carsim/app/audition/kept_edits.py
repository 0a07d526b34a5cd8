"""Keeps a pack's unsaved edits when the sound bench closes, for the next time that it opens."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from carsim.audio.packs.pack_file import PackFile
from carsim.files.folders import user_folder
from carsim.files.reading import MAX_TOML_BYTES, read_text
from carsim.files.writing import write_text


def keep_edits(pack: PackFile) -> Path:
    write_text(path := kept_path(pack), pack.text)
    return path


def kept_text(pack: PackFile) -> str | None:
    """The pack's text with the edits that were kept, if there are any."""
    return read_text(path, MAX_TOML_BYTES) if os.path.lexists(path := kept_path(pack)) else None


def forget_edits(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def kept_path(pack: PackFile) -> Path:
    """It depends on what the pack's file holds, so old edits never undo a later change to it."""
    digest = hashlib.sha256(os.fsencode(pack.path) + pack.stored_text.encode(errors="replace"))
    return user_folder() / "unsaved" / "packs" / f"{pack.name[:60]}-{digest.hexdigest()[:12]}.toml"
