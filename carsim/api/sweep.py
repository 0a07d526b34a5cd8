"""`carsim.sweep`: metrics over a grid of tunes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from carsim.api.arguments import (
    OnProgress,
    Overrides,
    PathName,
    as_typed,
    counting,
    items_of,
    note,
    path_of,
    scenario_of,
    seed_of,
    tune_of,
)
from carsim.api.tables import Rows, TableRow
from carsim.car.tune import DEFAULT_PRESET, Tune
from carsim.errors import InputError, whole_number
from carsim.lab import catalogue
from carsim.lab.locks import locked
from carsim.lab.pool import usable_cores
from carsim.lab.scenario import Scenario
from carsim.lab.sweep.grid import Grid, parse_axes
from carsim.lab.sweep.journal import RESULTS
from carsim.lab.sweep.points import Point
from carsim.lab.sweep.sweep import Sweep
from carsim.lab.sweep.workers import Workers, cluster_workers, local_workers
from carsim.units import MAX_JOBS

LOCK_WAIT_S = 2.0
"""Enough for the workers of a sweep that was just killed to end."""

_WorkersFor = Callable[[int], AbstractContextManager[Workers]]
"""Takes the number of points to measure."""


class SweepRows(Rows):
    """A dict for each point: its keys, its metrics, and a `note` that explains any None."""

    def __init__(self, grid: Grid, points: Mapping[int, Point], files: Sequence[Path] = ()) -> None:
        super().__init__(_row(grid, points[index]) for index in sorted(points))
        self.files: list[Path] = list(files)
        """What was written, if the sweep had an `output`."""
        self.failed: int = sum(point.failed for point in points.values())
        """How many points raised an error."""
        known = catalogue.metrics(grid.scenario)
        self._metrics = [known[name] for name in grid.metrics]

    def text(self) -> str:
        """As the command prints it: the range of each metric, and the files."""
        lines = []
        for metric in self._metrics:
            numbers, parts = [row[metric.name] for row in self if row[metric.name] is not None], []
            if numbers:
                parts += [
                    f"{metric.text(min(numbers))} to {metric.text(max(numbers))} {metric.unit}"
                ]
            if len(numbers) < len(self):
                parts += [f"no number at {len(self) - len(numbers)} of {len(self)} points"]
            lines.append(f"{metric.name}: {'; '.join(parts)}")
        if self.failed:
            lines.append(
                f"{self.failed} failed with an error, and the same command tries those again."
            )
        return "\n".join([*lines, *(f"Wrote {path}" for path in self.files)])


def sweep(
    grid: Mapping[str, object] | Sequence[str],
    metrics: str | Iterable[str] = "all",
    car: PathName | Tune = DEFAULT_PRESET,
    overrides: Overrides = None,
    *,
    seed: int = 0,
    speed: float | str | None = None,
    surface: str | None = None,
    gym: PathName | None = None,
    output: PathName | None = None,
    overwrite: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: OnProgress | None = None,
    tell: Callable[[str], None] = note,
) -> SweepRows:
    """Measures every combination of some parameters' values, as `carsim sweep` does.

    >>> sweep({"inertia.pitch": [1, 2, 4]}, metrics=["ramp_pitch_rate_dps"], car="kart")

    A key's values may also be an array, "LO:HI:N", or None for every value of a choice. With an
    `output` folder it writes the table and plots, and goes on from where an earlier call stopped.
    `jobs` is the number of processes, and `scheduler` the address of a Dask cluster instead.
    """
    workers_for = _workers(jobs, scheduler, tell)
    tune, axes = tune_of(car, overrides), parse_axes(_axis_texts(grid))
    scenario = scenario_of(speed, surface, gym)
    whole = Grid(tune, axes, _metric_names(metrics, scenario), seed_of(seed), scenario)
    if output is not None:
        with locked(folder := path_of("-o", output), LOCK_WAIT_S):
            job = Sweep(whole, folder, overwrite)
            _run(job, workers_for, overwrite, progress, tell)
            return SweepRows(job.grid, job.journal.points, [folder / RESULTS, *job.draw()])
    points = {}
    with workers_for(whole.size) as workers:
        advance = counting(progress, whole.size)
        for point in workers.measure(whole, range(whole.size)):
            points[point.index] = point
            advance()
    return SweepRows(whole, points)


def _run(
    job: Sweep,
    workers_for: _WorkersFor,
    overwrite: bool,
    progress: OnProgress | None,
    tell: Callable[[str], None],
) -> None:
    size = job.grid.size
    if done := len(job.journal.points):
        tell(f"Resuming: {done} of {size} points are done.")
    workers = workers_for(size if job.journal.is_of_another_build else size - done)
    try:
        job.run(workers, lambda kept: nullcontext(counting(progress, size, kept)), tell)
    finally:
        if (reached := len(job.journal.points)) not in (done, size):
            unless = ", without --overwrite" if overwrite else ""
            tell(f"Stopped with {reached} of {size} points. The same command goes on{unless}.")


def _workers(jobs: int | None, scheduler: str | None, tell: Callable[[str], None]) -> _WorkersFor:
    if scheduler is None:
        most = usable_cores() if jobs is None else whole_number("--jobs", jobs, 1, MAX_JOBS)
        return lambda points: local_workers(min(most, points))
    if jobs is not None:
        raise InputError("--jobs and --scheduler both say where to measure. Give only one of them.")
    if not str(scheduler).strip():
        raise InputError("--scheduler is empty. Give an address, as in tcp://HOST:8786.")
    return lambda _: cluster_workers(str(scheduler), tell)


def _axis_texts(grid: Mapping[str, object] | Sequence[str]) -> list[str]:
    if not isinstance(grid, Mapping):
        texts = list(map(str, items_of(() if grid is None else grid)))
    else:
        texts = [key if each is None else _axis_text(key, each) for key, each in grid.items()]
    if not texts:
        raise InputError('sweep: name a parameter and its values, as in {"inertia.pitch": [1, 2]}.')
    return list(map(str, texts))


def _axis_text(key: str, values: object) -> str:
    if not (listed := items_of(values)):
        raise InputError(f'sweep: "{key!s:.80}" has no values. Give at least one.')
    return f"{key}={','.join(map(as_typed, listed))}"


def _metric_names(given: str | Iterable[str], scenario: Scenario) -> tuple[str, ...]:
    if not (texts := list(map(str, items_of(given)))):
        raise InputError('--metric is missing. Name a metric of the report, or "all".')
    names: list[str] = []
    for name in ",".join(texts).split(","):
        if name.strip().lower() == "all":
            names += catalogue.metrics(scenario)
        else:
            names.append(catalogue.find_metric(name, "--metric", scenario).name)
    return tuple(dict.fromkeys(names))


def _row(grid: Grid, point: Point) -> TableRow:
    numbers = {n: None if isinstance(r := point.readings[n], str) else r for n in grid.metrics}
    return {**grid.point(point.index), **numbers, "note": point.note}
