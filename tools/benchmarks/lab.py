"""How long a report and a sweep take: in bare ticks, and from the shell."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial

from benchmarks.timing import best_us, row
from carsim import Controls, Simulation, Start
from carsim.car.tune import load_tune
from carsim.lab.catalogue import METRICS
from carsim.lab.pool import usable_cores
from carsim.lab.report.report import make_report
from carsim.lab.sweep.grid import Grid, parse_axes
from carsim.lab.sweep.workers import local_workers

BARE_TICKS = 12_000
REPORTS = ("report", "report -o page.html", "report --vs realistic -o page.html")
SWEEP = "sweep grip.gripping=2:30:24 grip.bias=-0.4:0.4:20 --metric skidpad_mps2 -o out --overwrite"
POINTS = 24 * 20

InTicks = Callable[[Callable[[], object], int], float]


def measure() -> None:
    with Simulation("flat", start=Start(velocity=(20, 0, 0))) as sim:
        mark, controls = sim.snapshot(), Controls(throttle=0.3, steer=0.2)

        def bare() -> None:
            sim.restore(mark)
            for _ in range(BARE_TICKS):
                sim.step(controls)

        def in_ticks(job: Callable[[], object], rounds: int) -> float:
            times = best_us({"bare": bare, "job": job}, rounds=rounds)
            return times["job"] / times["bare"] * BARE_TICKS

        _reports(in_ticks)
        _sweep_points(in_ticks)
    _from_the_shell()


def _reports(in_ticks: InTicks) -> None:
    for car in ("arcade", "drift", "kart"):
        report = partial(make_report, [(car, load_tune(car))])
        row(f"a warm report of {car}", in_ticks(report, 8), "bare ticks")


def _sweep_points(in_ticks: InTicks) -> None:
    with local_workers(usable_cores()) as workers:
        for label, names, count in (
            ("every metric", METRICS, 8),
            ("a skidpad", ["skidpad_mps2"], 64),
        ):
            grid = Grid(load_tune(), parse_axes([f"grip.gripping=8:16:{count}"]), tuple(names))
            sweep = partial(lambda grid: list(workers.measure(grid, range(grid.size))), grid)
            row(f"a sweep's point, with {label}", in_ticks(sweep, 3) / count, "bare ticks")


def _from_the_shell() -> None:
    with tempfile.TemporaryDirectory() as folder:

        def carsim(line: str) -> None:
            command = [sys.executable, "-m", "carsim", *line.split()]
            subprocess.run(command, cwd=folder, capture_output=True, check=True)

        reports = {f"carsim {line}": partial(carsim, line) for line in REPORTS}
        for name, time_us in best_us(reports, rounds=2).items():
            row(name, time_us / 1e6, "s")
        sweeps = {
            f"carsim sweep, {POINTS} skidpads, --jobs {n}": partial(carsim, f"{SWEEP} --jobs {n}")
            for n in sorted({1, usable_cores()})
        }
        times_us = best_us(sweeps, rounds=1)
        for name, time_us in times_us.items():
            row(name, time_us / 1e6, "s", next(iter(times_us.values())) / time_us)
