"""Keeps each point of a sweep as soon as it is measured, so that the sweep can resume.

The file is JSON lines: what the sweep is, and then a line for each point.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from carsim.errors import InputError
from carsim.files.reading import read_text
from carsim.files.writing import write_text
from carsim.lab.sweep.grid import Grid
from carsim.lab.sweep.points import Point, build

JOURNAL = "journal.jsonl"
RESULTS = "results.csv"
MAX_JOURNAL_BYTES = 1_000_000_000

_REMEDY = "Choose another folder, or add --overwrite."


class Journal:
    def __init__(self, folder: Path, grid: Grid, overwrite: bool = False) -> None:
        self._path, self._grid = folder / JOURNAL, grid
        self.points: dict[int, Point] = {}
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder}: this is a file. Give -o the name of a folder.")
        if not overwrite and self._path.exists():
            self.points = {point.index: point for point in self._read()}
        elif not overwrite and (folder / RESULTS).exists():
            raise InputError(f"{folder}: it has a {RESULTS}, but no {JOURNAL}. {_REMEDY}")
        # Writing it afresh drops a line that was cut short, which the next one would run into.
        lines = [json.dumps(_identity(grid)), *map(_line, self.points.values())]
        write_text(self._path, "\n".join(lines) + "\n")

    @property
    def missing(self) -> list[int]:
        return [index for index in range(self._grid.size) if index not in self.points]

    def add(self, point: Point) -> None:
        self.points[point.index] = point
        if point.failed:
            return  # so that it is tried again
        try:
            with self._path.open("a", encoding="utf-8") as file:
                file.write(_line(point) + "\n")
        except OSError as error:
            raise InputError(
                f"{self._path}: cannot write it ({error.strerror}). Mend that, and run again."
            ) from error

    def _read(self) -> Iterator[Point]:
        entries = list(_entries(read_text(self._path, MAX_JOURNAL_BYTES)))
        if not entries or "keys" not in entries[0]:
            raise InputError(f"{self._path}: this is not a sweep's journal. {_REMEDY}")
        identity = _identity(self._grid)
        others = [name for name, value in identity.items() if entries[0].get(name) != value]
        if others and entries[1:]:
            raise InputError(
                f"{self._path.parent}: it holds a sweep that differs in its "
                f"{' and '.join(others)}. {_REMEDY}"
            )
        for entry in entries[1:]:
            index, readings = entry.get("index"), entry.get("readings")
            if (
                isinstance(index, int)
                and 0 <= index < self._grid.size
                and isinstance(readings, dict)
                and all(isinstance(readings.get(name), float | str) for name in self._grid.metrics)
            ):
                yield Point(index, readings)


def _identity(grid: Grid) -> dict[str, object]:
    swept = {axis.key for axis in grid.axes}
    return {
        "keys": [[axis.key, list(axis.values)] for axis in grid.axes],
        "metrics": list(grid.metrics),
        "car": {key: value for key, value in grid.tune.values.items() if key not in swept},
        "seed": grid.seed,
        "version of carsim": build(),
    }


def _line(point: Point) -> str:
    return json.dumps({"index": point.index, "readings": point.readings})


def _entries(text: str) -> Iterator[dict[str, Any]]:
    """A damaged line is left out, so its point is measured again."""
    for line in text.split("\n"):
        with suppress(ValueError, RecursionError):
            if isinstance(entry := json.loads(line), dict):
                yield entry
