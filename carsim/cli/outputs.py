"""Where a command's results go. A bad place is refused before the work, not after it."""

import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path

import typer

from carsim.errors import InputError


def print_json(document: object) -> None:
    typer.echo(json.dumps(document, indent=2))


def tell(message: str) -> None:
    """Says something that isn't the command's result."""
    typer.echo(message, err=True)


def check_output(option: str, path: Path | None, in_use: Iterable[Path | None]) -> None:
    """Raises unless `path` can be written without destroying one of the files `in_use`."""
    from carsim.files.writing import check_writable

    if path is None:
        return
    if any(other and os.path.realpath(other) == os.path.realpath(path) for other in in_use):
        raise InputError(f"{option}: this would overwrite {path}, which is in use. Rename one.")
    check_writable(path)


def is_stdout(path: Path | None) -> bool:
    """Whether writing to `path`, such as /dev/stdout, would mix with what is printed."""
    try:
        if path is None or path.samefile(os.devnull):
            return False
        return os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    except (OSError, ValueError):
        return False
