"""Counts a run's ticks: shows progress on a terminal, and stops between ticks on Ctrl-C."""

import signal
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, takewhile

from carsim.cli.stopping import STOP_SIGNALS
from carsim.units import TICK_HZ

BATCH_TICKS = TICK_HZ
LONG_RUN_TICKS = 120 * TICK_HZ


@contextmanager
def counted_ticks(ticks: int) -> Iterator[Iterator[int]]:
    """Yields a count to `ticks` that ends early on Ctrl-C or another stop signal.

    The signal takes its usual effect when the block ends. An exception in the middle of a tick
    would leave half-updated state for the last telemetry row.
    """
    stops: list[int] = []
    before = {number: signal.getsignal(number) for number in STOP_SIGNALS}

    def stop(number: int, _frame: object) -> None:
        stops.append(number)
        signal.signal(number, before[number])  # a second one doesn't wait

    for number, handler in before.items():
        if handler != signal.SIG_IGN:
            signal.signal(number, stop)
    try:
        with closing(_shown(range(0, ticks, BATCH_TICKS), ticks >= LONG_RUN_TICKS)) as firsts:
            yield chain.from_iterable(
                range(first, min(first + BATCH_TICKS, ticks))
                for first in takewhile(lambda _: not stops, firsts)
            )
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    if stops:
        signal.raise_signal(stops[0])


def _shown(steps: Sequence[int], is_long: bool) -> Generator[int, None, None]:
    if not (is_long and sys.stderr.isatty()):
        yield from steps
        return
    from rich.console import Console
    from rich.progress import track

    yield from track(steps, "Simulating", console=Console(stderr=True), transient=True)
