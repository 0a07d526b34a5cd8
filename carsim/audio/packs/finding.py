"""Which file or folder a pack's name or path means."""

import os
import sys
import unicodedata
from contextlib import suppress
from pathlib import Path

from carsim.errors import InputError
from carsim.files.folders import find_file, is_reserved, named_files, shipped_folder, user_folder
from carsim.files.reading import opened

PACK_FILE = "pack.toml"
DEFAULT_PACK = "v8"
SOUND_SUFFIXES = (".wav", ".wave", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff")
OTHER_SOUND_SUFFIXES = (".m4a", ".aac", ".wma", ".mp4", ".wem", ".bank", ".bnk")
"""Sound formats that cannot be read. Treating them as sound gives a clearer error than as text."""

_SOUND_MARKS = (b"RIFF", b"RF64", b"FORM", b"fLaC", b"OggS", b"ID3", b"caff")
_KIND = "sound pack"


def user_packs_folder() -> Path:
    return user_folder() / "sounds"


def named_packs() -> dict[str, Path]:
    """The files of the built-in packs, and then of those in the user's folder, by name."""
    return named_files(_KIND, _packs_in(shipped_folder("sounds")), _packs_in(user_packs_folder()))


def find_pack(pack: str | os.PathLike[str], relative_to: Path = Path()) -> Path:
    """A pack's file, a sound file, or a folder that has sound files and no pack's file."""
    built_in, saved = _packs_in(shipped_folder("sounds")), _packs_in(user_packs_folder())
    name = pack.lower() if isinstance(pack, str) else ""
    folder = relative_to / os.path.expanduser(os.fspath(pack).replace("\\", "/"))  # noqa: PTH111
    comes_first = is_reserved(_KIND, name) or name in map(str.lower, saved)
    if not comes_first and os.path.isdir(folder):  # noqa: PTH112  (never raises)
        if path := in_any_spelling(folder, PACK_FILE):
            return path
        # A built-in's name may also be that of a project's folder, with sounds deep inside.
        if any(name not in built_in or path.parent == folder for path in sounds_in(folder)):
            return folder
        if name not in built_in:
            raise InputError(
                f"{folder}: this folder has no {PACK_FILE}, and no WAV, FLAC, Ogg or MP3 files. "
                "Give the folder that has the sounds."
            )
    return find_file(_KIND, pack, built_in, saved=saved, relative_to=relative_to)


def is_recording(path: Path) -> bool:
    """Whether it is a sound file or a folder, rather than a pack's file."""
    if path.is_dir() or path.suffix.lower() in (*SOUND_SUFFIXES, *OTHER_SOUND_SUFFIXES):
        return True
    with suppress(InputError), opened(path, sys.maxsize) as file:
        return file.read(4).startswith(_SOUND_MARKS)
    return False


def sounds_in(folder: Path) -> list[Path]:
    """The sound files in a folder and in those directly within it, without hidden ones."""
    inner = _listed(folder)
    paths = [*inner, *(path for each in inner if os.path.isdir(each) for path in _listed(each))]  # noqa: PTH112
    return [p for p in paths if p.suffix.lower() in SOUND_SUFFIXES and not os.path.isdir(p)]  # noqa: PTH112


def in_any_spelling(folder: Path, name: str) -> Path | None:
    """Finds a path that differs in letter case or Unicode form, as from Windows or macOS."""
    path = folder
    try:
        for part in Path(name.replace("\\", "/")).parts:
            if (path / part).exists():
                path /= part
            else:
                path = next(other for other in path.iterdir() if _plain(other.name) == _plain(part))
    except (OSError, ValueError, StopIteration):
        return None
    return path


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def _listed(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError:
        return []


def _packs_in(folder: Path) -> dict[str, Path]:
    return {path.parent.name: path for path in sorted(folder.glob(f"*/{PACK_FILE}"))}
