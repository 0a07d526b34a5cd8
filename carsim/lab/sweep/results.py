"""A sweep's table of results."""

import csv
from collections.abc import Mapping
from pathlib import Path

from carsim.files.writing import replacing
from carsim.lab.sweep.grid import Grid
from carsim.lab.sweep.points import Point
from carsim.parameters import in_full


def write_results(path: Path, grid: Grid, points: Mapping[int, Point]) -> None:
    """A row for each point, in the grid's order."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([*(axis.key for axis in grid.axes), *grid.metrics, "note"])
        for index in sorted(points):
            readings, note = points[index].readings, points[index].note
            numbers = ["" if isinstance(r := readings[name], str) else r for name in grid.metrics]
            writer.writerow([*map(in_full, grid.point(index).values()), *numbers, note])
