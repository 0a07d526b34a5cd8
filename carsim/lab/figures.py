"""Draws runs. It uses no pyplot, and so no window and no global figure."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from carsim.chart_fonts import any_script
from carsim.lab.measurement import ChartLine, RunChart

COLORS = ("#2b7de9", "#ef7d1a")
"""Of the first car and the second. They differ for colour-blind readers too."""
INK = "#737b88"
"""Readable on a light page and on a dark one."""
WIDTH_IN = 9.6
LEAST_SPAN = 0.5
"""A flat line stays flat: rounding noise is not blown up to fill a chart."""

_STYLE: Any = {
    "font.size": 9.5,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.formatter.useoffset": False,
    "axes.grid": True,
    "axes.xmargin": 0.01,
    "grid.alpha": 0.2,
    "grid.linewidth": 0.7,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "carsim",
    "text.parse_math": False,
    **{f"axes.spines.{side}": False for side in ("left", "right", "top", "bottom")},
    **{f"{axis}tick.major.size": 0 for axis in "xy"},
    **dict.fromkeys(
        ("text.color", "axes.labelcolor", "xtick.color", "ytick.color", "grid.color"), INK
    ),
}


@contextmanager
def styled() -> Iterator[None]:
    """Make and render a figure within this."""
    with matplotlib.rc_context(_STYLE), any_script():
        yield


def chart_row(
    panels: Sequence[tuple[RunChart, Sequence[ChartLine | None]]],
    shared_scale: bool = False,
    legend: Sequence[str] = (),
) -> Figure:
    """Charts side by side, each with a line for each car that has one."""
    figure = Figure(figsize=(WIDTH_IN, 2.7 if legend else 2.3))
    # Fixed margins: an automatic layout would triple the time that a report takes to draw.
    margins = {
        "left": 0.55 / WIDTH_IN,
        "right": 0.985,
        "top": 0.87,
        "bottom": 0.3 if legend else 0.2,
    }
    spacing = {**margins, "wspace": 0.65 * len(panels) / WIDTH_IN}
    row = figure.subplots(1, len(panels), squeeze=False, gridspec_kw=spacing)[0]
    for axes, (chart, lines) in zip(row, panels, strict=True):
        _draw(axes, chart, lines)
    if legend:
        figure.legend(row[0].lines, legend, loc="lower center", ncols=len(legend), reverse=True)
    if shared_scale:
        limits = np.array([axes.get_ylim() for axes in row])
        for axes in row:
            axes.set_ylim(limits.min(), limits.max())
    return figure


def rendered(figure: Figure, kind: Literal["svg", "png"]) -> bytes:
    """The same bytes for the same figure. An SVG is transparent."""
    metadata: Mapping[str, None] = dict.fromkeys(
        ("Date", "Creator", "Format", "Type") if kind == "svg" else ("Software",)
    )
    file = io.BytesIO()
    figure.savefig(file, format=kind, dpi=110, transparent=kind == "svg", metadata=metadata)
    return file.getvalue()


def _draw(axes: Axes, chart: RunChart, lines: Sequence[ChartLine | None]) -> None:
    # The first line is the wider one, so that it shows behind a second that equals it.
    widths = (2.0,) if len(lines) == 1 else (2.8, 1.5)
    for line, color, width in zip(lines, COLORS, widths, strict=False):
        if line is not None:
            axes.plot(*line, color=color, linewidth=width)
    low, high = axes.get_ylim()
    if chart.is_map:
        axes.set_aspect("equal", "datalim")
    elif high - low < LEAST_SPAN:
        axes.set_ylim((low + high - LEAST_SPAN) / 2, (low + high + LEAST_SPAN) / 2)
    axes.set_title(chart.title, y=1.02)
    axes.set_xlabel(chart.x_label)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
