"""What the background processes do. Arguments and results are plain data."""

import math
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from carsim.car.tune import Tune
from carsim.compiler import Records
from carsim.lab.catalogue import measurements, needed
from carsim.lab.live.stop_signal import StopSignal
from carsim.lab.manoeuvre import Reading, RunLog, Series
from carsim.lab.measurement import RunChart
from carsim.world.gym import Gym

if TYPE_CHECKING:
    from carsim.lab.fit.reach import Reached

MAX_CLIP_ROWS = 1500
MAX_FIT_S = 120.0


class MeasurementResult(NamedTuple):
    readings: dict[str, Reading]
    speed_mps: float | None = None
    """Of the manoeuvre, if it has a set one."""


class ClipChart(NamedTuple):
    title: str
    x_label: str
    x: Series
    y: Series
    """A value for each of the clip's rows, as `x` has. They may end before the clip does."""
    is_map: bool


class ManoeuvreClip(NamedTuple):
    """One tune's manoeuvre, to play back."""

    track: Records
    row_s: float
    gym: Gym
    charts: tuple[ClipChart, ...]

    @property
    def seconds(self) -> float:
        return (len(self.track) - 1) * self.row_s


def plain(tune: Tune) -> Tune:
    """Without its files and its model, which another process doesn't need."""
    return Tune(tune.name, dict(tune.values))


def measure_one(tune: Tune, metric: str, stop: StopSignal | None = None) -> MeasurementResult:
    """Runs the measurement that gives this metric, and returns all that it gives."""
    outcome = needed([metric])[0].attempt(tune, poll=stop.check if stop else lambda: None)
    return MeasurementResult(outcome.readings, outcome.speed_mps)


def record_clip(tune: Tune, metric: str) -> ManoeuvreClip | str:
    """The manoeuvre behind this metric, or why this car has none."""
    measurement = needed([metric])[0]
    outcome = measurement.attempt(tune)
    if (run := outcome.run) is None:
        return str(outcome.readings[metric])
    stride = math.ceil(len(run.track) / MAX_CLIP_ROWS)
    charts = tuple(_chart(chart, run, stride) for chart in measurement.charts)
    return ManoeuvreClip(run.track[::stride].copy(), run.row_s * stride, run.gym, charts)


def fit_metric(tune: Tune, metric: str, wanted: float, held: Sequence[str]) -> "Reached":
    from carsim.lab.fit.reach import reach

    end_s = time.monotonic() + MAX_FIT_S
    return reach(tune, metric, wanted, held, cancelled=lambda: time.monotonic() > end_s)


def load_fit(tune: Tune) -> None:
    """Loads what `fit_metric` needs, while the user is still choosing a value."""
    import scipy.optimize  # noqa: F401

    min(measurements(), key=lambda each: each.cost).attempt(tune)


def _chart(chart: RunChart, run: RunLog, stride: int) -> ClipChart:
    x, y = (np.array(values[::stride], float) for values in chart.line(run))
    return ClipChart(chart.title, chart.x_label, x, y, chart.is_map)
