"""The report as plain text, and the list of metrics as Markdown."""

import textwrap
from collections.abc import Iterator

from carsim.lab.catalogue import GROUPS, sections
from carsim.lab.measurement import Metric
from carsim.lab.report.report import Report

WIDTH = 100

_INTRODUCTION = """\
These are the numbers that [`report`, `sweep` and `fit`](lab.md) measure. `tools/guide.py` writes
this page.

"Moved by" lists the parameters that change a metric most. For example, `brakes.strength_mps2` ↓
means that stronger brakes lower the stopping distance, and ↑ means that more of a parameter raises
the metric. That holds near the presets' values. [A sweep](lab.md#carsim-sweep) shows the rest.

The speeds on this page are the usual ones. A slow car is driven more slowly, even for a metric with
a speed in its name, and you can choose the speed: see [Speed](lab.md#speed)."""
_LAP = """
## Lap

With `--gym`, the autopilot also drives your own track: see [Your own track](lab.md#your-own-track).

| Metric | Unit | Meaning |
|---|---|---|
| `lap_time_s` | s | Lap time. On a circuit it has a flying start. |
| `sector1_s`, `sector2_s` and so on | s | The time in each of the track's sectors |"""


def table(report: Report, explained: bool = True) -> str:
    name_width = max(map(len, report.columns[0].readings)) + 2
    headings = [column.label for column in report.columns] + ["change"] * report.compares
    widths = [max(len(heading), 8) + 2 for heading in headings]

    def row(name: str, cells: list[str], unit: str = "") -> str:
        numbers = "".join(cell.rjust(width) for cell, width in zip(cells, widths, strict=True))
        return f"{name:<{name_width}}{numbers}  {unit}".rstrip()

    lines = []
    for warning in report.warnings:
        lines += ["", *textwrap.wrap(f"Warning for {warning}", WIDTH)]
    if report.notes:
        lines += ["", *textwrap.wrap(" ".join(report.notes), WIDTH)]
    for section, groups in sections(report.scenario).items():
        lines += ["", row(section, headings)]
        for metric in (metric for group in groups for metric in group.metrics):
            cells = [metric.text(column.readings[metric.name]) for column in report.columns]
            cells += [report.difference_text(metric)] * report.compares
            unit = f"{metric.unit:<7}{report.label(metric)}"
            lines.append(row(f"  {metric.name}", cells, unit))
            notes = (
                report.reasons(metric) + [f"{metric.meaning} {_moving_keys(metric)}"] * explained
            )
            for note in notes:
                lines += [" " * 6 + line for line in textwrap.wrap(note, WIDTH - 6)]
    return "\n".join(lines[1:])


def markdown() -> str:
    """The reference page."""
    return "\n".join(_reference()) + "\n"


def _reference() -> Iterator[str]:
    yield "# Metrics\n"
    yield _INTRODUCTION
    for group in GROUPS:
        yield f"\n## {group.title}\n\n{group.method_at()}\n"
        yield "| Metric | Unit | Meaning | Moved by |\n|---|---|---|---|"
        for metric in group.metrics:
            keys = ", ".join(f"`{key}` {arrow}".strip() for key, arrow in arrows(metric))
            yield f"| `{metric.name}` | {metric.unit} | {metric.label}. {metric.meaning} | {keys} |"
    yield _LAP


def arrows(metric: Metric) -> list[tuple[str, str]]:
    """Each parameter that moves it, and which way more of that parameter does."""
    ways = {"↑": metric.rises_with, "↓": metric.falls_with, "": metric.depends_on}
    return [(key, arrow) for arrow, keys in ways.items() for key in keys]


def _moving_keys(metric: Metric) -> str:
    ways = {
        "Rises with": metric.rises_with,
        "Falls with": metric.falls_with,
        "Depends on": metric.depends_on,
    }
    return " ".join(f"{way} {', '.join(keys)}." for way, keys in ways.items() if keys)
