"""The report as plain text, and the list of metrics as Markdown."""

import textwrap
from collections.abc import Iterator

from carsim.lab.catalogue import GROUPS, METRICS, SECTIONS
from carsim.lab.measurement import Metric
from carsim.lab.report.report import Report

WIDTH = 100


def table(report: Report, explained: bool = True) -> str:
    name_width = max(map(len, METRICS)) + 2
    headings = [column.label for column in report.columns] + ["change"] * report.compares
    widths = [max(len(heading), 8) + 2 for heading in headings]

    def row(name: str, cells: list[str], unit: str = "") -> str:
        numbers = "".join(cell.rjust(width) for cell, width in zip(cells, widths, strict=True))
        return f"{name:<{name_width}}{numbers}  {unit}".rstrip()

    lines = []
    for warning in report.warnings:
        lines += ["", *textwrap.wrap(f"Warning for {warning}", WIDTH)]
    for section, groups in SECTIONS.items():
        lines += ["", row(section, headings)]
        for metric in (metric for group in groups for metric in group.metrics):
            cells = [metric.text(column.readings[metric.name]) for column in report.columns]
            cells += [report.difference_text(metric)] * report.compares
            unit = f"{metric.unit:<7}{metric.label}"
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
    yield "What [`report`, `sweep` and `fit`](lab.md) measure. `tools/guide.py` writes this page."
    yield "More of a parameter marked ↑ raises the metric, and more of one marked ↓ lowers it."
    yield "That holds around the presets' values; [a sweep](lab.md#carsim-sweep) shows the rest."
    for group in GROUPS:
        yield f"\n## {group.title}\n\n{group.method}\n"
        yield "| Metric | Unit | Meaning | Moved by |\n|---|---|---|---|"
        for metric in group.metrics:
            keys = ", ".join(f"`{key}` {arrow}".strip() for key, arrow in arrows(metric))
            yield f"| `{metric.name}` | {metric.unit} | {metric.label}. {metric.meaning} | {keys} |"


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
