"""Compiles every `@entry` into the cache, in a process on each core.

Run as a program, it is one such process. It reads a job from each line of stdin, and answers each
entry with a line on stdout.
"""

import gc
import os
import re
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from threading import Lock

from carsim.errors import CarsimError

Job = Sequence[str]
"""Entries, as `module:name`. One process takes them all, and compiles what they share only once."""

MOST_PROCESSES = 6
"""More would not end sooner than the longest job."""

# Each job is the start of its entries' names. The longest go first, so that all end together.
_FOR_THE_WINDOW = (
    ("sim.tick:before_step",),
    ("sim.tick", "sim.terrain", "sim.placement", "sim.overlap", "collision.", "car."),
    ("sim.prop_", "sim.footing"),
    ("recording.", "drivers.cruise"),
)
_FOR_LATER = (
    ("audio.",),  # the first that the open window asks for
    ("drivers.", "rl."),
    ("sim.rig_step",),
    ("world.",),
)
_NEEDS_LIBRARY = {"rl.": "gymnasium"}
_ENTRY = re.compile(r"^@entry\ndef (\w+)", re.MULTILINE)


def entries() -> list[str]:
    """All of them, found in the source so that nothing has to be imported."""
    package = Path(__file__).parent
    return [
        f"{'.'.join(path.relative_to(package).with_suffix('').parts)}:{name}"
        for path in sorted(package.rglob("*.py"))
        for name in _ENTRY.findall(path.read_text(encoding="utf-8"))
    ]


def jobs(*, window_only: bool = False) -> list[Job]:
    """All the entries, or just those that the playground needs to draw its first frame."""
    absent = tuple(start for start, name in _NEEDS_LIBRARY.items() if find_spec(name) is None)
    left = [name for name in entries() if not name.startswith(absent)]
    found: list[Job] = []
    for starts in _FOR_THE_WINDOW if window_only else (*_FOR_THE_WINDOW, *_FOR_LATER, ("",)):
        found.append([name for name in left if name.startswith(starts)])
        left = [name for name in left if not name.startswith(starts)]
    return [job for job in found if job]


def run_jobs(work: Sequence[Job], advance: Callable[[], None], processes: int = 0) -> None:
    """Calls `advance` after each entry. With no `processes` given, there is one for each core."""
    waiting, one_at_a_time = deque(work), Lock()

    def feed(worker: "subprocess.Popen[str]") -> None:
        assert worker.stdin and worker.stdout
        with suppress(IndexError):  # no job is left
            while job := waiting.popleft():
                with suppress(OSError):  # the worker has ended, which the next read finds
                    print(*job, file=worker.stdin, flush=True)
                for name in job:
                    # Libraries may print too.
                    if f"{name}\n" not in worker.stdout:
                        raise CarsimError(f"Could not compile {name}. `carsim doctor` may say why.")
                    with one_at_a_time:
                        advance()

    with ThreadPoolExecutor(MOST_PROCESSES) as threads, ExitStack() as running:
        feeding = []
        for _ in range(min(processes or _cores(), MOST_PROCESSES, len(work))):
            worker = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
            running.callback(_end, worker)
            feeding.append(threads.submit(feed, worker))
        for done in as_completed(feeding):
            done.result()


def _end(worker: "subprocess.Popen[str]") -> None:
    """Numba saves each file whole, so nothing is lost. An orderly exit would take seconds."""
    worker.kill()
    with suppress(OSError), worker:
        pass


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _work() -> None:
    # Numba keeps nearly all that it makes, so looking for garbage often only costs time.
    gc.set_threshold(100_000)
    from carsim.compiler import compile_entry

    for line in sys.stdin:
        for name in line.split():
            module, function = name.split(":")
            compile_entry(getattr(import_module(f"carsim.{module}"), function))
            print(f"\n{name}", flush=True)


if __name__ == "__main__":
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C too, and ends this
    with suppress(BrokenPipeError):
        _work()
