"""`python3 tools/test.py` sets up whatever is missing, then runs the linters and every test.

With arguments it runs pytest alone, and hands them on: `python3 tools/test.py tests/car -k drift`.
"""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from environment import PROGRAMS, PYTHON, ROOT, prepare
from system_packages import tell

LINTERS = ("ruff check .", "ruff format --check .", "mypy", "lint-imports")
# Otherwise each of pytest's processes would compile the tick for itself.
COMPILE = "carsim run flat --seconds 0.1"
PYTEST = "pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile"


def main(arguments: list[str]) -> int:
    prepare(to_test=True)
    steps = [step.split() for step in (*(() if arguments else LINTERS), COMPILE)]
    steps.append([*PYTEST.split(), *arguments])
    with _own_display() as display:
        path = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", os.defpath)])
        variables = {**os.environ, **display, "PATH": path}
        failed = [" ".join(step) for step in steps if not _passes(step, variables)]
    for step in failed:
        tell(f"FAILED: {step}")
    return 1 if failed else 0


def _passes(step: list[str], variables: dict[str, str]) -> bool:
    print(f"\n$ {' '.join(step)}", flush=True)
    command = [str(PROGRAMS / step[0]), *step[1:]]
    return subprocess.run(command, cwd=ROOT, env=variables).returncode == 0


@contextmanager
def _own_display() -> Iterator[dict[str, str]]:
    """Yields the variables for a virtual screen, so that tests send no keys to the desktop."""
    if sys.platform != "linux":
        yield {}
        return
    if not shutil.which("Xvfb"):
        tell("The tests need Xvfb, a virtual screen. Install it, then try again.")
        sys.exit(2)
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"]
    with subprocess.Popen(
        [*command, "-noreset"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            # It prints its number once it accepts clients.
            number = server.stdout.readline().strip() if server.stdout else ""
            if not number:
                tell(f"Xvfb did not start. To see why, run: {' '.join(command)}")
                sys.exit(2)
            yield {"DISPLAY": f":{number}"}
        finally:
            server.terminate()


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))  # stops Xvfb
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
