"""Where a command's results go. A bad place is refused before the work, not after it."""

import json
import os
import sys
from pathlib import Path

import typer

from carsim.files.writing import check_output as check_output


def print_json(document: object) -> None:
    typer.echo(json.dumps(document, indent=2))


def tell(message: str) -> None:
    """Says something that isn't the command's result."""
    typer.echo(message, err=True)


def is_stdout(path: Path | None) -> bool:
    """Whether writing to `path`, such as /dev/stdout, would mix with what is printed."""
    try:
        if path is None or path.samefile(os.devnull):
            return False
        return os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    except (OSError, ValueError):
        return False
