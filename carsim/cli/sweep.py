"""`carsim sweep`: metrics over a grid of tunes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from carsim.cli import options
from carsim.cli.outputs import tell
from carsim.cli.progress import progress_bar
from carsim.errors import InputError

if TYPE_CHECKING:
    from carsim.lab.sweep.sweep import Sweep

MAX_JOBS = 256
LOCK_WAIT_S = 2.0
"""Enough for the workers of a sweep that was just killed to end."""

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
) -> None:
    """Measure metrics over a grid of tunes.

    After an interruption, the same command goes on where it stopped.
    """
    from carsim.lab.sweep.grid import Grid, parse_axes

    if scheduler is not None and jobs is not None:
        raise InputError("--jobs and --scheduler both say where to measure. Give only one of them.")
    if scheduler is not None and not scheduler.strip():
        raise InputError("--scheduler is empty. Give an address, as in tcp://HOST:8786.")
    grid = Grid(options.chosen_tune(car, settings), parse_axes(axes), _metric_names(metrics), seed)

    from carsim.lab.locks import locked
    from carsim.lab.sweep.sweep import Sweep

    with locked(folder, LOCK_WAIT_S):
        job = Sweep(grid, folder, overwrite)
        _run(job, jobs, scheduler, overwrite)
        typer.echo(_summary(job, job.draw()))


def _run(job: "Sweep", jobs: int | None, scheduler: str | None, overwrite: bool) -> None:
    from carsim.lab.pool import usable_cores
    from carsim.lab.sweep.workers import cluster_workers, local_workers

    size = job.grid.size
    if done := len(job.journal.points):
        tell(f"Resuming: {done} of {size} points are done.")
    most = size if job.journal.is_of_another_build else size - done
    processes = min(jobs or usable_cores(), most)
    workers = local_workers(processes) if scheduler is None else cluster_workers(scheduler, tell)
    try:
        job.run(workers, lambda kept: progress_bar("Sweeping", size, kept, counted=True), tell)
    finally:
        if (reached := len(job.journal.points)) not in (done, size):
            unless = ", without --overwrite" if overwrite else ""
            tell(f"Stopped with {reached} of {size} points. The same command goes on{unless}.")


def _metric_names(texts: list[str]) -> tuple[str, ...]:
    from carsim.lab.catalogue import METRICS, find_metric

    names: list[str] = []
    for name in ",".join(texts).split(","):
        names += METRICS if name.strip().lower() == "all" else [find_metric(name, "--metric").name]
    return tuple(dict.fromkeys(names))


def _summary(job: "Sweep", plots: list[Path]) -> str:
    from carsim.lab.catalogue import METRICS
    from carsim.lab.sweep.journal import RESULTS

    points, lines = job.journal.points.values(), []
    for name in job.grid.metrics:
        metric = METRICS[name]
        numbers = [r for point in points if not isinstance(r := point.readings[name], str)]
        parts = []
        if numbers:
            parts += [f"{metric.text(min(numbers))} to {metric.text(max(numbers))} {metric.unit}"]
        if len(numbers) < len(points):
            parts += [f"no number at {len(points) - len(numbers)} of {len(points)} points"]
        lines.append(f"{name}: {'; '.join(parts)}")
    if failed := sum(point.failed for point in points):
        lines.append(f"{failed} failed with an error, and the same command tries those again.")
    return "\n".join([*lines, *(f"Wrote {path}" for path in (job.folder / RESULTS, *plots))])
