"""A driver that plays controls from a CSV file."""

from array import array
from bisect import bisect_right
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from carsim.car.controls import LOWEST, NAMES, Controls
from carsim.drivers.driver import MAX_RUN_S, check_snapshot
from carsim.errors import suggestion
from carsim.files.csv_file import CsvFile
from carsim.files.reading import read_lines
from carsim.units import TICK_HZ

if TYPE_CHECKING:
    from carsim.sim.simulation import Simulation

MAX_INPUT_BYTES = 4_000_000_000
TIME = "time_s"

_WIDTH, _LOWEST = len(NAMES), LOWEST.row


class Script:
    """Controls that change at given ticks.

    A row holds until the next. Before the first, all are 0.
    """

    stuck = False

    def __init__(self, number: int = 0) -> None:
        self.number = number
        # Flat arrays: an hour of telemetry takes 28 MB this way, and 130 MB as tuples.
        self._ticks = array("q", [0])
        self._values = array("d", Controls().row)
        self.last_tick = 0

    def add(self, tick: int, controls: Controls) -> None:
        """Appends a row. Ticks must not decrease. If two rows have one tick, the later one wins."""
        if tick == self._ticks[-1]:  # so that memory is bounded by the time, not by the rows
            del self._values[-_WIDTH:]
        else:
            self._ticks.append(tick)
        self._values.extend(Controls._make(controls).row)
        self.last_tick = tick

    def at(self, tick: int) -> Controls:
        first = (bisect_right(self._ticks, tick) - 1) * _WIDTH
        return Controls._make(self._values[first : first + _WIDTH])

    def controls(self, sim: "Simulation") -> Controls:
        return self.at(sim.tick)

    def snapshot(self) -> bytes:
        """Empty, since a script depends only on the simulation's tick."""
        return b""

    def restore(self, snapshot: bytes) -> None:
        check_snapshot(snapshot, 0)


def read_script(path: Path, warn: Callable[[str], None]) -> Script:
    """Reads an input file or a telemetry file. `warn` is called for each unknown column."""
    with closing(read_lines(path, MAX_INPUT_BYTES)) as lines:
        table = CsvFile(path, lines, TIME)
        columns = _used_columns(table, warn)
        time_column = columns.pop(TIME)
        controls = [(NAMES.index(name), column) for name, column in columns.items()]
        script, last_s, is_empty = Script(), 0.0, True
        for cells in table.rows():
            last_s, is_empty = _time(table, cells, time_column, last_s), False
            # Round to the nearest tick, since a spreadsheet may have rounded the times.
            script.add(round(last_s * TICK_HZ), _controls(table, cells, controls))
    if is_empty:
        raise table.error("there are no rows under the header. Add at least one.")
    return script


def _used_columns(table: CsvFile, warn: Callable[[str], None]) -> dict[str, int]:
    from carsim.sim.telemetry import COLUMNS

    columns: dict[str, int] = {}
    for column, (name, heading) in enumerate(zip(table.names, table.headings, strict=True)):
        if name in columns:
            raise table.error(f'the column "{name}" is there twice. Keep one.')
        if name == TIME or name in NAMES:
            columns[name] = column
        elif name and name not in COLUMNS:
            hint = suggestion(name, NAMES)
            warn(f'{table.place()}: warning: ignoring the unknown column "{heading:.60}". {hint}')
    if len(columns) == 1:
        warn(f"{table.place()}: warning: no column is a control, so all controls are zero.")
    return columns


def _time(table: CsvFile, cells: list[str], column: int, last_s: float) -> float:
    time_s = table.number(cells, column)
    table.watch_thousands(cells[column])
    if not 0 <= time_s <= MAX_RUN_S:
        raise table.error(f'"{TIME}" must be from 0 to {MAX_RUN_S} seconds, not {time_s:.12g}.')
    if time_s < last_s:
        raise table.error(
            f'"{TIME}" goes back from {last_s:.12g} to {time_s:.12g}. Sort the rows by time.'
        )
    return time_s


def _controls(table: CsvFile, cells: list[str], columns: list[tuple[int, int]]) -> Controls:
    values = [0.0] * _WIDTH
    for index, column in columns:
        values[index] = value = table.number(cells, column)
        if not _LOWEST[index] <= value <= 1:
            raise table.error(
                f'"{NAMES[index]}" must be from {_LOWEST[index]:g} to 1, not {value!r}.'
            )
    return Controls._make(values)
