"""Writes a file whole or not at all, and syncs it to disk.

The new contents go into a draft beside the file, which takes its place when it is complete.
A complete draft that cannot take that place is kept under a name such as `lap.new.csv`.
"""

import errno
import filecmp
import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO

from carsim.errors import InputError
from carsim.files.obstacles import obstacle_of, wait_until_free

_LONGEST_STEM = 200
"""In bytes. Most file systems allow 255 for a whole name."""


class Abandon(Exception):
    """Raise it within `replacing` to drop the draft quietly, and keep the file as it was."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which takes the place of `path` if the block succeeds."""
    with suppress(Abandon), _reported(path):
        if path.is_dir():
            raise InputError(f"{path}: this is a folder. Give the name of a file.")
        if _is_stream(path):
            yield path
            return
        target = _real_place(path)
        draft = target.with_name(f".carsim-{secrets.token_hex(6)}{target.suffix}")
        try:
            draft.touch(exist_ok=False)
            yield draft
            sync_file(draft)
        except BaseException:
            with suppress(OSError):
                draft.unlink()
            raise
        try:
            _move(draft, target)
        except OSError as error:
            raise _not_replaced(path, _rescued(draft, target), error) from error


def check_writable(path: Path) -> None:
    """Raises what writing to `path` would, and leaves the file as it is."""
    with replacing(path):
        raise Abandon
    check_replaceable(path)


def check_output(option: str, path: Path | None, in_use: Iterable[Path | None]) -> None:
    """Raises unless `path` can be written without destroying one of the files `in_use`."""
    if path is None:
        return
    if any(other and os.path.realpath(other) == os.path.realpath(path) for other in in_use):
        raise InputError(f"{option}: this would overwrite {path}, which is in use. Rename one.")
    check_writable(path)


def check_replaceable(path: Path) -> None:
    """Raises if a file is there that cannot be replaced just now. It creates no folder."""
    with _reported(path):
        wait_until_free(path)


def write_text(path: Path, text: str) -> None:
    """Writes UTF-8 text atomically."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def create_growing(path: Path) -> tuple[Path, IO[bytes]]:
    """Opens a file that is worth keeping even if it is never finished, such as a recording.

    It is at `path` if nothing is there yet. Otherwise it is beside the older file, which stays
    until `finish_growing`. Raises OSError.
    """
    if _is_stream(path):
        return path, path.open("wb")
    target = _real_place(path)
    with suppress(FileExistsError):
        return path, target.open("xb")
    names = _spare_names(target)
    while True:
        with suppress(FileExistsError):
            return (spare := next(names)), spare.open("xb")


def finish_growing(written: Path, path: Path) -> None:
    """Syncs a closed file from `create_growing`, and gives it the name `path`.

    Raises OSError if it cannot be synced, and InputError if it has to keep its own name.
    """
    if _is_stream(written):
        return
    sync_file(written)
    if written == path:
        sync_folder(_real_place(path).parent)
        return
    try:
        _move(written, _real_place(path))
    except OSError as error:
        raise _not_replaced(path, written, error) from error


def sync_file(path: Path) -> None:
    """Waits until the file's contents would survive a power cut. Raises OSError."""
    with path.open("rb+") as file:
        try:
            os.fsync(file.fileno())
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # some file systems cannot sync
                raise


def sync_folder(folder: Path) -> None:
    """The same for the names in a folder, where the system offers that. Windows does not."""
    if sys.platform != "win32":
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def _is_stream(path: Path) -> bool:
    """A pipe or a device has to be written to, not replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


def _real_place(path: Path) -> Path:
    """Follows links, and makes the folder."""
    target = Path(os.path.realpath(path))  # Path.resolve() raises on a loop of links
    target.parent.mkdir(parents=True, exist_ok=True)
    return target


def _move(draft: Path, target: Path) -> None:
    wait_until_free(target)
    wait_until_free(draft)
    if target.is_file():
        with suppress(OSError):
            shutil.copymode(target, draft)
    draft.replace(target)
    sync_folder(target.parent)


def _spare_names(target: Path) -> Iterator[Path]:
    stem = os.fsencode(target.stem)[:_LONGEST_STEM].decode(errors="ignore")
    for number in count(1):
        yield target.with_name(f"{stem}.new{f'-{number}' if number > 1 else ''}{target.suffix}")


def _rescued(draft: Path, target: Path) -> Path:
    """Gives the draft a name that the user will find. Saving the same again adds no file."""
    with suppress(OSError):
        for spare in _spare_names(target):
            if not os.path.lexists(spare):
                draft.rename(spare)
                sync_folder(spare.parent)
                return spare
            if filecmp.cmp(draft, spare, shallow=False):
                draft.unlink()
                return spare
    return draft


def _not_replaced(path: Path, kept: Path, error: OSError) -> InputError:
    return InputError(f"{obstacle_of(error).message(path)} The new file is kept as {kept}.")


@contextmanager
def _reported(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # the reader has had enough, which is no fault of the path
    except OSError as error:
        raise InputError(obstacle_of(error).message(path)) from error
