"""Fits one metric to a wanted value in the background, and applies the result as one edit."""

from collections.abc import Sequence
from concurrent.futures import Future
from typing import TYPE_CHECKING, NamedTuple

from carsim.lab.live.meter import Handling, handling_of
from carsim.lab.live.tasks import fit_metric, load_fit, plain
from carsim.lab.manoeuvre import Reading
from carsim.lab.measurement import Metric
from carsim.lab.pool import Pool
from carsim.parameters import Value
from carsim.play.tuning.editor import TuneEditor

if TYPE_CHECKING:
    from carsim.lab.fit.reach import Reached


class FitRequest(NamedTuple):
    metric: Metric
    wanted: float


class FitOutcome(NamedTuple):
    request: FitRequest
    met: bool
    message: str
    changes: dict[str, tuple[Value, Value]]
    """Each parameter's value before and after."""
    reading: Reading | None = None
    """The metric with those changes."""


class Fitting:
    """It has a process of its own, which is ended to stop a search."""

    def __init__(self, editor: TuneEditor, *, background: bool = True) -> None:
        self.request: FitRequest | None = None
        """The one that is being searched for."""
        self.outcome: FitOutcome | None = None
        """Of the last one, until the tune changes again."""
        self.pool: Pool | None = None
        self._editor, self._background = editor, background
        self._future: Future[Reached] | None = None
        self._handling = Handling()
        self._checked = editor.car.tune

    def prepare(self) -> Pool:
        """Starts its process, so that a search can begin at once."""
        if self.pool is None:
            self.pool = Pool(1, background=self._background)
            self.pool.submit(load_fit, plain(self._editor.car.tune))
        return self.pool

    def start(self, metric: Metric, wanted: float, held: Sequence[str]) -> None:
        """The `held` metrics stay where they are."""
        self.stop()
        tune = self._editor.car.tune
        self.request, self.outcome = FitRequest(metric, wanted), None
        self._handling, self._checked = handling_of(tune), tune
        self._future = self.prepare().submit(fit_metric, plain(tune), metric.name, wanted, held)

    def stop(self) -> None:
        if self.request is not None:
            self.close()

    def follow(self) -> FitOutcome | None:
        """Call it in each frame. It returns an outcome in the frame in which that comes."""
        request, tune = self.request, self._editor.car.tune
        if tune is not self._checked and (request or self.outcome):
            self._checked = tune
            if handling_of(tune) != self._handling:
                self.stop()
                self.outcome = None
                return request and self._ended(request, "Stopped, since the tune was changed.")
        if request is None or self._future is None or not self._future.done():
            return None
        if (error := self._future.exception()) is not None:
            return self._ended(request, f"The search failed. {error}")
        return self._apply(request, self._future.result())

    def close(self) -> None:
        if self.pool is not None:
            self.pool.shutdown(wait=False)
        self.pool = self.request = self._future = None

    def _apply(self, request: FitRequest, reached: "Reached") -> FitOutcome:
        editor, before = self._editor, self._editor.car.tune.values
        editor.settle()
        if reached.changes and not editor.tune(reached.changes):
            return self._ended(request, "The tune that was found was refused.")
        editor.settle()
        changes = {key: (before[key], value) for key, value in reached.changes.items()}
        self.outcome = self._ended(request, reached.message)._replace(
            met=reached.met, changes=changes, reading=reached.readings[request.metric.name]
        )
        return self.outcome

    def _ended(self, request: FitRequest, message: str) -> FitOutcome:
        tune = self._editor.car.tune
        self._handling, self._checked = handling_of(tune), tune
        self.request = self._future = None
        self.outcome = FitOutcome(request, False, message, {})
        return self.outcome
