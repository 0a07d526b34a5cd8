"""Runs every measurement for one tune or two."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from carsim.car.tune import Tune
from carsim.car.warnings import ON_STOPS, rests_on_stops
from carsim.lab.catalogue import MEASUREMENTS
from carsim.lab.manoeuvre import Reading, RunLog
from carsim.lab.measurement import Measurement, Metric
from carsim.lab.scenario import USUAL, Scenario
from carsim.parameters import Value
from carsim.units import GRAVITY


@dataclass(frozen=True)
class CarResults:
    """One car's results."""

    label: str
    tune: Tune
    readings: dict[str, Reading]
    runs: Sequence[RunLog | None]
    """In the order of the catalogue's measurements."""
    speeds_mps: dict[str, float] = field(default_factory=dict)
    """The speed that each metric was measured at, for those that have one."""

    def run_of(self, measurement: Measurement) -> RunLog | None:
        return self.runs[MEASUREMENTS.index(measurement)]

    @property
    def warnings(self) -> list[str]:
        return [ON_STOPS] if rests_on_stops(self.tune, GRAVITY) else []

    @property
    def numbers(self) -> dict[str, float | None]:
        return {name: None if isinstance(r, str) else r for name, r in self.readings.items()}

    @property
    def reasons(self) -> dict[str, str]:
        return {name: r for name, r in self.readings.items() if isinstance(r, str)}


@dataclass(frozen=True)
class Report:
    columns: tuple[CarResults, ...]
    """The car, and perhaps the one that it is compared with."""
    seed: int
    scenario: Scenario = USUAL

    @property
    def compares(self) -> bool:
        return len(self.columns) > 1

    @property
    def warnings(self) -> list[str]:
        return [f"{car.label}: {warning}" for car in self.columns for warning in car.warnings]

    def difference(self, metric: Metric) -> float | None:
        """The last car's number less the first's, if both have one."""
        first, last = (self.columns[index].readings[metric.name] for index in (0, -1))
        return None if isinstance(first, str) or isinstance(last, str) else last - first

    def difference_text(self, metric: Metric) -> str:
        """Of the numbers as printed, so that a row adds up. Empty where there is none."""
        if self.difference(metric) is None:
            return ""
        first, last = (float(metric.text(self.columns[i].readings[metric.name])) for i in (0, -1))
        return "" if first == last else metric.text(last - first, "+")

    def reasons(self, metric: Metric) -> list[str]:
        """Why a car has no number."""
        return [
            f"{column.label}: {reason}" if self.compares else reason
            for column in self.columns
            if (reason := column.reasons.get(metric.name))
        ]

    def differing_values(self) -> dict[str, list[Value]]:
        """Each car's value of the parameters in which they differ."""
        tunes = [column.tune for column in self.columns]
        values = {key: [tune.values[key] for tune in tunes] for key in tunes[0].values}
        return {key: each for key, each in values.items() if each[0] != each[-1]}


def make_report(
    cars: Sequence[tuple[str, Tune]],
    seed: int = 0,
    advance: Callable[[], None] = lambda: None,
    scenario: Scenario = USUAL,
) -> Report:
    """`cars` are labelled tunes. `advance` is called after each measurement of each."""
    columns = []
    for label, tune in cars:
        readings, runs = dict[str, Reading](), []
        for measurement in MEASUREMENTS:
            outcome = measurement.attempt(tune, seed, scenario)
            readings |= outcome.readings
            runs.append(outcome.run)
            advance()
        columns.append(CarResults(label, tune, readings, runs))
    return Report(tuple(columns), seed, scenario)
