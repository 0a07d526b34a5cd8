"""The report as one HTML page."""

from collections.abc import Callable

from carsim.car.parameters import PARAMETERS
from carsim.car.tune import load_preset
from carsim.lab import figures, pages
from carsim.lab.catalogue import metrics, sections
from carsim.lab.measurement import MetricGroup
from carsim.lab.ranges import in_label
from carsim.lab.report.report import Report
from carsim.lab.report.text import arrows
from carsim.parameters import Value

MAX_HEADLINES = 6
HEADLINES = (
    "lap_time_s",
    "zero_to_100_s",
    "top_speed_mps",
    "braking_100_m",
    "skidpad_mps2",
    "drift_recovery_s",
    "ramp_pitch_rate_dps",
)


def page(report: Report, advance: Callable[[], None] = lambda: None) -> str:
    """`advance` is called after each group is drawn."""
    pictures, shown, known = {}, sections(report.scenario), metrics(report.scenario)
    for group in (group for groups in shown.values() for group in groups):
        pictures[group.title] = _picture(report, group)
        advance()
    headings, values = _tunes(report)
    return pages.filled(
        "report.html",
        {"anchor": _anchor, "arrows": arrows, "setting": in_label},
        report=report,
        sections=shown,
        headlines=[known[name] for name in HEADLINES if name in known][:MAX_HEADLINES],
        pictures=pictures,
        parameters=PARAMETERS,
        tune_headings=headings,
        tune_values=values,
    )


def _picture(report: Report, group: MetricGroup) -> str | None:
    """None where no car has the move."""
    panels = [
        (chart, [lines[index] if lines else None for lines in of_cars])
        for measurement in group.measurements
        if any(of_cars := [column.lines[measurement] for column in report.columns])
        for index, chart in enumerate(measurement.charts)
    ]
    if not panels:
        return None
    with figures.styled():
        return pages.embedded(figures.chart_row(panels, group.shared_scale))


def _tunes(report: Report) -> tuple[list[str], dict[str, list[Value]]]:
    """What sets the car apart: from the other car, or else from its preset."""
    if report.compares:
        return [column.label for column in report.columns], report.differing_values()
    (column,) = report.columns
    preset = load_preset(column.tune.preset)
    pairs = {key: [value, preset.values[key]] for key, value in column.tune.values.items()}
    return [column.label, preset.name], {key: p for key, p in pairs.items() if p[0] != p[1]}


def _anchor(title: str) -> str:
    return title.lower().replace(" ", "-")
