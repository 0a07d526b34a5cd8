"""`carsim report`: how a car handles, in numbers and plots."""

from pathlib import Path
from typing import Annotated

import typer

import carsim
from carsim.cli import options
from carsim.cli.outputs import is_stdout, print_json, tell
from carsim.cli.progress import shown_progress
from carsim.errors import InputError

Versus = Annotated[
    str | None,
    typer.Option("--vs", metavar="CAR", help="Compare with this car, which --set leaves alone."),
]
Page = Annotated[
    Path | None,
    typer.Option(
        "-o", "--output", metavar="F.html", readable=False, help="Write a page with plots."
    ),
]
Brief = Annotated[bool, typer.Option("--brief", help="Leave the explanations out of the table.")]


def report(
    car: options.Car = "arcade",
    settings: options.Settings = None,
    versus: Versus = None,
    output: Page = None,
    brief: Brief = False,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    speed: options.Speed = None,
    surface: options.SurfaceName = None,
    gym: options.LapGym = None,
) -> None:
    """Measure how a car handles, or compare two."""
    if as_json and is_stdout(output):
        raise InputError("-o and --json cannot both go to stdout. Give -o a file.")
    with shown_progress("Measuring") as progress:
        overrides = options.parse_overrides(settings)
        result = carsim.report(
            car, overrides, vs=versus, seed=seed, speed=speed, surface=surface, gym=gym,
            output=output, progress=progress,
        )  # fmt: skip
    if output:
        for each in filter(None, (result, result.vs)):
            for warning in each.warnings:
                tell(f"Warning for {each.car}: {warning}")
        tell(f"Wrote {output}")
    if as_json:
        print_json(result.as_dict())
    elif not output:
        typer.echo(result.text(brief=brief))
