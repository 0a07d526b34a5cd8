"""Keeps each point of a sweep as soon as it is measured, so that the sweep can resume.

The file is JSON lines: what the sweep is, and then a line for each point.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from carsim.car.parameters import PARAMETERS
from carsim.errors import InputError
from carsim.files.reading import read_text
from carsim.files.writing import sync_file, write_text
from carsim.lab.catalogue import METRICS
from carsim.lab.ranges import from_json
from carsim.lab.scenario import FASTEST_USUAL_MPS
from carsim.lab.sweep.grid import Grid
from carsim.lab.sweep.points import Point, build
from carsim.lab.sweep.results import write_results
from carsim.play import first_release

JOURNAL = "journal.jsonl"
RESULTS = "results.csv"
MAX_JOURNAL_BYTES = 1_000_000_000

_BUILD = "version of carsim"
_LIMIT = "speed limit"
_OF_A_SURFACE = ("like", "grip", "traction", "rolling", "roughness")
_SLOWED = "slowed_to_mps"
_REMEDY = "Choose another folder, or add --overwrite."


class Journal:
    def __init__(self, folder: Path, grid: Grid, overwrite: bool = False) -> None:
        self._path, self.grid = folder / JOURNAL, grid
        self.points: dict[int, Point] = {}
        self._build = build()
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder}: this is a file. Give -o the name of a folder.")
        if not overwrite and self._path.exists():
            self.points = {point.index: point for point in self._read()}
            self._build = self._build if self.points else build()
        elif not overwrite and (folder / RESULTS).exists():
            raise InputError(f"{folder}: it has a {RESULTS}, but no {JOURNAL}. {_REMEDY}")
        # Writing it afresh drops a line that was cut short, which the next one would run into.
        self._write()

    @property
    def is_of_another_build(self) -> bool:
        """Then `adopt` or `set_aside` must come before `add`."""
        return self._build != build()

    @property
    def missing(self) -> list[int]:
        return [index for index in range(self.grid.size) if index not in self.points]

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

    def sync(self) -> None:
        """Makes the added points survive a power cut, as far as the disk allows."""
        with suppress(OSError):
            sync_file(self._path)

    def adopt(self) -> None:
        """Takes the points as this build's own."""
        self._build = build()
        self._write()

    def set_aside(self) -> Path:
        """Copies the journal and its table to a new folder, which it returns, and begins afresh."""
        folders = (self._path.with_name(f"earlier-{number}") for number in count(1))
        folder = next(path for path in folders if not os.path.lexists(path))
        write_text(folder / JOURNAL, self._text())
        write_results(folder / RESULTS, self.grid, self.points)
        self.points = {}
        self.adopt()
        return folder

    def _write(self) -> None:
        write_text(self._path, self._text())

    def _text(self) -> str:
        head = _description(self.grid) | {_BUILD: self._build}
        return "\n".join([json.dumps(head), *map(_line, self.points.values())]) + "\n"

    def _read(self) -> Iterator[Point]:
        entries = list(_entries(read_text(self._path, MAX_JOURNAL_BYTES)))
        if not entries or "keys" not in entries[0]:
            raise InputError(f"{self._path}: this is not a sweep's journal. {_REMEDY}")
        if not entries[1:]:
            return
        stored, self._build = _identity(entries[0]), str(entries[0].get(_BUILD))
        if _was_all_metrics(stored.get("metrics"), self.grid):
            self.grid = replace(self.grid, metrics=tuple(stored["metrics"]))
        # Before manoeuvres followed the car, all had their usual speeds. Such a sweep keeps them.
        limit_mps = stored.setdefault(_LIMIT, FASTEST_USUAL_MPS)
        if limit_mps == FASTEST_USUAL_MPS and self.grid.scenario.limit_mps is None:
            usual = replace(self.grid.scenario, limit_mps=FASTEST_USUAL_MPS)
            self.grid = replace(self.grid, scenario=usual)
        identity = _identity(json.loads(json.dumps(_description(self.grid))))
        if others := [name for name, value in identity.items() if stored.get(name) != value]:
            raise InputError(
                f"{self._path.parent}: it holds a sweep that differs in its "
                f"{' and '.join(others)}. {_REMEDY}"
            )
        for entry in entries[1:]:
            index, readings = entry.get("index"), entry.get("readings")
            if (
                isinstance(index, int)
                and 0 <= index < self.grid.size
                and isinstance(readings, dict)
                and all(isinstance(readings.get(name), float | str) for name in self.grid.metrics)
            ):
                slowed_mps = entry.get(_SLOWED)
                yield Point(
                    index,
                    {name: readings[name] for name in self.grid.metrics},
                    slowed_to_mps=slowed_mps if isinstance(slowed_mps, float) else None,
                )


def _description(grid: Grid) -> dict[str, object]:
    swept, scenario = {axis.key for axis in grid.axes}, grid.scenario
    surface = scenario.surface
    return {
        "keys": [[axis.key, list(axis.values)] for axis in grid.axes],
        "metrics": list(grid.metrics),
        "car": {key: value for key, value in grid.tune.values.items() if key not in swept},
        "seed": grid.seed,
        "speed": scenario.speed_mps,
        "surface": surface and [getattr(surface, name) for name in _OF_A_SURFACE],
        "gym": scenario.gym_hash or None,
        _LIMIT: scenario.limit_mps,
    }


def _identity(description: dict[str, Any]) -> dict[str, Any]:
    """Of a description as JSON gives it back."""
    if not isinstance(car := description.get("car"), dict):
        return description | {"car": None}
    values = {key: from_json(value) for key, value in car.items()}
    return description | {"car": PARAMETERS.non_defaults(values)}


def _was_all_metrics(stored: object, grid: Grid) -> bool:
    """Whether both are `--metric all`, which meant fewer metrics when the sweep began."""
    return (
        [name for name in grid.metrics if name in METRICS] == list(METRICS)
        and isinstance(stored, list)
        and stored == [name for name in grid.metrics if name in stored]
        and set(first_release.METRICS) <= set(stored)
    )


def _line(point: Point) -> str:
    slowed = {} if point.slowed_to_mps is None else {_SLOWED: point.slowed_to_mps}
    return json.dumps({"index": point.index, "readings": point.readings, **slowed})


def _entries(text: str) -> Iterator[dict[str, Any]]:
    """A damaged line is left out, so its point is measured again."""
    for line in text.split("\n"):
        with suppress(ValueError, RecursionError):
            if isinstance(entry := json.loads(line), dict):
                yield entry
