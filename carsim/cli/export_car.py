"""`carsim export`: the tuned car, as code for another engine."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from carsim.cli.options import Car, Seed, Settings, chosen_tune
from carsim.cli.outputs import tell
from carsim.codegen.targets import TARGETS
from carsim.errors import unknown

NEXT_STEPS = {
    "godot": "To drive it, open project.godot there in Godot 4, and press F5.",
    "three": "To drive it, run `npm install` and `npm start` there.",
}


def export(
    target: Annotated[str, Argument(metavar="TARGET", help="godot, three, c or csharp.")],
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="DIR", readable=False, help="The folder to write into."),
    ],
    car: Car = "arcade",
    settings: Settings = None,
    gym: Annotated[
        str | None, Option("--gym", metavar="GYM", help="The demo's gym; playground by default.")
    ] = None,
    sound: Annotated[
        str | None,
        Option("--sound", metavar="PACK", help="The demo's sound pack, instead of the car's."),
    ] = None,
    seed: Seed = 0,
) -> None:
    """Export a car to Godot, three.js, C or C#.

    Exporting again replaces only what carsim wrote and you haven't edited.
    """
    from carsim.audio.packs.pack_file import read_pack
    from carsim.codegen import export as exporting
    from carsim.world.gym_file import load_gym

    if (name := target.lower()) not in TARGETS:
        raise unknown("target", target, TARGETS)
    tune, pack = chosen_tune(car, settings), None if sound is None else read_pack(sound)
    notes = exporting.export(name, tune, load_gym(gym or "playground"), pack, output, seed)
    if name not in NEXT_STEPS and (gym or sound):
        notes.append(f"The {name} export has no demo, so it takes no gym and no sound.")
    for note in notes:
        tell(f"note: {note}")
    echo(f"Exported {tune.name} to {output}. {NEXT_STEPS.get(name, 'See README.md there.')}")
