"""Keeps the report's metrics current while a tune changes. Nothing here waits for a result."""

from collections import OrderedDict
from collections.abc import Callable, Collection
from concurrent.futures import Future
from typing import NamedTuple, TypeVar

from carsim.car.tune import Tune
from carsim.lab.catalogue import measurements, metrics, moved_by, needed
from carsim.lab.live.rows import MetricRow
from carsim.lab.live.stop_signal import Abandoned, StopSignal
from carsim.lab.live.tasks import MeasurementResult, measure_one, plain
from carsim.lab.measurement import Measurement
from carsim.lab.pool import Pool
from carsim.parameters import Value

T = TypeVar("T")
Handling = frozenset[tuple[str, Value]]
"""All of a tune that can change a metric."""

PROCESSES = 2
"""While one is on a slow measurement, the other is free for the quick ones."""
SLOW_COST = 0.15 * sum(each.cost for each in measurements())
KEPT_TUNES = 100
"""So that undo and the A and B slots show their metrics at once."""
HEAD_START, TURN = 30, 3
"""In a long drag, the metrics that the slider is known to move come first for this many results.
After that, every third result is one of the others."""


class _Job(NamedTuple):
    handling: Handling
    measurement: Measurement


class _Submitted(NamedTuple):
    future: Future[MeasurementResult]
    version: int
    """How often the tune had changed by then."""
    stop: StopSignal | None
    """For a slow one. A quick one is worth finishing even for a tune that the slider has left."""


def handling_of(tune: Tune) -> Handling:
    return frozenset(tune.handling.items())


def is_slow(measurement: Measurement) -> bool:
    """Such as the road trip. Only one runs at a time, and a change of the tune stops it."""
    return measurement.cost > SLOW_COST


class Meter:
    def __init__(self, *, background: bool = True) -> None:
        """Its processes start at the first `follow`. `background` gives them a low priority."""
        self.rows = {name: MetricRow(metric) for name, metric in metrics().items()}
        """By name, in the report's order."""
        self.pool: Pool | None = None
        self._background = background
        self._tunes: tuple[Tune, Tune] | None = None
        self._now = self._saved = Handling()
        self._names: Collection[str] = ()
        self._first, self._favourites = set[str](), set[str]()
        self._results: OrderedDict[Handling, dict[Measurement, MeasurementResult]] = OrderedDict()
        self._failed: list[_Job] = []
        self._submitted: dict[_Job, _Submitted] = {}
        self._latest: dict[Measurement, tuple[int, MeasurementResult]] = {}
        self._waiting_since: dict[Measurement, int] = {}
        self._version = self._finished = 0
        self._needs_plan = False

    @property
    def left(self) -> int:
        """How many of the wanted metrics are not yet current."""
        rows = map(self.rows.__getitem__, self._names)
        return sum(row.is_stale or row.saved is None for row in rows)

    @property
    def is_busy(self) -> bool:
        return not all(each.future.done() for each in self._submitted.values())

    def follow(
        self, tune: Tune, saved: Tune, names: Collection[str], favourites: Collection[str] = ()
    ) -> None:
        """Call it in each frame, with the metrics that are on screen. Only those are measured.

        The `favourites` come right after those that a change is known to move.
        """
        self._favourites = set(favourites)
        changed = self._collect()
        if self._tunes is None or tune is not self._tunes[0] or saved is not self._tunes[1]:
            changed |= self._take_up(tune, saved)
        if names != self._names:
            self._names, self._needs_plan = names, True
        if changed:
            self._fill_rows()
        if self._needs_plan:
            self._plan(tune, saved)

    def submit_first(self, task: Callable[[Tune, str], T], tune: Tune, metric: str) -> Future[T]:
        """Runs another task, before the measurements that are waiting."""
        self._cancel_waiting()
        self._needs_plan = True
        return self._started().submit(task, plain(tune), metric)

    def rest(self) -> None:
        """Measures nothing until the next `follow`, which also retries what has failed."""
        self._cancel_waiting()
        self._abandon_slow(keep=())
        self._names = ()
        while self._failed:
            handling, measurement = self._failed.pop()
            self._results.get(handling, {}).pop(measurement, None)

    def close(self) -> None:
        if self.pool is not None:
            self.pool.shutdown(wait=False)
        self.pool, self._submitted, self._names = None, {}, ()

    def _started(self) -> Pool:
        self.pool = self.pool or Pool(PROCESSES, background=self._background)
        return self.pool

    def _take_up(self, tune: Tune, saved: Tune) -> bool:
        """Whether either differs in its handling from the one before."""
        self._tunes, before = (tune, saved), (self._now, self._saved)
        self._now, self._saved = handling_of(tune), handling_of(saved)
        if not self._version or self._now != before[0]:
            keys = {key for key, _ in self._now ^ (before[0] if self._version else self._saved)}
            self._first = {name for key in keys for name in moved_by(key)}
        elif self._saved == before[1]:
            return False
        for handling in (self._now, self._saved):
            self._results[handling] = self._results.pop(handling, {})
        while len(self._results) > KEPT_TUNES:
            self._results.popitem(last=False)
        self._version += 1
        self._needs_plan = True
        return True

    def _collect(self) -> bool:
        done = [(job, each) for job, each in self._submitted.items() if each.future.done()]
        for job, (future, version, _) in done:
            del self._submitted[job]
            handling, measurement = job
            self._needs_plan |= is_slow(measurement)
            if isinstance(error := future.exception(), Abandoned):
                continue
            if error is None:
                measured = future.result()
            else:
                measured = MeasurementResult(
                    dict.fromkeys(measurement.names, f"Not measured. {error}")
                )
                self._failed.append(job)
            self._results.get(handling, {})[measurement] = measured
            self._finished += 1
            if version > self._latest.get(measurement, (0, None))[0]:
                self._latest[measurement] = version, measured
                self._waiting_since.pop(measurement, None)
        return bool(done)

    def _fill_rows(self) -> None:
        current, saved = self._results[self._now], self._results[self._saved]
        for measurement in measurements():
            if measurement in current:
                self._latest[measurement] = self._version, current[measurement]
                self._waiting_since.pop(measurement, None)
            _, shown = self._latest.get(measurement, (0, MeasurementResult({})))
            before = saved.get(measurement, MeasurementResult({}))
            for metric in measurement.metrics:
                self.rows[metric.name] = MetricRow(
                    metric, shown.readings.get(metric.name), before.readings.get(metric.name),
                    measurement not in current, shown.speed_mps, before.speed_mps,
                )  # fmt: skip

    def _plan(self, tune: Tune, saved: Tune) -> None:
        """Replaces the queue, so that no tune that the slider has left is begun."""
        self._needs_plan = False
        self._cancel_waiting()
        self._abandon_slow(keep=(self._now, self._saved))
        slow_is_taken = any(is_slow(job.measurement) for job in self._submitted)
        # The saved tune's results never stand in for the edited tune's, so their version is 0.
        tunes = {self._saved: (plain(saved), 0), self._now: (plain(tune), self._version)}
        for measurement in self._in_order():
            for handling, (each, version) in reversed(tunes.items()):
                job, slow = _Job(handling, measurement), is_slow(measurement)
                known = measurement in self._results[handling] or job in self._submitted
                if not (known or (slow and slow_is_taken)):
                    stop = StopSignal() if slow else None
                    future = self._started().submit(measure_one, each, measurement.names[0], stop)
                    self._submitted[job] = _Submitted(future, version, stop)
                    slow_is_taken |= slow

    def _in_order(self) -> list[Measurement]:
        """Those that the last change is known to move, then the favourites, then the rest."""
        turns = {}
        for rank, measurement in enumerate(sorted(needed(self._names), key=lambda m: m.cost)):
            since = self._finished
            if measurement not in self._results[self._now] and not is_slow(measurement):
                since = self._waiting_since.setdefault(measurement, since)
            if self._first.intersection(measurement.names):
                delay = 0
            elif self._favourites.intersection(measurement.names):
                delay = TURN
            else:
                delay = HEAD_START + TURN * rank
            turns[measurement] = since + delay
        return sorted(turns, key=turns.__getitem__)

    def _abandon_slow(self, keep: Collection[Handling]) -> None:
        for job, (future, _, stop) in self._submitted.items():
            if stop and job.handling not in keep:
                stop.send(future)

    def _cancel_waiting(self) -> None:
        # From the last, or a process could begin one that is about to be cancelled.
        for job, each in reversed(list(self._submitted.items())):
            if each.future.cancel():
                del self._submitted[job]
