"""Writes telemetry as CSV, row by row."""

import csv
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from carsim.files.writing import Abandon, replacing
from carsim.sim.telemetry import COLUMNS

# A spreadsheet runs a cell that begins with one of these as a formula.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_TEXT_COLUMNS = tuple(index for index, name in enumerate(COLUMNS) if name.endswith("_surface"))


class TelemetryFile:
    """Rows go to a draft, which `close` puts in place of the file and `discard` deletes."""

    def __init__(self, path: Path) -> None:
        with ExitStack() as stack:
            draft = stack.enter_context(replacing(path))
            file = stack.enter_context(draft.open("w", encoding="utf-8", newline=""))
            self._writer = csv.writer(file, lineterminator="\n")
            self._writer.writerow(COLUMNS)
            self._stack = stack.pop_all()
        self.is_open = True

    def write(self, row: Sequence[object]) -> None:
        """Floats are written as their shortest text that reads back exactly."""
        cells = list(row)
        for index in _TEXT_COLUMNS:
            if str(cells[index]).startswith(_FORMULA_STARTS):
                cells[index] = f"'{cells[index]}"
        try:
            self._writer.writerow(cells)
        except OSError:
            self.is_open = False
            with self._stack:  # deletes the draft, and words the error
                raise

    def close(self) -> None:
        self.is_open = False
        self._stack.close()

    def discard(self) -> None:
        """Leaves whatever was at the path before."""
        self.is_open = False
        with self._stack:
            raise Abandon
