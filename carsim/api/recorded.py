"""`carsim.load_run`: a recorded run, and its telemetry as arrays."""

import os
import warnings
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carsim.api.arguments import PathName, name_of
from carsim.api.run_facts import run_document
from carsim.api.tables import Columns, Rows, html_table
from carsim.car.tune import Tune
from carsim.errors import CarsimWarning, whole_number
from carsim.media.telemetry import telemetry_rows
from carsim.play.playback import Playback
from carsim.recording.library import Library
from carsim.recording.run import Run
from carsim.sim.telemetry import COLUMNS

BATCH_ROWS = 4096
"""Rows become arrays this many at a time, since Python's own numbers take four times the memory."""


class RecordedRun:
    """It keeps no file open, so it needs no closing."""

    def __init__(self, path: Path) -> None:
        self.path: Path = path.absolute()
        with Run(path) as run:
            self._document = run_document(run, (0, run.ticks), None)
            self.tune: Tune = run.tune_at(0)
            """The first car's at the start. It can be given as `car`."""
            summary = run.summary
        self.gym: str = summary.gym
        self.car: str = summary.car
        self.cars: int = self._document["cars"]
        self.seed: int = self._document["seed"]
        self.ticks: int = summary.ticks
        self.time_s: float = summary.time_s
        self.distance_m: float = summary.distance_m
        self.score: float = summary.score
        self.laps_s: list[float] = list(summary.laps_s)
        self.best_lap_s: float | None = summary.best_lap_s
        self.events: Rows = Rows(self._document["events"])
        """Jumps, crashes, laps and changes, in order."""
        self.problems: list[str] = self._document["problems"]
        """What a damaged file lacks."""

    def telemetry(self, car: int = 0) -> Columns:
        """A NumPy array for each column of `--csv`, with a row for the start and for each tick.

        `car` is the number of a rival. It drives the run again, so keep the result.
        """
        number = whole_number('"car"', car, 0, self.cars - 1)
        parts: list[list[NDArray[Any]]] = [[] for _ in COLUMNS]
        with Playback(self.path) as playback:
            rows = telemetry_rows(playback, (0, playback.ticks), _warn, number=number)
            while batch := list(islice(rows, BATCH_ROWS)):
                for part, values in zip(parts, zip(*batch, strict=True), strict=True):
                    part.append(np.array(values))
        return Columns(zip(COLUMNS, map(np.concatenate, parts), strict=True))

    def as_dict(self) -> dict[str, Any]:
        """What `carsim replay --json` prints."""
        return dict(self._document)

    def __repr__(self) -> str:
        return (
            f"<RecordedRun {self.path.name!r}: {self.car!r} on {self.gym!r}, {self.time_s:.2f} s>"
        )

    def _repr_html_(self) -> str:
        facts = [(name, value) for name, value in self._document.items() if name != "events"]
        return html_table(len(facts), lambda at: dict(zip(("", "value"), facts[at], strict=True)))


def load_run(run: PathName = "last") -> RecordedRun:
    """Opens a recording: a file, "last", "best", or a name that `carsim runs` lists.

    >>> load_run("last").telemetry()["speed_mps"]
    """
    loaded = RecordedRun(Library().find(os.fspath(name_of("RUN", run))))
    for problem in loaded.problems:
        _warn(f"{loaded.path}: {problem}")
    return loaded


def _warn(message: str) -> None:
    warnings.warn(message.replace(": warning: ", ": ", 1), CarsimWarning, stacklevel=1)
