"""How long commands take from the shell, with the kernels already compiled."""

import subprocess
import sys
from functools import partial

from benchmarks.timing import best_us, row

COMMANDS = {
    "python, doing nothing": ["-c", ""],
    "carsim --help": ["-m", "carsim", "--help"],
    "carsim run flat --seconds 1": ["-m", "carsim", "run", "flat", "--seconds", "1"],
}


def measure() -> None:
    jobs = {
        name: partial(subprocess.run, [sys.executable, *words], capture_output=True, check=True)
        for name, words in COMMANDS.items()
    }
    for name, time_us in best_us(jobs, rounds=4).items():
        row(name, time_us / 1e6, "s")
