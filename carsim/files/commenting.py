"""Parts of the commented files that `carsim import` writes."""

import os
import textwrap
from pathlib import Path


def comment_lines(text: str) -> list[str]:
    """A name in it can't end the comment, whatever characters it has."""
    plain = "".join(letter if letter.isprintable() else "?" for letter in text)
    return textwrap.wrap(plain, 100, initial_indent="# ", subsequent_indent="# ")


def path_from(path: Path, target: Path) -> str:
    """As the file at `target` must name it."""
    same_drive = path.anchor == target.anchor
    return Path(os.path.relpath(path, target.parent) if same_drive else path).as_posix()
