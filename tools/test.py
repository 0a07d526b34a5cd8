"""`python3 tools/test.py` sets up whatever is missing, then runs the linters and the tests.

Arguments that are not listed here go to pytest: `python3 tools/test.py tests/car -k drift`.
With any argument, the linters are left out.
"""

from __future__ import annotations

import argparse
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import engines
from environment import Environment
from installer import ROOT
from system_packages import SetUpError, tell
from virtual_screen import virtual_screen
from wine import Wine

LINTERS = ("ruff check .", "ruff format --check .", "mypy", "lint-imports")
PYTEST = "pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile --no-loadscope-reorder"
SUITES = ("slow", "manual", "engines")
"""The markers of the tests that the plain command leaves out."""
ON_WINDOWS = (
    r"tools\run.py run flat --driver demo --seconds 5 --record run.mcap",
    r"tools\run.py replay run.mcap --verify",
    r"tools\run.py drive --driver demo --frames 20 --screenshot window.png",
)


def main(words: list[str]) -> int:
    options, arguments = _parser().parse_known_args(words)
    environment = Environment(options.python, oldest=options.oldest)
    environment.prepare(to_test=True)
    if options.engines:
        engines.install()
    markers = " or ".join(suite for suite in SUITES if getattr(options, suite))
    markers = markers or ("not engines" if arguments else " and ".join(f"not {s}" for s in SUITES))
    pytest = [*PYTEST.split(), "-m", markers, *arguments]
    with virtual_screen() if sys.platform == "linux" else nullcontext("") as display:
        if options.windows:
            failed = _failures_on_windows(Wine(environment.python, display), arguments)
        else:
            linters = [] if words else [step.split() for step in LINTERS]
            failed = _failures(environment, linters, pytest, display)
    for step in failed:
        tell(f"FAILED: {step}")
    return 1 if failed else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("--slow", action="store_true", help="run the tests that take several seconds each")
    add("--manual", action="store_true", help="run the manual's commands, and the installed wheel")
    add("--engines", action="store_true", help="install Godot and others, and run the exports")
    add("--oldest", action="store_true", help="use the lowest versions that pyproject.toml allows")
    add("--python", default="", metavar="X", help="use another Python: a version, or its path")
    add("--windows", action="store_true", help="run set-up, the tests and the window under Wine")
    add("--no-linters", action="store_true", help="run just the tests")
    return parser


def _failures(
    environment: Environment, linters: list[list[str]], pytest: list[str], display: str
) -> list[str]:
    path = os.pathsep.join([str(environment.programs), os.environ.get("PATH", os.defpath)])
    variables = {**os.environ, "DISPLAY": display, "PATH": path}
    if os.name == "nt":  # the tests read and write their own files without naming an encoding
        variables["PYTHONUTF8"] = "1"

    def fails(step: list[str]) -> bool:
        print(f"\n$ {' '.join(step)}", flush=True)
        command = [str(environment.programs / step[0]), *step[1:]]
        return subprocess.call(command, cwd=ROOT, env=variables) != 0

    with ThreadPoolExecutor() as beside:
        compiling = beside.submit(environment.compile)
        failed = [step for step in linters if fails(step)]
    failed += [] if compiling.result() else [["carsim", "compile"]]
    failed += [pytest] if fails(pytest) else []
    return [" ".join(step) for step in failed]


def _failures_on_windows(wine: Wine, arguments: list[str]) -> list[str]:
    failed = []

    def check(step: list[str], *, in_venv: bool = False) -> None:
        print(f"\n> python {' '.join(step)}", flush=True)
        if status := wine.python(step, in_venv=in_venv):
            failed.append(f"{' '.join(step)} (status {status})")

    wine.prepare()
    try:
        for line in ON_WINDOWS:
            check(line.split())
        check([r"tools\test.py", *(arguments or ["--no-linters"])])
        check(["-m", "tests.app.window.on_windows"], in_venv=True)
    finally:
        wine.stop()
    tell(f"The window's last frame is {wine.copy / 'window.png'}.")
    return failed


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))  # stops Xvfb
    try:
        sys.exit(main(sys.argv[1:]))
    except (SetUpError, engines.MissingEngine) as problem:
        tell(str(problem))
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
