"""Writes an export into a folder that may hold the user's own work.

A manifest there has the hash of each file that carsim wrote. A file is replaced or removed only
while it still has that hash. Either every file changes, or none does.
"""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath, PureWindowsPath

from carsim.errors import InputError
from carsim.files.obstacles import obstacle_of, wait_until_free
from carsim.files.writing import sync_file, sync_folder

MANIFEST = ".carsim-export.json"
NEW_SUFFIX = ".new"
"""Of carsim's version of a file that both it and the user have changed."""


@dataclass
class FolderChanges:
    """Paths within the folder."""

    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    """The user's own or edited files, where carsim had another to write."""


def write_folder(
    folder: Path, target: str, files: Mapping[str, bytes], *, whole: bool = True
) -> FolderChanges:
    """With `whole`, an earlier export's files that are not among `files` are removed."""
    check_folder(folder, target)
    earlier = _read_manifest(folder)[1]
    hashes = {} if whole else dict(earlier)
    changes, writes = FolderChanges(), {}

    def is_free(name: str) -> bool:
        return not os.path.lexists(folder / name) or _is_unedited(folder / name, earlier.get(name))

    with _reported(folder):
        for name, data in files.items():
            hashes[name] = digest = _hash(data)
            spare = name + NEW_SUFFIX
            if _is_unedited(folder / name, digest):
                continue
            if is_free(name):
                writes[name] = data
                continue
            changes.kept.append(name)
            if (digest != earlier.get(name) or (folder / spare).exists()) and is_free(spare):
                writes[spare], hashes[spare] = data, digest
        gone = earlier.keys() - hashes.keys()
        changes.removed = sorted(n for n in gone if _is_unedited(folder / n, earlier[n]))
        changes.written = list(writes)
        manifest = json.dumps({"target": target, "files": hashes}, indent=1, sort_keys=True)
        _apply(folder, {**writes, MANIFEST: manifest.encode()}, changes.removed)
    return changes


def check_folder(folder: Path, target: str) -> None:
    """Refuses a bad place before the work begins."""
    with _reported(folder):
        nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
        if not nearest.is_dir():
            raise InputError(f"{nearest}: this is a file. Give the name of a folder.")
    if (other := exported_target(folder)) not in (None, target):
        raise InputError(f'{folder}: it holds an export for "{other}". Choose another folder.')


def exported_target(folder: Path) -> str | None:
    """What was last exported there, if anything."""
    return _read_manifest(folder)[0]


def _read_manifest(folder: Path) -> tuple[str | None, dict[str, str]]:
    """Without a usable one, every file counts as the user's."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        hashes = {name: digest for name, digest in manifest["files"].items() if _is_inside(name)}
        return str(manifest["target"]), hashes
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None, {}


def _is_inside(name: str) -> bool:
    paths = PurePosixPath(name), PureWindowsPath(name)
    return "\0" not in name and not any(path.anchor or ".." in path.parts for path in paths)


def _hash(data: bytes) -> str:
    """Git and editors change line endings, and that is no edit."""
    return hashlib.sha256(data if b"\0" in data else data.replace(b"\r\n", b"\n")).hexdigest()


def _is_unedited(path: Path, digest: str | None) -> bool:
    return path.is_file() and not path.is_symlink() and _hash(path.read_bytes()) == digest


def _apply(folder: Path, writes: Mapping[str, bytes], removals: list[str]) -> None:
    """All is written to drafts first, so that a full disk fails before anything has changed."""
    for name in (*writes, *removals):
        wait_until_free(folder / name)
    with ExitStack() as undo:
        _make_folders(folder, undo)
        drafts = Path(tempfile.mkdtemp(prefix=".carsim-", dir=folder))
        undo.callback(shutil.rmtree, drafts, ignore_errors=True)
        for number, data in enumerate(writes.values()):
            (drafts / f"{number}.new").write_bytes(data)
        for number in range(len(writes)):
            sync_file(drafts / f"{number}.new")
        for number, name in enumerate([*writes, *removals]):
            path, backup = folder / name, drafts / f"{number}.old"
            _make_folders(path.parent, undo)
            if path.exists():
                _back_up(path, backup)
                undo.callback(backup.replace, path)
            else:
                undo.callback(path.unlink, missing_ok=True)
            if name in writes:
                wait_until_free(drafts / f"{number}.new")
                (drafts / f"{number}.new").replace(path)
            else:
                path.unlink()
        undo.pop_all()
    for changed in {(folder / name).parent for name in (*writes, *removals)}:
        sync_folder(changed)
    shutil.rmtree(drafts, ignore_errors=True)


def _back_up(path: Path, backup: Path) -> None:
    """The file stays in place, so that a running demo never finds it missing."""
    try:
        os.link(path, backup)
    except OSError:
        shutil.copy2(path, backup)


def _make_folders(folder: Path, undo: ExitStack) -> None:
    if not folder.is_dir():
        _make_folders(folder.absolute().parent, undo)
        folder.mkdir()
        undo.callback(_remove_if_empty, folder)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _reported(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        place = Path(error.filename2 or error.filename or folder)
        place = folder if ".carsim-" in str(place) else place
        raise InputError(f"{obstacle_of(error).message(place)} Nothing was changed.") from error
