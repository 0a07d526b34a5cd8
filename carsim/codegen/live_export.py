"""An export that follows the tuning panel: each change of the tune is written to its tune.json."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from carsim.car.tune import Tune
from carsim.codegen.export import write_tune
from carsim.codegen.export_process import ExportOrder, export_in_process
from carsim.play.notices import Notices

TOPIC = "export"


class _Task(NamedTuple):
    order: ExportOrder
    is_whole: bool
    """True for a full export, and False to write only the tune."""
    notes: Future[list[str]]


class LiveExport:
    """Exports in the background. Only `close` blocks.

    One task runs at a time. When it ends, the next one writes the newest tune.
    """

    def __init__(self, notices: Notices) -> None:
        self.exported: ExportOrder | None = None
        """The last export that succeeded, with the tune that its folder has now."""
        self.following = False
        self.notes: list[str] = []
        """What that export left out, and which user files it kept."""
        self._notices = notices
        self._worker = ThreadPoolExecutor(1, "export")
        self._task: _Task | None = None

    @property
    def is_exporting(self) -> bool:
        return self._task is not None and self._task.is_whole

    def start(self, order: ExportOrder) -> None:
        if not self.is_exporting:
            self._notices.problems.pop(TOPIC, None)
            self._task = _Task(order, True, self._worker.submit(export_in_process, order))

    def follow(self, tune: Tune | None) -> None:
        """Call it every frame with the exported car's tune, or None while another car is in use."""
        if self._task and self._task.notes.done():
            self._finish(self._task)
        if self._task or not (self.following and self.exported and tune):
            return
        if tune is not self.exported.tune and tune.values != self.exported.tune.values:
            order = self.exported._replace(tune=tune)
            self._task = _Task(order, False, self._worker.submit(write_tune, order.folder, tune))

    def close(self) -> None:
        """Waits for a running export to finish."""
        self._worker.shutdown()

    def _finish(self, task: _Task) -> None:
        self._task = None
        was_following, self.following = self.following, False
        outcome = "Not exported." if task.is_whole else "The export no longer follows the sliders."
        with self._notices.reporting(TOPIC, outcome):
            notes = task.notes.result()
            self.exported = task.order
            if task.is_whole:
                self.following, self.notes = True, notes
                self._notices.resolved(TOPIC, f"Exported to {task.order.folder}")
            elif notes:
                self._notices.problems[TOPIC] = "\n".join([outcome, *notes])
            else:
                self.following = was_following
