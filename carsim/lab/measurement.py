"""A measurement is a manoeuvre with all that the report, sweeps and fits need to say about it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from carsim.car.tune import Tune
from carsim.lab.manoeuvre import Manoeuvre, Reading, RunLog, Series, perform
from carsim.lab.scenario import USUAL, Scenario
from carsim.lab.top_speed import engine_limit_mps
from carsim.units import KMH_PER_MPS

ROLLED_DEG = 80.0

ChartLine = tuple[Series, Series]
"""Its x and y values."""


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
    label_with_speed: str = ""
    """Its label, with `{speed}` in it. By default the speed is added at the end."""

    @property
    def moved_by(self) -> tuple[str, ...]:
        return self.rises_with + self.falls_with + self.depends_on

    def label_at(self, *speeds_mps: float | None) -> str:
        """Its label, with the speed that it was measured at. Two cars may have two speeds."""
        if not (speed := speed_text(speeds_mps)):
            return self.label
        return (self.label_with_speed or f"{self.label} ({{speed}})").replace("{speed}", speed)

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

    def line(self, run: RunLog) -> ChartLine:
        shown = run.time_s <= self.until_s
        return self.x(run)[shown], self.y(run)[shown]


def speed_text(speeds_mps: Iterable[float | None]) -> str:
    """As in "81 km/h" or "81 / 108 km/h". It is empty if there is no speed."""
    kmh = [speed_mps * KMH_PER_MPS for speed_mps in speeds_mps if speed_mps is not None]
    texts = dict.fromkeys(f"{each:.0f}" if each >= 10.0 else f"{each:.2g}" for each in kmh)
    return f"{' / '.join(texts)} km/h" if texts else ""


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
    if engine_limit_mps(run.tune) < speed_mps - 1e-6:
        return f"Its acceleration curve ends below {speed_mps * KMH_PER_MPS:.0f} km/h."
    return rollover(run)


@dataclass(frozen=True)
class Outcome:
    run: RunLog | None
    """None for a car that lacks the move."""
    readings: dict[str, Reading]
    speed_mps: float | None = None
    """None for a manoeuvre that has no set speed."""


@dataclass(frozen=True)
class AtSpeed:
    """A manoeuvre that follows `--speed`, and that is slower for a slow car."""

    make: Callable[[float], Manoeuvre]
    usual_mps: float
    share: float = 1.0
    """It is driven at this share of the speed that is chosen for `usual_mps`."""
    least_mps: Callable[[Tune], float] = lambda _: 0.0
    """The speed that this car needs to get through it at all."""


@dataclass(frozen=True, eq=False)
class Measurement:
    manoeuvre: Manoeuvre | AtSpeed
    metrics: tuple[Metric, ...]
    charts: tuple[RunChart, ...]
    why_invalid: Callable[[RunLog], str | None] = rollover
    """Why none of a run's numbers count, or None."""
    why_not_run: Callable[[Tune], str | None] = lambda _: None
    """Which move the car lacks, or None."""
    cost: float = 5.0
    """About how many seconds of plain driving take as long to compute. It orders the work."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(metric.name for metric in self.metrics)

    @property
    def usual_mps(self) -> float | None:
        """Its speed for a fast car. None for a manoeuvre that has no set speed."""
        paced = self.manoeuvre
        return paced.share * paced.usual_mps if isinstance(paced, AtSpeed) else None

    def speed_for(self, tune: Tune, scenario: Scenario = USUAL) -> float | None:
        if not isinstance(paced := self.manoeuvre, AtSpeed):
            return None
        return max(paced.share * scenario.speed_for(tune, paced.usual_mps), paced.least_mps(tune))

    def attempt(
        self,
        tune: Tune,
        seed: int = 0,
        scenario: Scenario = USUAL,
        poll: Callable[[], object] = lambda: None,
    ) -> Outcome:
        """`poll` is called every 60 ticks. It may raise, to abandon the run."""
        if reason := self.why_not_run(tune):
            return Outcome(None, dict.fromkeys(self.names, reason))
        manoeuvre, speed_mps = self.manoeuvre, self.speed_for(tune, scenario)
        if isinstance(manoeuvre, AtSpeed):
            manoeuvre = manoeuvre.make(speed_mps or manoeuvre.usual_mps)
        run = perform(replace(manoeuvre, surface=scenario.surface), tune, seed=seed, poll=poll)
        if reason := self.why_invalid(run):
            return Outcome(run, dict.fromkeys(self.names, reason), speed_mps)
        found = run.manoeuvre.measure(run)
        return Outcome(run, {name: _plain(found[name]) for name in self.names}, speed_mps)


@dataclass(frozen=True)
class MetricGroup:
    """Measurements that are told together, such as the skidpad on each surface."""

    title: str
    method: str
    """How it is driven. `{speed}` stands for the speed of its fastest measurement."""
    measurements: tuple[Measurement, ...]
    shared_scale: bool = False
    """Whether its charts all show one quantity."""

    @property
    def metrics(self) -> tuple[Metric, ...]:
        return tuple(metric for measurement in self.measurements for metric in measurement.metrics)

    def method_at(self, *speeds_mps: float | None) -> str:
        """By default, at its usual speed."""
        usual_mps = max(each.usual_mps or 0.0 for each in self.measurements)
        speed = speed_text(speeds_mps or [usual_mps])
        return self.method.replace("{speed}", speed) if usual_mps else self.method


def _plain(reading: Reading) -> Reading:
    """As Python's own float, and with no negative zero."""
    return reading if isinstance(reading, str) else float(reading) + 0.0
