"""Where a car was during one lap: enough to draw its ghost, and to compute the time gap."""

import math
from collections import deque
from typing import Self

import numpy as np
from numpy.typing import NDArray

from carsim.compiler import Records
from carsim.sim.state import CAR
from carsim.units import TICK_HZ

STEP_TICKS = 6
LONGEST_S = 3600.0
"""A longer lap leaves no trace."""
WIDTH = 25

_TIME, _PLACE, _POSITION, _ORIENTATION = 0, 1, slice(2, 5), slice(5, 9)
_WHEELS = {
    name: slice(9 + 4 * index, 13 + 4 * index)
    for index, name in enumerate(("compression_m", "steer_deg", "rim_mps", "turn_rad"))
}
_LONGEST_HOLE_S = 3 * STEP_TICKS / TICK_HZ

Rows = NDArray[np.float64]


class LapTrace:
    def __init__(self, rows: Rows) -> None:
        """`rows` are in order of time, from 0 to the lap's time."""
        self.rows = rows
        self.time_s = float(rows[-1, _TIME])
        # Of several times at one place, the first counts.
        self._places_m, first = np.unique(np.maximum.accumulate(rows[:, _PLACE]), return_index=True)
        self._times_s = rows[first, _TIME]

    @classmethod
    def of(cls, samples: Rows, time_s: float, length_m: float) -> Self | None:
        """From the `rows_of` a whole lap. None if a part of it is missing."""
        samples = samples[(samples[:, _TIME] > 0.0) & (samples[:, _TIME] < time_s)]
        steps_s = np.diff(samples[:, _TIME], prepend=0.0, append=time_s)
        if len(samples) < 2 or not 0.0 < steps_s.min() <= steps_s.max() < _LONGEST_HOLE_S:
            return None
        first = _carried_on(samples[1], samples[0], 0.0)
        last = _carried_on(samples[-2], samples[-1], time_s)
        first[_PLACE], last[_PLACE] = 0.0, length_m
        return cls(np.vstack([first, samples, last]))

    @classmethod
    def checked(cls, rows: Rows) -> Self | None:
        """A trace from a file's rows, or None if they are invalid."""
        if rows.ndim != 2 or rows.shape[1] != WIDTH or len(rows) < 2 or rows.dtype != np.float64:
            return None
        is_turn = np.abs(np.linalg.norm(rows[:, _ORIENTATION], axis=1) - 1.0) < 0.01
        is_sound = (np.abs(rows) < 1e9).all() and (np.diff(rows[:, _TIME]) > 0.0).all()
        return cls(rows) if is_sound and is_turn.all() else None

    def gap_s(self, lap_s: float, lap_m: float) -> float:
        """How much later a car is at a place on the lap. Negative is earlier."""
        return lap_s - float(np.interp(lap_m, self._places_m, self._times_s))

    def car_at(self, lap_s: float) -> np.void:
        """Only its pose and its wheels are filled in. It stands still before and after the lap."""
        rows, lap_s = self.rows, min(max(lap_s, 0.0), self.time_s)
        index = min(int(np.searchsorted(rows[:, _TIME], lap_s, "right")), len(rows) - 1)
        before, after = rows[index - 1], rows[index].copy()
        after[_ORIENTATION] *= math.copysign(1.0, before[_ORIENTATION] @ after[_ORIENTATION])
        turn = _WHEELS["turn_rad"]
        after[turn] = before[turn] + (after[turn] - before[turn]) % math.tau
        row = before + (after - before) * (lap_s - before[_TIME]) / (after[_TIME] - before[_TIME])
        car: np.void = np.zeros(1, CAR)[0]
        car["position"] = row[_POSITION]
        car["orientation"] = row[_ORIENTATION] / np.linalg.norm(row[_ORIENTATION])
        for name, columns in _WHEELS.items():
            car["wheels"][name] = row[columns]
        return car


class LapTracer:
    """Records the first car's path through this lap and the last. It follows rewinds."""

    def __init__(self) -> None:
        self._samples: deque[tuple[int, int, Rows]] = deque()
        """The tick, how many laps had ended by then, and a row."""

    def follow(self, cars: Records) -> None:
        """Call it after each tick."""
        car, samples = cars[0], self._samples
        tick, ends = int(car["tick"]), int(car["lap_ends"])
        if tick % STEP_TICKS or not car["on_lap"] or car["lap_void"] or car["lap_s"] > LONGEST_S:
            return
        row = rows_of(cars[:1])[0]
        while samples and (samples[-1][1], samples[-1][2][_TIME]) >= (ends, row[_TIME]):
            samples.pop()
        while samples and samples[0][1] < ends - 1:
            samples.popleft()
        samples.append((tick, ends, row))

    def last_lap(self, car: np.void, length_m: float) -> LapTrace | None:
        """Call it as the lap ends."""
        ends, tick = car["lap_ends"] - 1, car["tick"]
        rows = [row for at, lap, row in self._samples if lap == ends and at <= tick]
        return LapTrace.of(np.reshape(rows, (-1, WIDTH)), float(car["last_lap_s"]), length_m)


def rows_of(cars: Records) -> Rows:
    pose = (cars[name] for name in ("lap_s", "lap_m", "position", "orientation"))
    return np.column_stack([*pose, *(cars["wheels"][name] for name in _WHEELS)])


def _carried_on(before: Rows, last: Rows, time_s: float) -> Rows:
    """The last row, extrapolated in a straight line to `time_s`."""
    row, share = last.copy(), (time_s - last[_TIME]) / (last[_TIME] - before[_TIME])
    row[_TIME] = time_s
    row[_POSITION] += share * (last[_POSITION] - before[_POSITION])
    return row
