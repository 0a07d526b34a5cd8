"""Reads a log from another game: time, controls, and position or speed."""

import warnings
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from carsim.car.controls import NAMES
from carsim.errors import CarsimNote, InputError
from carsim.files.csv_file import MAX_TITLE_LINES, CsvFile, find_header
from carsim.files.reading import read_lines
from carsim.lab.fit.match.columns import AXES, EXAMPLE, RANGES, SPEED, TIME, find_columns, is_header
from carsim.lab.manoeuvre import Series

Points = NDArray[np.complex128]
"""Places on the ground, as x + iy."""

MAX_BYTES = 1_000_000_000
MAX_ROWS = 300_000
MAX_S = 300.0
"""Of driving. The rest of a log is not used."""
MIN_ROWS, MIN_S = 20, 2.0
MAX_GAP_S = 2.0
MAX_MPS = 150.0
MOVING_MPS = 0.3
CHORD_S = 0.5
"""Speed and turning are read over this long, so that noise in the positions matters little."""
NEAR_S = 0.12
"""The speed at a moment is read from the positions this near it."""
STEER = NAMES.index("steer")


@dataclass(frozen=True)
class DriveLog:
    """A stretch of a log with no gap or respawn in it."""

    time_s: Series
    """From 0, and rising."""
    controls: Series
    """A row for each time, and a column for each of `NAMES`."""
    path: Points | None
    speed_mps: Series | None

    @property
    def seconds(self) -> float:
        return float(self.time_s[-1])

    @property
    def chords(self) -> tuple[Series, Points]:
        """Evenly spaced times, and the mean velocity from each to the next."""
        assert self.path is not None
        times = np.linspace(0.0, self.seconds, max(round(self.seconds / CHORD_S), 2) + 1)
        return times, np.diff(np.interp(times, self.time_s, self.path)) / times[1]

    @property
    def distance_m(self) -> float:
        if self.path is None:
            assert self.speed_mps is not None
            return float(np.trapezoid(np.abs(self.speed_mps), self.time_s))
        return float(np.abs(self.chords[1]).mean() * self.seconds)

    @property
    def first_speed_mps(self) -> float:
        """Negative in reverse."""
        if self.path is not None and abs(self.path[1] - self.path[0]) < MOVING_MPS * self.time_s[1]:
            return 0.0
        if (speed_mps := self.speed_at(0.0)) < MOVING_MPS:
            return 0.0
        is_negative = self.speed_mps is not None and self.speed_mps[0] < 0.0
        return -speed_mps if is_negative or self._reverses_at_first() else speed_mps

    def speed_at(self, time_s: float) -> float:
        if self.speed_mps is not None:
            return abs(float(np.interp(time_s, self.time_s, self.speed_mps)))
        assert self.path is not None
        away_s = self.time_s - time_s
        near = np.abs(away_s) <= max(NEAR_S, np.sort(np.abs(away_s))[3])
        return float(abs(np.polyfit(away_s[near], self.path[near] - self.path[near][0], 2)[1]))

    def rows(self, rows: slice) -> "DriveLog":
        time_s = self.time_s[rows]
        path, speed = (None if each is None else each[rows] for each in (self.path, self.speed_mps))
        return DriveLog(time_s - time_s[0], self.controls[rows], path, speed)  # type: ignore[arg-type]

    def _reverses_at_first(self) -> bool:
        """Negative throttle that slows the car is braking, and not reversing."""
        if self.controls[0, 0] >= 0.0:
            return False
        if self.path is not None:
            early, later = np.abs(self.chords[1][:2])
        else:
            assert self.speed_mps is not None
            early, later = np.abs(np.interp([0.0, CHORD_S], self.time_s, self.speed_mps))
        return bool(later >= 0.95 * early)


def read_log(path: Path) -> list[DriveLog]:
    """Its stretches, on a level plane on which positive `steer` turns clockwise."""
    values = _read_columns(path)
    time_s = values[TIME]
    _check_size(path, time_s)
    controls = np.column_stack([values.get(name, np.zeros(len(time_s))) for name in NAMES])
    whole = DriveLog(time_s - time_s[0], controls, _ground_path(values), values.get(SPEED))
    _check_units(path, whole)
    stretches = _stretches(path, whole)
    if whole.path is None:
        return stretches
    turns = [_turning(stretch) for stretch in stretches]
    if "steer" not in values and any(np.ptp(np.cumsum(turn)) > 0.5 for turn, _ in turns):
        raise InputError(
            f'{path}: the path bends, but there is no column "steer". Add it, from -1 to 1.'
        )
    # Engines differ in handedness and in the sign of steering. A car is the same in a mirror.
    if sum(turn @ steer for turn, steer in turns) > 0.0:
        return [
            replace(each, path=np.conj(each.path)) for each in stretches if each.path is not None
        ]
    return stretches


def _read_columns(path: Path) -> dict[str, Series]:
    with closing(read_lines(path, MAX_BYTES)) as lines:
        head = list(islice(lines, MAX_TITLE_LINES + 1))
        if find_header(head, is_header, in_comments=True) is None:
            raise InputError(
                f"{path}: no line names the columns. A log needs the time, the controls, and the "
                f"position or the speed, as in {EXAMPLE}."
            )
        table = CsvFile(path, chain(head, lines), TIME, is_header)
        columns, rows = find_columns(table), list[dict[str, float]]()
        for cells in table.rows():
            row = {name: _number(table, cells, name, column) for name, column in columns.items()}
            if rows and row[TIME] < rows[-1][TIME]:
                raise table.error(
                    f"the time goes back from {rows[-1][TIME]:.12g} to {row[TIME]:.12g}. "
                    "Give one drive, with its rows in order."
                )
            if rows and row[TIME] == rows[-1][TIME]:
                rows.pop()
            rows.append(row)
            if len(rows) == MAX_ROWS:
                _note(f"{path}: only its first {MAX_ROWS:,} rows are used.")
                break
    return {name: np.array([row[name] for row in rows]) for name in columns}


def _number(table: CsvFile, cells: list[str], name: str, column: int) -> float:
    value = table.number(cells, column)
    low, high = RANGES.get(name, (-1e12, 1e12))
    if not low - 1e-3 <= value <= high + 1e-3:
        raise table.error(
            f'"{table.headings[column]:.60}" must be from {low:g} to {high:g}, not {value:g}.'
            + " Divide it by its value at full input." * (name in RANGES and abs(value) > 1)
        )
    if name not in RANGES:
        table.watch_thousands(cells[column])
    return value


def _check_size(path: Path, time_s: Series) -> None:
    seconds = time_s[-1] - time_s[0] if len(time_s) else 0.0
    if len(time_s) < MIN_ROWS or seconds < MIN_S:
        raise InputError(
            f"{path}: too few rows ({len(time_s)}, over {seconds:.3g} s). A log needs at least "
            f"{MIN_ROWS} rows and {MIN_S:g} s. A minute at 30 rows a second is good."
        )
    if (step_s := np.median(np.diff(time_s))) > MAX_GAP_S / 2 + 1e-3:
        raise InputError(
            f"{path}: its rows are {step_s:.4g} s apart, and a log needs at least one a second. "
            "If the time is in milliseconds, divide it by 1000."
        )


def _ground_path(values: dict[str, Series]) -> Points | None:
    """Of three axes, the one that changes least is up."""
    axes = [values[axis] for axis in AXES if axis in values]
    if len(axes) < 2:
        return None
    first, second = sorted(axes, key=np.std)[-2:]
    return np.asarray(first - first[0] + 1j * (second - second[0]))


def _check_units(path: Path, log: DriveLog) -> None:
    """For headings that name no unit."""
    if log.speed_mps is not None and (top := np.abs(log.speed_mps).max()) > MAX_MPS:
        raise InputError(
            f"{path}: the speed reaches {top:.0f}, and the limit is {MAX_MPS:g} m/s. "
            "It must be in metres a second: divide km/h by 3.6."
        )
    if log.path is None:
        return
    speeds = np.abs(np.diff(log.path)) / np.diff(log.time_s)
    if (fast := np.quantile(speeds, 0.9)) > MAX_MPS:
        raise InputError(
            f"{path}: the position changes by {fast:.0f} a second, and the limit is "
            f"{MAX_MPS:g} m/s. It must be in metres: divide centimetres by 100."
        )


def _stretches(path: Path, log: DriveLog) -> list[DriveLog]:
    steps_s = np.diff(log.time_s)
    cuts = steps_s > MAX_GAP_S
    if log.path is not None:
        moved_m = np.abs(np.diff(log.path))
        cuts |= moved_m > 2.0 + 3.0 * np.quantile(moved_m / steps_s, 0.98) * steps_s
    if log.speed_mps is not None:
        cuts |= np.abs(np.diff(np.abs(log.speed_mps))) > 5.0 + 60.0 * steps_s
    ends = [0, *(np.flatnonzero(cuts) + 1), len(log.time_s)]
    stretches, left_s = [], MAX_S
    for first, last in pairwise(ends):
        stretch = _without_waiting(log.rows(slice(first, last)))
        if stretch.seconds > left_s:
            _note(f"{path}: only its first {MAX_S:g} s of driving are used.")
            stretch = stretch.rows(slice(max(int(np.searchsorted(stretch.time_s, left_s)), 1)))
            left_s = -1.0
        if stretch.seconds >= MIN_S / 2 and len(stretch.time_s) >= 5 and stretch.distance_m > 1.0:
            _check_speed(path, stretch)
            stretches.append(stretch)
        if (left_s := left_s - stretch.seconds) < 0.0:
            break
    if not stretches:
        raise InputError(f"{path}: the car never drives for {MIN_S:g} s. Log some driving.")
    if len(ends) > 2:
        at = ", ".join(f"{log.time_s[row]:.1f} s" for row in ends[1:-1][:5])
        _note(f"{path}: the log jumps after {at}. Each stretch is matched by itself.")
    return stretches


def _without_waiting(log: DriveLog) -> DriveLog:
    """A log may begin with a long stand on the start line."""
    if len(log.time_s) < 5 or log.first_speed_mps or not log.controls.any():
        return log
    return log.rows(slice(max(int(log.controls.any(axis=1).argmax()) - 1, 0), None))


def _check_speed(path: Path, log: DriveLog) -> None:
    if log.path is None or log.speed_mps is None:
        return
    ratio = replace(log, path=None).distance_m / log.distance_m
    if not 0.7 < ratio < 1.4:
        raise InputError(
            f"{path}: the speed is {ratio:.3g} times what the positions show. Give the speed in "
            "metres a second and the position in metres, or delete the speed's column."
        )


def _turning(log: DriveLog) -> tuple[Series, Series]:
    """How far the path turns left from chord to chord, and the steering there."""
    times, velocity = log.chords
    turn = np.angle(velocity[1:] * np.conj(velocity[:-1]))
    is_clear = (np.minimum(np.abs(velocity[1:]), np.abs(velocity[:-1])) > 1.0) & (np.abs(turn) < 2)
    steer, throttle = (np.interp(times[1:-1], log.time_s, log.controls[:, n]) for n in (STEER, 0))
    return turn * is_clear, steer * (throttle >= 0.0)


def _note(message: str) -> None:
    warnings.warn(message, CarsimNote, stacklevel=1)
