"""`carsim import pack`: writes the pack file that carsim guesses for a user's recordings."""

import os
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from carsim.cli.outputs import check_output, is_stdout
from carsim.cli.summaries import printable, warn
from carsim.errors import InputError

Sounds = Annotated[
    list[Path], Argument(metavar="SOUNDS...", help="Sound files, or folders of them.")
]
PackOutput = Annotated[
    Path | None,
    Option(
        "-o",
        "--output",
        metavar="DIR",
        help="A folder for the pack and copies of its sounds, or a .toml file that points to "
        "them. By default, a pack file beside the sounds.",
    ),
]
Cylinders = Annotated[
    int | None,
    Option("--cylinders", metavar="N", help="Double the number for a two-stroke engine."),
]


def pack(
    sounds: Sounds,
    output: PackOutput = None,
    cylinders: Cylinders = None,
    force: Annotated[bool, Option("--force", help="Replace files that exist.")] = False,
) -> None:
    """Find the RPM, load or voice of each recording, and write a sound pack that plays them."""
    from carsim.audio.packs.finding import PACK_FILE, is_recording
    from carsim.audio.packs.guessing import guessed_pack
    from carsim.audio.packs.pack import load_pack
    from carsim.audio.packs.pack_file import parse_pack
    from carsim.audio.packs.saving import write_files
    from carsim.audio.packs.tables import MAX_CYLINDERS

    if cylinders is not None and not 1 <= cylinders <= MAX_CYLINDERS:
        raise InputError(f"--cylinders: must be from 1 to {MAX_CYLINDERS}, not {cylinders}.")
    for sound in sounds:
        if not os.path.exists(sound):  # noqa: PTH110  (never raises)
            raise InputError(f"{sound}: there is no such file or folder. Check the path.")
        if not is_recording(sound):
            raise InputError(f"{sound}: this is no sound file. Give WAV, FLAC, Ogg or MP3 files.")
    first = sounds[0]
    beside = first.with_suffix(".toml") if len(sounds) == 1 and first.is_file() else None
    output = output or beside or (first if first.is_dir() else first.parent) / PACK_FILE
    is_folder = output.suffix.lower() != ".toml" and not is_stdout(output)
    path = output / PACK_FILE if is_folder else output
    if os.path.lexists(path) and not (force or is_stdout(path)):
        raise InputError(f"{path}: it exists. Choose another place with -o, or add --force.")

    guess = guessed_pack(sounds, cylinders)
    loaded = load_pack(parse_pack(guess.text(Path.cwd()), Path.cwd() / path.name))
    files: dict[Path, bytes | Path] = {}
    if is_folder:
        guess, copies = guess.gathered_in(output)
        files |= copies
    for copy in files:
        if os.path.lexists(copy) and not force:
            raise InputError(f"{copy}: it exists. Choose another folder with -o, or add --force.")
    check_output("-o", path, loaded.file.files[1:])
    files[path] = guess.text(Path.cwd() if is_stdout(path) else path.parent).encode()
    write_files(files)
    for warning in loaded.warnings:
        warn(f"warning: {warning}")
    for line in (*guess.findings, f"Wrote {path}. Try it with `carsim audition {output}`."):
        typer.echo(printable(line), err=is_stdout(path))
