"""`carsim import`: writes what carsim guesses about a user's file, so that it can be corrected."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from carsim.cli.import_pack import pack
from carsim.cli.outputs import check_output, is_stdout
from carsim.cli.summaries import printable, warn
from carsim.errors import InputError

if TYPE_CHECKING:
    from carsim.car.imported import ImportedCar
    from carsim.world.imported import ImportedGym

importing = typer.Typer(
    help="Make a car, gym or pack from your own files.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

ModelPath = Annotated[
    Path, Argument(metavar="MODEL", help="A .glb, .gltf, .obj or .stl file, or a .zip with one.")
]
CarOutput = Annotated[
    Path | None,
    Option("-o", "--output", metavar="FILE", help="The car file. By default, beside the model."),
]
BaseCar = Annotated[
    str, Option("--base", metavar="CAR", help="The car that it drives like: a preset or a file.")
]
Length = Annotated[
    float | None,
    Option("--length", metavar="METRES", help="Scale the model to this length."),
]
Sound = Annotated[
    str | None,
    Option("--sound", metavar="PACK", help="The car's sound: a pack, a sound file or a folder."),
]
Reverse = Annotated[bool, Option("--reverse", help="Take the other end for the nose.")]
LevelPath = Annotated[
    Path,
    Argument(metavar="LEVEL", help="A .glb, .gltf, .obj or .stl file, or a centre line as .csv."),
]
GymOutput = Annotated[
    Path | None,
    Option("-o", "--output", metavar="FILE", help="The gym file. By default, beside the level."),
]
Scale = Annotated[
    float, Option("--scale", metavar="FACTOR", help="Metres in each of the file's units.")
]
Up = Annotated[
    str | None, Option("--up", metavar="AXIS", help="The file's axis that points up: y or z.")
]
Force = Annotated[bool, Option("--force", help="Replace the file if it exists.")]


@importing.command()
def car(
    model: ModelPath,
    output: CarOutput = None,
    base: BaseCar = "arcade",
    length: Length = None,
    reverse: Reverse = False,
    sound: Sound = None,
    force: Force = False,
) -> None:
    """Find a model's wheels and size, and write a car file that uses it."""
    from carsim.car.imported import ImportedCar
    from carsim.car.tune import load_tune

    pack = None if sound is None else _pack_reference(sound)
    imported = ImportedCar(model, load_tune(base), length, reverse=reverse, pack=pack)
    _write(imported, "car", output or model.with_suffix(".toml"), "drive --car", force=force)


@importing.command()
def gym(
    level: LevelPath,
    output: GymOutput = None,
    scale: Scale = 1.0,
    up: Up = None,
    force: Force = False,
) -> None:
    """Guess a level's surfaces, colliders and spawn, and write a gym file that uses it."""
    from carsim.world.imported import ImportedGym

    imported = ImportedGym(level, scale, up)
    _write(imported, "gym", output or level.with_suffix(".toml"), "drive", force=force)


importing.command()(pack)


def _pack_reference(sound: str) -> str | Path:
    """The name of a pack that can be found from anywhere, and otherwise its path."""
    from carsim.audio.packs.finding import PACK_FILE, named_packs
    from carsim.audio.packs.pack_file import read_pack

    path = read_pack(sound).path
    names = (name for name, known in named_packs().items() if known.resolve() == path)
    return next(names, path.parent if path.name == PACK_FILE else path)


def _write(
    imported: "ImportedCar | ImportedGym", kind: str, output: Path, command: str, *, force: bool
) -> None:
    from carsim.files.writing import write_text

    if output.suffix.lower() != ".toml" and not is_stdout(output):
        raise InputError(f"-o: {output} must end in .toml, as a {kind} file does. Rename it.")
    check_output("-o", output, imported.files)
    if os.path.isfile(output) and not (force or is_stdout(output)):  # noqa: PTH113
        raise InputError(f"{output}: it exists. Choose another name with -o, or add --force.")
    write_text(output, imported.text(Path(f"{kind}.toml") if is_stdout(output) else output))
    for warning in imported.warnings:
        warn(f"warning: {warning}")
    for line in (*imported.findings, f"Wrote {output}. Try it with `carsim {command} {output}`."):
        typer.echo(printable(line), err=is_stdout(output))
