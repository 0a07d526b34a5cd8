"""Writes a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from carsim.errors import InputError


class Abandon(Exception):
    """Raise it within `replacing` to drop the draft quietly, and keep the file as it was."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which takes the place of `path` if the block succeeds."""
    try:
        if path.is_dir():
            raise InputError(f"{path}: this is a folder. Give the name of a file.")
        if path.exists() and not path.is_file():
            yield path  # a pipe or a device has to be written to, not replaced
            return
        target = Path(os.path.realpath(path))  # Path.resolve() raises on a loop of links
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".carsim-{secrets.token_hex(6)}{target.suffix}")
        try:
            draft.touch(exist_ok=False)
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            with suppress(OSError):
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except Abandon:
        pass
    except BrokenPipeError:
        raise  # the reader has had enough, which is no fault of the path
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"{path}: cannot write it ({cause}). Choose another place.") from error


def check_writable(path: Path) -> None:
    """Raises what writing to `path` would, and leaves the file as it is."""
    with replacing(path):
        raise Abandon


def write_text(path: Path, text: str) -> None:
    """Writes UTF-8 text atomically."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
