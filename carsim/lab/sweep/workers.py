"""Spreads a grid's points over this machine's cores, or over a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

from carsim.errors import CarsimError, InputError
from carsim.lab.extras import missing_extra
from carsim.lab.sweep.grid import Grid
from carsim.lab.sweep.points import Point, PointBatch, build, measure_batch
from carsim.sim.simulation import Simulation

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


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def local_workers(jobs: int) -> Iterator[Workers]:
    Simulation("flat").close()  # compiles the physics once, and not in every worker
    # A fork starts with the physics loaded, which saves a second. Only on Linux is it safe.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    others = set(multiprocessing.active_children())
    executor = ProcessPoolExecutor(jobs, context, initializer=_serve_parent)
    try:
        yield Workers(executor, jobs)
    except BrokenExecutor as error:
        raise CarsimError("A worker process died. If memory ran out, give fewer --jobs.") from error
    except BaseException:
        # Else Ctrl-C would wait for the batches under way, only to drop their results.
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        raise
    finally:
        executor.shutdown()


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
    return PointBatch(dict(grid.tune.values), changes, grid.metrics, grid.seed, build())


def _serve_parent() -> None:
    """Ctrl-C is the parent's to handle, and a worker ends with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow, daemon=True).start()
