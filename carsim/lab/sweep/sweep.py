"""Runs a sweep into a folder."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from carsim.files.writing import check_replaceable, replacing
from carsim.lab.catalogue import METRICS, metrics, slowed_to_mps
from carsim.lab.manoeuvres import timed_lap
from carsim.lab.sweep.grid import Grid
from carsim.lab.sweep.journal import JOURNAL, RESULTS, Journal
from carsim.lab.sweep.results import write_results
from carsim.lab.sweep.spot_check import still_holds
from carsim.lab.sweep.workers import Workers

Progress = Callable[[int], AbstractContextManager[Callable[[], None]]]
"""Takes the number of points that are done, and yields what to call after each further one."""
USUAL_SPEEDS = (
    "This sweep began before manoeuvres slowed down for a slow car, so it keeps the usual speeds. "
    "To measure at this car's speeds, add --overwrite."
)


class Sweep:
    """Picks up what the folder already holds of this grid."""

    def __init__(self, grid: Grid, folder: Path, overwrite: bool = False) -> None:
        plots = [f"{name}.png" for name in (METRICS if overwrite else grid.metrics)]
        for name in (RESULTS, JOURNAL, *plots):
            check_replaceable(folder / name)
        self.journal = Journal(folder, grid, overwrite)
        self.grid, self.folder = self.journal.grid, folder
        self._keeps_usual_speeds = self.grid.scenario != grid.scenario and bool(
            slowed_to_mps(grid.tune, self.grid.metrics, grid.scenario)
        )
        if overwrite:
            self._remove_plots()

    def run(
        self,
        workers: AbstractContextManager[Workers],
        progress: Progress = lambda done: nullcontext(lambda: None),
        tell: Callable[[str], None] = lambda text: None,
    ) -> None:
        """Measures what is missing. However it ends, the table has every point that was done."""
        journal = self.journal
        try:
            if journal.missing or journal.is_of_another_build:
                if self._keeps_usual_speeds:
                    tell(USUAL_SPEEDS)
                with workers as ready:
                    if journal.is_of_another_build:
                        tell(self._check_stored_points(ready))
                    with progress(len(journal.points)) as advance:
                        for point in ready.measure(self.grid, journal.missing):
                            journal.add(point)
                            advance()
        finally:
            journal.sync()
            write_results(self.folder / RESULTS, self.grid, self.journal.points)

    def draw(self) -> list[Path]:
        """A picture for each metric, once it has run."""
        from carsim.lab.sweep.plot import plot

        known = metrics(self.grid.scenario)
        paths = [self.folder / f"{name}.png" for name in self.grid.metrics]
        for path in paths:
            with replacing(path) as draft:
                draft.write_bytes(plot(self.grid, self.journal.points, known[path.stem]))
        return paths

    def _check_stored_points(self, workers: Workers) -> str:
        """Results of different physics must not be mixed. Returns what to tell the user."""
        began = "Another version of carsim began this sweep."
        if still_holds(self.grid, self.journal.points, workers):
            self.journal.adopt()
            return f"{began} A sample of its points measures the same now, so they are kept."
        folder = self.journal.set_aside()
        self._remove_plots()
        return (
            f"{began} Its results differ from this version's, so all points are measured again. "
            f"The old results are in {folder}."
        )

    def _remove_plots(self) -> None:
        """The last sweep's plots would pass for this one's."""
        for name in (*METRICS, *timed_lap.NAMES):
            (self.folder / f"{name}.png").unlink(missing_ok=True)
