"""Counts a run's ticks: shows progress on a terminal, and stops between ticks on Ctrl-C."""

import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, takewhile

from carsim.stopping import stops_held
from carsim.units import TICK_HZ

BATCH_TICKS = TICK_HZ
LONG_RUN_TICKS = 120 * TICK_HZ


@contextmanager
def counted_ticks(ticks: int) -> Iterator[Iterator[int]]:
    """Yields a count to `ticks` that ends early on a stop signal, which waits for the block."""
    batches = _shown(range(0, ticks, BATCH_TICKS), ticks >= LONG_RUN_TICKS)
    with stops_held() as stops, closing(batches) as firsts:
        yield chain.from_iterable(
            range(first, min(first + BATCH_TICKS, ticks))
            for first in takewhile(lambda _: not stops, firsts)
        )


def _shown(steps: Sequence[int], is_long: bool) -> Generator[int, None, None]:
    if not (is_long and sys.stderr.isatty()):
        yield from steps
        return
    from rich.console import Console
    from rich.progress import track

    yield from track(steps, "Simulating", console=Console(stderr=True), transient=True)
