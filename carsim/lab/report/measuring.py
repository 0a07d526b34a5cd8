"""Runs a report's measurements on two cores."""

import atexit
import multiprocessing
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import as_completed
from dataclasses import dataclass
from functools import lru_cache

from carsim.car.tune import Tune
from carsim.lab.catalogue import measurements, needed, part_for
from carsim.lab.manoeuvre import Reading
from carsim.lab.measurement import ChartLine, Measurement
from carsim.lab.pool import Pool, usable_cores
from carsim.lab.scenario import Scenario
from carsim.lab.worlds import kept_worlds, load_physics

JOBS = 2
"""The road trip is half of the work, so more workers would only wait for it."""
IDLE_S = 300.0
"""The workers wait this long for the next report, with their worlds loaded."""


@dataclass(frozen=True)
class Measured:
    """What a report needs of a run. The run itself is too large to send between processes."""

    readings: dict[str, Reading]
    speed_mps: float | None
    lines: tuple[ChartLine, ...]
    """One for each chart, or none if the car lacks the move."""


def measure_all(
    tunes: Sequence[Tune], seed: int, scenario: Scenario
) -> Iterator[tuple[int, Measurement, Measured]]:
    """Yields each measurement of each tune, with the tune's index, as it is done."""
    longest_first = sorted(measurements(scenario), key=lambda each: -each.cost)
    plain = [Tune(tune.name, dict(tune.values)) for tune in tunes]
    tasks = {
        (index, each): (each.names, tune, seed, part_for(each, scenario))
        for each in longest_first
        for index, tune in enumerate(plain)
    }
    # A process of the user's own pool is already one of several.
    if usable_cores() == 1 or multiprocessing.parent_process() is not None:
        with kept_worlds():
            yield from ((*task, _measured(*arguments)) for task, arguments in tasks.items())
        return
    pool = _pool(os.getpid())
    futures = {pool.submit(_measured, *arguments): task for task, arguments in tasks.items()}
    try:
        for future in as_completed(futures):
            yield *futures[future], future.result()
    finally:
        for future in futures:
            future.cancel()


def _measured(names: Sequence[str], tune: Tune, seed: int, scenario: Scenario) -> Measured:
    (measurement,) = needed(names, scenario)
    outcome = measurement.attempt(tune, seed, scenario)
    run = outcome.run
    lines = () if run is None else tuple(chart.line(run) for chart in measurement.charts)
    return Measured(outcome.readings, outcome.speed_mps, lines)


@lru_cache(maxsize=1)
def _pool(pid: int) -> Pool:
    """By process, since a fork of this one has none of a pool's threads."""
    load_physics()
    pool = Pool(JOBS, fork=True, idle_s=IDLE_S)
    atexit.register(lambda: pool.shutdown() if os.getpid() == pid else None)
    return pool
