"""Spreads a grid's points over this machine's cores, or over a Dask cluster."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    CancelledError,
    Executor,
    Future,
    wait,
)
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice

from carsim.errors import CarsimError, InputError
from carsim.lab.catalogue import METRICS
from carsim.lab.extras import missing_extra
from carsim.lab.pool import Pool, WorkerDied
from carsim.lab.sweep.grid import Grid
from carsim.lab.sweep.points import Point, PointBatch, build, measure_batch
from carsim.lab.worlds import load_physics

CONNECT_S = 10
MAX_BATCH = 4
"""Small, since an interruption loses the batches under way."""


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: int

    def measure(self, grid: Grid, indices: Sequence[int]) -> Iterator[Point]:
        """Yields each point when it is done, in any order."""
        size = min(max(len(indices) // (50 * self.count), 1), MAX_BATCH)
        batches = (_batch(grid, indices[at : at + size]) for at in range(0, len(indices), size))
        running: set[Future[list[Point]]] = set()
        while True:
            room = max(3 * self.count - len(running), 0)
            running |= {self.executor.submit(measure_batch, job) for job in islice(batches, room)}
            if not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for future in done:
                yield from future.result()


@contextmanager
def local_workers(jobs: int) -> Iterator[Workers]:
    load_physics()
    with Pool(jobs, fork=True) as pool:
        try:
            yield Workers(pool, jobs)
        except WorkerDied as error:
            raise CarsimError(f"{error} If so, give fewer --jobs.") from error


@contextmanager
def cluster_workers(address: str, tell: Callable[[str], None]) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise missing_extra("--scheduler", "Dask", "cluster") from error
    for name in ("distributed", "distributed.client"):  # they log tracebacks for a lost scheduler
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_S, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f'--scheduler: no Dask scheduler answers at "{address:.200}" ({error}). '
            "Give the address that `dask scheduler` prints, as in tcp://HOST:8786."
        ) from error
    with client:
        threads = sum(client.nthreads().values())
        if not threads:
            tell("The scheduler has no workers yet. Waiting for one.")
        try:
            # With room for workers that join later.
            yield Workers(client.get_executor(pure=False), max(threads, 8))
        except (CancelledError, KilledWorker, OSError, ImportError, RuntimeError) as error:
            raise CarsimError(
                f"--scheduler: the cluster failed ({str(error)[:300] or 'connection lost'}). "
                "Check that it is up, with carsim installed on the scheduler and every worker."
            ) from error


def _batch(grid: Grid, indices: Sequence[int]) -> PointBatch:
    changes = {index: grid.point(index) for index in indices}
    scenario = grid.scenario
    if set(grid.metrics) <= METRICS.keys():
        scenario = replace(scenario, gym=None)  # it can be large, and only the lap needs it
    return PointBatch(dict(grid.tune.values), changes, grid.metrics, grid.seed, build(), scenario)
