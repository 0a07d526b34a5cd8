"""How long a report takes, and how a sweep gains from more cores. Both from the shell."""

import subprocess
import sys
import tempfile
from functools import partial

from benchmarks.timing import best_us, row
from carsim.lab.pool import usable_cores

REPORTS = ("report", "report -o page.html", "report --vs realistic -o page.html")
SWEEP = "sweep grip.gripping=2:30:24 grip.bias=-0.4:0.4:20 --metric skidpad_mps2 -o out --overwrite"
POINTS = 24 * 20


def measure() -> None:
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
