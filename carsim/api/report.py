"""`carsim.report`: how a car handles."""

from collections.abc import Iterator, Sequence
from typing import Any

from carsim.api.arguments import (
    OnProgress,
    Overrides,
    PathName,
    counting,
    name_of,
    path_of,
    scenario_of,
    seed_of,
    tune_of,
)
from carsim.api.tables import TableRow, Tabular
from carsim.car.tune import DEFAULT_PRESET, Tune
from carsim.files.writing import check_output, write_text
from carsim.lab import catalogue
from carsim.lab.report.report import Report, make_report
from carsim.lab.report.text import table


class HandlingReport(Tabular):
    """Its rows are the metrics, with their values, units and labels."""

    def __init__(self, report: Report) -> None:
        self._report, car = report, report.columns[0]
        self.car: str = car.label
        self.tune: Tune = car.tune
        self.metrics: dict[str, float | None] = car.numbers
        """None where the car could not complete the manoeuvre."""
        self.reasons: dict[str, str] = car.reasons
        """Why, for each of those."""
        self.speeds_mps: dict[str, float] = car.speeds_mps
        """For each metric that is measured at a set speed."""
        self.warnings: list[str] = car.warnings
        self.notes: list[str] = report.notes
        """How it was measured, where that is not as usual."""
        self.vs: HandlingReport | None = None
        """The report of the car that it was compared with."""
        self.differences: dict[str, float | None] = {}
        """That car's numbers, less this one's."""
        self._metrics = catalogue.metrics(report.scenario)
        if report.compares:
            self.vs = HandlingReport(Report(report.columns[1:], report.seed, report.scenario))
            self.differences = {name: report.difference(m) for name, m in self._metrics.items()}

    def as_dict(self) -> dict[str, Any]:
        surface, gym = self._report.scenario.surface, self._report.scenario.gym
        document = {
            "car": self.car,
            "metrics": self.metrics,
            "reasons": self.reasons,
            "warnings": self.warnings,
            "speeds_mps": self.speeds_mps,
            "surface": surface.name if surface else "asphalt",
            "gym": gym.name if gym else None,
        }
        if self.vs is None:
            return document
        return document | {
            "vs_car": self.vs.car,
            "vs": self.vs.metrics,
            "vs_reasons": self.vs.reasons,
            "vs_warnings": self.vs.warnings,
            "vs_speeds_mps": self.vs.speeds_mps,
            "differences": self.differences,
        }

    def text(self, *, brief: bool = False) -> str:
        """As the command prints it. `brief` leaves out the explanations."""
        return table(self._report, explained=not brief)

    def save(self, path: PathName, *, progress: OnProgress | None = None) -> None:
        """Writes the HTML page with the plots."""
        from carsim.lab.report.page import page

        file, report = path_of("-o", path), self._report
        check_output("-o", file, [each for car in report.columns for each in car.tune.files])
        groups = sum(map(len, catalogue.sections(report.scenario).values()))
        write_text(file, page(report, counting(progress, groups)))

    def __iter__(self) -> Iterator[TableRow]:
        for name, metric in self._metrics.items():
            row: TableRow = {"metric": name, "value": self.metrics[name]}
            if self.vs is not None:
                row |= {"vs": self.vs.metrics[name], "difference": self.differences[name]}
            row |= {"unit": metric.unit, "label": self._report.label(metric)}
            row["speed_mps"] = self.speeds_mps.get(name)
            yield row | {"note": " ".join(self._report.reasons(metric))}

    def __repr__(self) -> str:
        return self.text(brief=True)

    def _captions(self) -> Sequence[str]:
        title = " vs ".join(car.label for car in self._report.columns)
        return [
            title,
            *self.notes,
            *(f"Warning for {warning}" for warning in self._report.warnings),
        ]


def report(
    car: PathName | Tune = DEFAULT_PRESET,
    overrides: Overrides = None,
    *,
    vs: PathName | Tune | None = None,
    seed: int = 0,
    speed: float | str | None = None,
    surface: str | None = None,
    gym: PathName | None = None,
    output: PathName | None = None,
    progress: OnProgress | None = None,
) -> HandlingReport:
    """Measures how a car handles, as `carsim report` does.

    >>> report("kart", overrides={"inertia.pitch": 2}).metrics["ramp_pitch_rate_dps"]

    `vs` is a second car, which `overrides` leave alone. `speed` is in m/s, or is text such as
    "72km/h". `gym` adds the autopilot's lap times there. `output` is an HTML page to write.
    """
    tunes = [tune_of(car, overrides)]
    if vs is not None:
        tunes.append(tune_of(vs if isinstance(vs, Tune) else name_of("--vs", vs)))
    seed, scenario = seed_of(seed), scenario_of(speed, surface, gym)
    page_steps = 0
    if output is not None:
        read = [file for each in (*tunes, scenario.gym) if each for file in each.files]
        check_output("-o", path_of("-o", output), read)
        page_steps = sum(map(len, catalogue.sections(scenario).values()))
    cars = list(zip(_labels(tunes, bool(overrides)), tunes, strict=True))
    advance = counting(progress, len(catalogue.measurements(scenario)) * len(cars) + page_steps)
    result = HandlingReport(make_report(cars, seed, advance, scenario))
    if output is not None:
        result.save(output, progress=lambda done, _: done and advance())
    return result


def _labels(tunes: list[Tune], changed: bool) -> list[str]:
    # A file's name need not be valid Unicode.
    labels = [tune.name.encode(errors="replace").decode() for tune in tunes]
    labels[0] += " (changed)" if changed else ""
    if len(set(labels)) < len(labels):
        labels[1] += " (2)"
    return labels
