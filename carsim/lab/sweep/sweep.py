"""Runs a sweep into a folder."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from carsim.files.writing import replacing
from carsim.lab.catalogue import METRICS
from carsim.lab.sweep.grid import Grid
from carsim.lab.sweep.journal import RESULTS, Journal
from carsim.lab.sweep.results import write_results
from carsim.lab.sweep.workers import Workers


class Sweep:
    """Picks up what the folder already holds of this grid."""

    def __init__(self, grid: Grid, folder: Path, overwrite: bool = False) -> None:
        self.grid, self.folder = grid, folder
        self.journal = Journal(folder, grid, overwrite)
        if overwrite:  # the last sweep's plots would pass for this one's
            for name in METRICS:
                (folder / f"{name}.png").unlink(missing_ok=True)

    def run(
        self, workers: AbstractContextManager[Workers], advance: Callable[[], None] = lambda: None
    ) -> None:
        """Measures what is missing. However it ends, the table has every point that was done."""
        try:
            if missing := self.journal.missing:
                with workers as ready:
                    for point in ready.measure(self.grid, missing):
                        self.journal.add(point)
                        advance()
        finally:
            write_results(self.folder / RESULTS, self.grid, self.journal.points)

    def draw(self) -> list[Path]:
        """A picture for each metric, once it has run."""
        from carsim.lab.sweep.plot import plot

        paths = [self.folder / f"{name}.png" for name in self.grid.metrics]
        for path in paths:
            with replacing(path) as draft:
                draft.write_bytes(plot(self.grid, self.journal.points, METRICS[path.stem]))
        return paths
