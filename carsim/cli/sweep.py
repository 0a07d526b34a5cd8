"""`carsim sweep`: metrics over a grid of tunes."""

from pathlib import Path
from typing import Annotated

import typer

import carsim
from carsim.cli import options
from carsim.cli.outputs import tell
from carsim.cli.progress import shown_progress
from carsim.units import MAX_JOBS

Axes = Annotated[
    list[str],
    typer.Argument(
        metavar="KEY=LO:HI:N...",
        help="N values of a parameter from LO to HI, or a list as in KEY=1,2,4.",
    ),
]
Metrics = Annotated[
    list[str],
    typer.Option("--metric", metavar="NAME", help="A metric of `carsim report`, or all. Repeat."),
]
Folder = Annotated[
    Path, typer.Option("-o", "--output", metavar="DIR", help="For results.csv and the plots.")
]
Jobs = Annotated[
    int | None,
    typer.Option(
        "--jobs", metavar="N", min=1, max=MAX_JOBS, help="Processes; by default one for each core."
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Measure on this Dask cluster."),
]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Start afresh, whatever sweep the folder holds.")
]


def sweep(
    axes: Axes,
    metrics: Metrics,
    folder: Folder,
    car: options.Car = "arcade",
    settings: options.Settings = None,
    seed: options.Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    overwrite: Overwrite = False,
    speed: options.Speed = None,
    surface: options.SurfaceName = None,
    gym: options.LapGym = None,
) -> None:
    """Measure metrics over a grid of tunes.

    After an interruption, the same command goes on where it stopped.
    """
    with shown_progress("Sweeping") as progress:
        rows = carsim.sweep(
            axes, metrics, car, options.parse_overrides(settings), seed=seed, speed=speed,
            surface=surface, gym=gym, output=folder, overwrite=overwrite, jobs=jobs,
            scheduler=scheduler, progress=progress, tell=tell,
        )  # fmt: skip
    typer.echo(rows.text())
