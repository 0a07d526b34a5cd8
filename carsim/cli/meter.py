"""Shows how far a job of many steps has come."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from carsim.cli.outputs import tell

LOG_EVERY_S = 2.0
LOG_STEPS = 20
REDRAW_S = 0.1


@contextmanager
def meter(label: str, total: int, done: int = 0) -> Iterator[Callable[[], None]]:
    """Yields what to call after each step. A terminal gets a bar, and a log a few lines."""
    shown_at, shown = time.monotonic(), done

    def log() -> None:
        nonlocal done, shown, shown_at
        done += 1
        if time.monotonic() - shown_at >= LOG_EVERY_S and done - shown >= total / LOG_STEPS:
            shown_at, shown = time.monotonic(), done
            tell(f"{label}: {done} of {total}")

    if not sys.stderr.isatty():
        yield log
        return

    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # No thread that redraws: a sweep forks its workers meanwhile.
    with Progress(
        *columns, console=Console(stderr=True), auto_refresh=False, transient=True
    ) as bar:
        task = bar.add_task(label, total=total, completed=done)

        def draw() -> None:
            nonlocal shown_at
            due = time.monotonic() - shown_at >= REDRAW_S
            bar.update(task, advance=1, refresh=due)
            shown_at = time.monotonic() if due else shown_at

        yield draw
