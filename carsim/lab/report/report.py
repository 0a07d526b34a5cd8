"""Runs every measurement for one tune or two."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from carsim.car.tune import Tune
from carsim.car.warnings import ON_STOPS, rests_on_stops
from carsim.lab.catalogue import measurements, slowed_to_mps
from carsim.lab.manoeuvre import Reading
from carsim.lab.measurement import ChartLine, Measurement, Metric, MetricGroup, speed_text
from carsim.lab.report.measuring import Measured, measure_all
from carsim.lab.scenario import USUAL, Scenario
from carsim.parameters import Value
from carsim.units import GRAVITY


@dataclass(frozen=True)
class CarResults:
    """One car's results."""

    label: str
    tune: Tune
    readings: dict[str, Reading]
    speeds_mps: dict[str, float]
    """The speed that each metric was measured at, for those that have one."""
    lines: Mapping[Measurement, Sequence[ChartLine]] = field(compare=False, repr=False)
    """For each measurement's charts. It has none if the car lacks the move."""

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

    @property
    def notes(self) -> list[str]:
        """How it was measured, where that is not as usual."""
        scenario, notes = self.scenario, []
        if scenario.speed_mps is not None:
            notes.append(f"Manoeuvres are driven at {speed_text([scenario.speed_mps])}.")
        limits = [slowed_to_mps(car.tune, car.readings, scenario) for car in self.columns]
        for car, limit_mps in zip(self.columns, limits, strict=True):
            if limit_mps is not None:
                notes.append(
                    f"To suit the top speed of {car.label}, its manoeuvres are driven at up to "
                    f"{speed_text([limit_mps])}."
                )
        if limits[0] != limits[-1]:
            notes.append("To compare both cars at the same speed, give --speed.")
        if scenario.surface is not None:
            notes.append(
                f"The ground is {scenario.surface.name}, in place of asphalt. "
                "The road trip and a lap keep their own surfaces."
            )
        return notes

    def label(self, metric: Metric) -> str:
        """With the speed that each car was driven at."""
        return metric.label_at(*(car.speeds_mps.get(metric.name) for car in self.columns))

    def method(self, group: MetricGroup) -> str:
        speeds = ([car.speeds_mps.get(m.name, 0.0) for m in group.metrics] for car in self.columns)
        return group.method_at(*map(max, speeds))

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
    found: list[dict[Measurement, Measured]] = [{} for _ in cars]
    for index, measurement, measured in measure_all([tune for _, tune in cars], seed, scenario):
        found[index][measurement] = measured
        advance()
    columns = []
    for (label, tune), of_car in zip(cars, found, strict=True):
        ordered = [of_car[measurement] for measurement in measurements(scenario)]
        readings = {name: r for each in ordered for name, r in each.readings.items()}
        speeds = {
            name: mps for each in ordered if (mps := each.speed_mps) for name in each.readings
        }
        lines = {measurement: each.lines for measurement, each in of_car.items()}
        columns.append(CarResults(label, tune, readings, speeds, lines))
    return Report(tuple(columns), seed, scenario)
