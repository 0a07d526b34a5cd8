"""A recorded run to race against: where its car was at a time, and who is ahead."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from carsim.compiler import Records
from carsim.play.lap_trace import LapTrace, rows_of
from carsim.play.playback import Playback
from carsim.recording.block import Head, sample_ticks
from carsim.recording.messages import Event
from carsim.recording.run import Run
from carsim.recording.track import samples
from carsim.sim.laps.timing import PARKED_MPS
from carsim.units import TICK_HZ

MAX_GAP_S = 60.0
MAX_APART_M = 30.0
"""Further than this from the ghost's line, a time gap means nothing."""
SAME_PLACE_MPS = 0.5
"""If the ghost passed a place twice, the pass that is nearer in time wins.

This many metres of distance weigh as much as one second.
"""


class GhostLine(NamedTuple):
    """The first car, about 20 times a second."""

    clock: NDArray[np.int64]
    position: NDArray[np.float64]
    speed_mps: NDArray[np.float64]


class Ghost:
    """A ghost's time is the attempt's clock, like `Drive.clock`. Rewound parts are left out.

    If the file has several attempts, it uses the longest, or the one that contains the tick
    `around`.
    """

    def __init__(self, playback: Playback, around: int | None = None) -> None:
        self.playback = playback
        run = playback.run
        self._heads = _surviving([run.heads[index] for index in _attempt(run, around)])
        self._clocks = np.array([head.clock for head in self._heads])
        self.last_clock = self._heads[-1].clock + self._heads[-1].ticks
        """After this the ghost stands where it ended."""
        self.line = _line(run, self._heads)

    def tick_at(self, clock: int) -> int:
        """The run's tick at a time on the attempt's clock."""
        index = max(int(np.searchsorted(self._clocks, clock, "right")) - 1, 0)
        head = self._heads[index]
        tick = head.first + min(max(clock - head.clock, 0), head.ticks)
        # At the end of a block, the next one's keyframe may be after a restart or a rewind.
        jumps = tick == head.last and head.ticks and tick < self.playback.ticks
        return tick - 1 if jumps else tick

    def car_at(self, clock: int) -> Records:
        """An array of one car, read-only."""
        return self.playback.cars_at(self.tick_at(clock))[:1]

    @cached_property
    def parked_ticks(self) -> int:
        """How long the ghost stood still before it started to move."""
        line = self.line
        moving = np.flatnonzero(line.speed_mps >= PARKED_MPS)
        if not len(moving):
            return 0
        clocks = range(line.clock[max(moving[0] - 1, 0)], line.clock[moving[0]] + 1)
        speeds = (self.car_at(clock)["speed_mps"][0] for clock in clocks)
        return max(clocks[0] + sum(speed < PARKED_MPS for speed in speeds) - 1, 0)

    def lap_trace(self, lap: Event, length_m: float) -> LapTrace | None:
        """The trace of one of this attempt's laps."""
        last = self.playback.clock_at(lap.tick - 1) + 1
        first = last - math.ceil(lap.size * TICK_HZ) - 1
        heads = [head for head in self._heads if first <= head.clock + head.ticks]
        heads = [head for head in heads if head.clock <= last]
        parts = [
            rows_of(cars[(cars["on_lap"] != 0) & (first < clocks) & (clocks < last)])
            for clocks, cars in _samples(self.playback.run, heads)
        ]
        return LapTrace.of(np.vstack(parts), lap.size, length_m) if parts else None

    def gap_s(self, clock: int, position: ArrayLike) -> float | None:
        """How much later than the ghost a car is at this place. Negative is ahead of it."""
        line, reach = self.line, MAX_GAP_S * TICK_HZ
        near = min(clock, self.last_clock)
        low, high = np.searchsorted(line.clock, [near - reach, near + reach])
        clocks, points = line.clock[low:high], line.position[low:high] - np.asarray(position)
        if len(clocks) < 2:
            return None
        legs = np.diff(points, axis=0)
        share = -(points[:-1] * legs).sum(axis=1) / np.maximum((legs * legs).sum(axis=1), 1e-9)
        share = share.clip(0.0, 1.0)
        apart_m = np.linalg.norm(points[:-1] + share[:, None] * legs, axis=1)
        gaps_s = (clock - clocks[:-1] - share * np.diff(clocks)) / TICK_HZ
        best = np.argmin(apart_m + SAME_PLACE_MPS * np.abs(gaps_s))
        return float(gaps_s[best]) if apart_m[best] <= MAX_APART_M else None


def recorded_line(run: Run, first: int, last: int) -> GhostLine:
    """The line between two of the run's ticks, without rewound parts."""
    heads = run.heads[run.index_at(first) : run.index_at(last) + 1]
    return _line(run, _surviving(heads))


def _attempt(run: Run, around: int | None) -> range:
    """The indices of the blocks of the chosen attempt."""
    restarts = {run.index_at(c.tick) for c in run.commands if c.name == "restart"}
    driven_m = [0.0, *(head.distance_m for head in run.heads)]
    attempts = pairwise(sorted({0, *restarts, len(run.heads)}))
    if around is not None:
        return next(range(*ends) for ends in attempts if run.index_at(around) < ends[1])
    return range(*max(attempts, key=lambda ends: driven_m[ends[1]] - driven_m[ends[0]]))


def _surviving(heads: list[Head]) -> list[Head]:
    """The blocks, without the parts that were later rewound."""
    kept: list[Head] = []
    for head in heads:
        while kept and kept[-1].clock >= head.clock:
            kept.pop()
        if kept:
            kept[-1] = kept[-1]._replace(ticks=min(kept[-1].ticks, head.clock - kept[-1].clock))
        kept.append(head)
    return kept


def _line(run: Run, heads: list[Head]) -> GhostLine:
    parts = [
        (clocks, cars["position"].copy(), cars["speed_mps"].copy())
        for clocks, cars in _samples(run, heads)
    ]
    return GhostLine(*map(np.concatenate, zip(*parts, strict=True)))


def _samples(run: Run, heads: list[Head]) -> Iterator[tuple[NDArray[np.int64], Records]]:
    """For each block, the clocks of its samples, and the first car at them."""
    for head in heads:
        block = run.block(run.index_at(head.first))
        ticks = np.array(sample_ticks(block.head.ticks))
        wanted = ticks <= head.ticks if head is heads[-1] else ticks < head.ticks
        yield head.clock + ticks[wanted], samples(block, run.layout)[wanted, 0]
