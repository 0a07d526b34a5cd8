"""`carsim fit`: finds a tune that meets target metrics, or that matches a log."""

from pathlib import Path
from typing import Annotated

import typer

import carsim
from carsim.cli import options
from carsim.cli.outputs import print_json, tell
from carsim.cli.progress import shown_progress
from carsim.units import MAX_TRIALS

Targets = Annotated[
    list[str] | None,
    typer.Option("--target", metavar="METRIC=VALUE", help="A metric of `carsim report`. Repeat."),
]
Vary = Annotated[
    list[str] | None,
    typer.Option(
        "--vary",
        metavar="KEY[=LO:HI]",
        help="A parameter that may change. Repeat. By default, those that move the targets.",
    ),
]
More = Annotated[list[str] | None, typer.Argument(metavar="MORE", hidden=True)]
Output = Annotated[
    Path,
    typer.Option("-o", "--output", metavar="CAR.toml", readable=False, help="The car to write."),
]
Trials = Annotated[
    int | None,
    typer.Option(
        "--trials",
        metavar="N",
        min=1,
        max=MAX_TRIALS,
        help="The most tunes to measure. By default it grows with the number of keys.",
    ),
]
Match = Annotated[
    Path | None,
    typer.Option(
        "--match",
        metavar="F.csv",
        readable=False,
        help="In place of targets, drive like this log of time, controls and position or speed.",
    ),
]


def fit(
    output: Output,
    targets: Targets = None,
    vary: Vary = None,
    more: More = None,
    match: Match = None,
    car: options.Car = "arcade",
    settings: options.Settings = None,
    seed: options.Seed = 0,
    speed: options.Speed = None,
    surface: options.SurfaceName = None,
    gym: options.LapGym = None,
    trials: Trials = None,
    as_json: options.Json = False,
) -> None:
    """Find a tune that meets target metrics, or that drives like a log from your game.

    It writes the best tune that it finds, and says what that misses.
    """
    # One --target or --vary may be followed by several. Only a parameter's name has a dot.
    keys = [text for text in more or () if "." in text.partition("=")[0]]
    goals = [*(targets or ()), *(text for text in more or () if text not in keys)]
    with shown_progress("Fitting") as progress:
        result = carsim.fit(
            goals, [*(vary or ()), *keys], car, options.parse_overrides(settings), match=match,
            seed=seed, speed=speed, surface=surface, gym=gym, trials=trials, output=output,
            progress=progress,
        )  # fmt: skip
    if as_json:
        print_json(result.as_dict())
        return
    typer.echo(result.text())
    if result.advice:
        tell(result.advice)
