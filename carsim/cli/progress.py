"""Shows on stderr how far a long job has come."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from itertools import chain
from typing import Protocol

from carsim.cli.outputs import tell
from carsim.stopping import stops_held
from carsim.units import TICK_HZ

REDRAW_S = 0.1
LOG_EVERY_S = 2.0
LOG_LINES = 20
BATCH_TICKS = TICK_HZ
LONG_RUN_TICKS = 120 * TICK_HZ

Show = Callable[[int], None]
"""Takes the number of steps that are done."""


class Advance(Protocol):
    def __call__(self, steps: int = 1, /) -> None: ...


@contextmanager
def progress_bar(
    label: str, total: int, done: int = 0, *, counted: bool = False
) -> Iterator[Advance]:
    """Yields what to call as steps are done. A terminal gets a bar, with the time left.

    `counted` is for steps that mean something to the user, such as a sweep's points. The bar then
    shows their number, and a log gets a few lines in its place.
    """
    display: AbstractContextManager[Show]
    if sys.stderr.isatty():
        display, every_s, every_steps = _bar(label, total, done, counted), REDRAW_S, 0.0
    else:
        display = nullcontext(lambda now: tell(f"{label}: {now} of {total}") if counted else None)
        every_s, every_steps = LOG_EVERY_S, total / LOG_LINES
    shown_at, shown = time.monotonic(), done

    with display as show:

        def advance(steps: int = 1, /) -> None:
            nonlocal done, shown, shown_at
            done += steps
            if time.monotonic() - shown_at >= every_s and done - shown >= every_steps:
                shown_at, shown = time.monotonic(), done
                show(done)

        yield advance


@contextmanager
def shown_progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a `progress` for the functions of `api`. The bar appears with its first call."""
    advance: Advance | None = None
    last = 0
    with ExitStack() as stack:

        def show(done: int, total: int) -> None:
            nonlocal advance, last
            if advance is None:
                advance = stack.enter_context(progress_bar(label, total, done, counted=True))
            else:
                advance(done - last)
            last = done

        yield show


@contextmanager
def counted_ticks(ticks: int) -> Iterator[Iterator[int]]:
    """Yields a count to `ticks` that ends early on a stop signal, which waits for the block."""
    bar = progress_bar("Simulating", ticks) if ticks >= LONG_RUN_TICKS else nullcontext()
    with stops_held() as stops, bar as advance:

        def batches() -> Iterator[range]:
            for first in range(0, ticks, BATCH_TICKS):
                if stops:
                    return
                yield (batch := range(first, min(first + BATCH_TICKS, ticks)))
                if advance:
                    advance(len(batch))

        yield chain.from_iterable(batches())


@contextmanager
def _bar(label: str, total: int, done: int, counted: bool) -> Iterator[Show]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), *([MofNCompleteColumn()] if counted else []))
    console = Console(stderr=True)
    # No thread that redraws: a sweep forks its workers meanwhile.
    with Progress(
        *columns, console=console, auto_refresh=False, transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(label, total=total, completed=done)
        yield lambda now: bar.update(task, completed=now, refresh=True)
