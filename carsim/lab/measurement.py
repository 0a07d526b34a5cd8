"""A measurement is a manoeuvre with all that the report, sweeps and fits need to say about it."""

from collections.abc import Callable
from dataclasses import dataclass

from carsim.car.tune import Tune
from carsim.lab.manoeuvre import Manoeuvre, Reading, RunLog, Series, perform, top_speed_of
from carsim.lab.scenario import USUAL, Scenario
from carsim.units import KMH_PER_MPS

ROLLED_DEG = 80.0


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    unit: str
    meaning: str
    rises_with: tuple[str, ...] = ()
    """Parameters that raise it, around the presets' values."""
    falls_with: tuple[str, ...] = ()
    depends_on: tuple[str, ...] = ()
    """Choices, switches, and numbers that can move it either way."""
    decimals: int = 2

    @property
    def moved_by(self) -> tuple[str, ...]:
        return self.rises_with + self.falls_with + self.depends_on

    def text(self, reading: Reading, sign: str = "") -> str:
        """The number without its unit, or a dash."""
        return "–" if isinstance(reading, str) else f"{reading:{sign}z.{self.decimals}f}"


@dataclass(frozen=True)
class RunChart:
    title: str
    y: Callable[[RunLog], Series]
    x_label: str = "time, s"
    x: Callable[[RunLog], Series] = lambda run: run.time_s
    until_s: float = float("inf")
    is_map: bool = False
    """Both axes are metres, and are drawn to one scale."""


def never(_: RunLog) -> None:
    """For a manoeuvre in which the car may be any way up."""


def rollover(run: RunLog) -> str | None:
    rolled_s = run.first_s(run.tilt_deg > ROLLED_DEG)
    return f"It rolls over after {rolled_s:.1f} s." if rolled_s >= 0.0 else None


def too_slow_or_rollover(run: RunLog) -> str | None:
    """For a manoeuvre that is driven at the speed that it starts with."""
    speed_mps = run["speed_mps"][0]
    if run.tune.number("drivetrain.top_gear_mps") < speed_mps - 1e-6:
        return f"Its top gear does not reach {speed_mps * KMH_PER_MPS:.0f} km/h."
    if top_speed_of(run.tune) < speed_mps - 1e-6:
        return f"Its acceleration curve ends below {speed_mps * KMH_PER_MPS:.0f} km/h."
    return rollover(run)


@dataclass(frozen=True)
class Outcome:
    run: RunLog | None
    """None for a car that lacks the move."""
    readings: dict[str, Reading]
    speed_mps: float | None = None
    """None for a manoeuvre that has no set speed."""


@dataclass(frozen=True, eq=False)
class Measurement:
    manoeuvre: Manoeuvre
    metrics: tuple[Metric, ...]
    charts: tuple[RunChart, ...]
    why_invalid: Callable[[RunLog], str | None] = rollover
    """Why none of a run's numbers count, or None."""
    why_not_run: Callable[[Tune], str | None] = lambda _: None
    """Which move the car lacks, or None."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(metric.name for metric in self.metrics)

    @property
    def cost(self) -> float:
        """Roughly how long it takes, to compare with other measurements."""
        return self.manoeuvre.seconds

    def attempt(self, tune: Tune, seed: int = 0, scenario: Scenario = USUAL) -> Outcome:
        if reason := self.why_not_run(tune):
            return Outcome(None, {metric.name: reason for metric in self.metrics})
        run = perform(self.manoeuvre, tune, seed=seed)
        if reason := self.why_invalid(run):
            return Outcome(run, {metric.name: reason for metric in self.metrics})
        found = run.manoeuvre.measure(run)
        return Outcome(run, {metric.name: _plain(found[metric.name]) for metric in self.metrics})


@dataclass(frozen=True)
class MetricGroup:
    """Measurements that are told together, such as the skidpad on each surface."""

    title: str
    method: str
    measurements: tuple[Measurement, ...]
    shared_scale: bool = False
    """Whether its charts all show one quantity."""

    @property
    def metrics(self) -> tuple[Metric, ...]:
        return tuple(metric for measurement in self.measurements for metric in measurement.metrics)


def _plain(reading: Reading) -> Reading:
    """As Python's own float, and with no negative zero."""
    return reading if isinstance(reading, str) else float(reading) + 0.0
