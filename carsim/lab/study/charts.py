"""A study's figures. Make and render them within `figures.styled`."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from carsim.lab import figures
from carsim.lab.study.estimates import Estimate
from carsim.lab.study.findings import Findings
from carsim.lab.study.record import RATINGS, Factor
from carsim.parameters import in_short

MAX_ROWS = 16
MAX_LABEL = 48
MAX_LABELLED_LEVELS = 12


def intervals(findings: Findings) -> Figure:
    """The leading tunes, each as a dot on its interval."""
    tunes = findings.ranked[:MAX_ROWS]
    measures = _measures(findings, [t.score for t in tunes], [t.naturalness for t in tunes])
    figure = Figure(figsize=(figures.WIDTH_IN, 0.9 + 0.3 * len(tunes)), layout="constrained")
    row = figure.subplots(1, len(measures), sharey=True, squeeze=False)[0]
    for axes, (title, estimates), color in zip(row, measures, figures.COLORS, strict=False):
        for place, each in enumerate(estimates):
            if each is not None:
                axes.hlines(place, each.low, each.high, color, linewidth=5, alpha=0.35)
                axes.plot(each.value, place, "o", color=color)
        axes.set_title(title)
        axes.margins(x=0.05)
    if len(row) > 1:
        row[1].set_xlim(RATINGS[0] - 0.3, RATINGS[-1] + 0.3)
    names = [t.name if len(t.name) <= MAX_LABEL else f"…{t.name[-MAX_LABEL:]}" for t in tunes]
    row[0].set_yticks(range(len(tunes)), names)
    row[0].set_ylim(len(tunes) - 0.5, -0.5)
    return figure


def has_map(findings: Findings) -> bool:
    sides = _sides(findings)
    levels = [level for side in sides for level in side.levels]
    return len(sides) == 2 and not any(isinstance(level, bool | str | tuple) for level in levels)


def contours(findings: Findings) -> Figure:
    """A contour map over two numeric parameters, with each tune's measured value marked."""
    tunes, (across, up) = findings.tunes, _sides(findings)
    measures = _measures(findings, [t.score for t in tunes], [t.naturalness for t in tunes])
    figure = Figure(figsize=(figures.WIDTH_IN, 6.2 - 1.1 * len(measures)), layout="constrained")
    row = figure.subplots(1, len(measures), squeeze=False)[0]
    for axes, (title, estimates) in zip(row, measures, strict=True):
        _draw_map(axes, across, up, [np.nan if each is None else each.value for each in estimates])
        axes.set_title(title, pad=10)
    return figure


def _draw_map(axes: Axes, across: Factor, up: Factor, readings: list[float]) -> None:
    x, y = np.array(across.levels, float), np.array(up.levels, float)
    values = np.reshape(readings, (len(x), len(y)))[np.argsort(x)][:, np.argsort(y)].T
    low, high = np.nanmin(values), np.nanmax(values)
    levels = MaxNLocator(10).tick_values(low, max(high, low + 1.0))
    filled = axes.contourf(np.sort(x), np.sort(y), values, levels, cmap="viridis")
    axes.figure.colorbar(filled, pad=0.04).outline.set_visible(False)
    axes.grid(False)
    axes.tick_params(pad=14)
    for drawn, side, places in ((axes.xaxis, across, x), (axes.yaxis, up, y)):
        drawn.set_label_text(f"{side.name}, {side.unit}".removesuffix(", "))
        if len(places) <= MAX_LABELLED_LEVELS:
            drawn.set_ticks(places, [in_short(round(place, 3)) for place in places.tolist()])
    if max(values.shape) <= MAX_LABELLED_LEVELS:
        chip = {"boxstyle": "round,pad=0.2", "facecolor": "white", "linewidth": 0, "alpha": 0.85}
        for row, column in np.argwhere(np.isfinite(values)):
            place, text = (np.sort(x)[column], np.sort(y)[row]), f"{values[row, column]:.1f}"
            axes.text(*place, text, ha="center", va="center", size=8, color="black", bbox=chip)


def _sides(findings: Findings) -> list[Factor]:
    return [factor for factor in findings.design.factors if len(factor.levels) > 1]


def _measures(
    findings: Findings, scores: Sequence[Estimate], ratings: Sequence[Estimate | None]
) -> list[tuple[str, Sequence[Estimate | None]]]:
    by = f', by the model "{findings.driver}"' if findings.by_model else ""
    design = findings.design
    title = "Lap time, s" if design.by_lap_time else f"Checkpoints in {design.seconds:g} s"
    scored = (title + by, scores)
    rated = (f"Naturalness, {RATINGS[0]} to {RATINGS[-1]}", ratings)
    return [scored, rated] if any(ratings) else [scored]
