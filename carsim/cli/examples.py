"""`carsim examples`: writes the files that the tutorial starts from."""

import os
from pathlib import Path
from typing import Annotated

from typer import Option, echo

from carsim.errors import InputError


def examples(
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="DIR", readable=False, help="The folder to write into."),
    ] = Path(),
) -> None:
    """Write a car model, a level and an engine sound to try the tutorial with."""
    from carsim.audio.packs.saving import write_files
    from carsim.media.examples.files import example_files

    files = {output / name: data for name, data in example_files().items()}
    for path in filter(os.path.lexists, files):
        raise InputError(f"{path}: it exists. Move it away, or choose another folder with -o.")
    write_files(files)
    echo(f"Wrote {', '.join(map(str, files))}.")
