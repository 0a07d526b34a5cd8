"""`python3 tools/test.py` sets up whatever is missing, then runs the linters and the tests.

`--manual` runs every command that the manual shows, and the installed wheel.
`--engines` installs Godot, Node's packages, Chromium and Mono, and runs the exports in them.
Other arguments go to pytest alone: `python3 tools/test.py tests/car -k drift`.
"""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import engines
from environment import PROGRAMS, PYTHON, ROOT, prepare
from system_packages import tell
from virtual_screen import virtual_screen

LINTERS = ("ruff check .", "ruff format --check .", "mypy", "lint-imports")
# Otherwise each of pytest's processes would compile the tick for itself.
COMPILE = "carsim compile"
PYTEST = "pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile --no-loadscope-reorder"
SUITES = {"--manual": "manual", "--engines": "engines"}
"""The marker of each one's tests. The plain command runs all that have neither."""


def main(arguments: list[str]) -> int:
    prepare(to_test=True)
    linters = [] if arguments else [step.split() for step in LINTERS]
    if "--engines" in arguments:
        engines.install()
    markers = " or ".join(SUITES[word] for word in arguments if word in SUITES)
    markers = markers or ("not engines" if arguments else "not manual and not engines")
    arguments = ["-m", markers, *(word for word in arguments if word not in SUITES)]
    with virtual_screen() if sys.platform == "linux" else nullcontext("") as display:
        path = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", os.defpath)])
        variables = {**os.environ, "DISPLAY": display, "PATH": path}
        with ThreadPoolExecutor() as beside:
            compiling = beside.submit(_failures, [COMPILE.split()], variables)
            failed = _failures(linters, variables) + compiling.result()
        failed += _failures([[*PYTEST.split(), *arguments]], variables)
    for step in failed:
        tell(f"FAILED: {step}")
    return 1 if failed else 0


def _failures(steps: list[list[str]], variables: dict[str, str]) -> list[str]:
    return [" ".join(step) for step in steps if not _passes(step, variables)]


def _passes(step: list[str], variables: dict[str, str]) -> bool:
    print(f"\n$ {' '.join(step)}", flush=True)
    command = [str(PROGRAMS / step[0]), *step[1:]]
    return subprocess.run(command, cwd=ROOT, env=variables).returncode == 0


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))  # stops Xvfb
    try:
        sys.exit(main(sys.argv[1:]))
    except engines.MissingEngine as problem:
        sys.exit(str(problem))
    except KeyboardInterrupt:
        sys.exit(130)
