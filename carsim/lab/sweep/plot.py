"""Draws one metric of a sweep: a curve over one key, a heat map over two."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from carsim.car.parameters import PARAMETERS
from carsim.lab import figures
from carsim.lab.catalogue import needed
from carsim.lab.measurement import Measurement, Metric
from carsim.lab.ranges import in_label
from carsim.lab.scenario import FASTEST_USUAL_MPS
from carsim.lab.sweep.grid import Axis, Grid
from carsim.lab.sweep.points import Point
from carsim.parameters import Value

MAX_LABELLED_CELLS = 12
"""Along a side. Beyond that, their numbers would not fit."""
MAX_MARKERS = 60
NO_NUMBER = "#d9dce2"

Values = NDArray[np.float64]


def plot(grid: Grid, points: Mapping[int, Point], metric: Metric) -> bytes:
    """As a PNG. With more than two keys, a cell is the mean over the others."""
    readings = [points[index].readings[metric.name] for index in range(grid.size)]
    values = np.array([np.nan if isinstance(r, str) else r for r in readings])
    varied = [axis for axis in grid.axes if len(axis.values) > 1] or grid.axes[:1]
    cells = values.reshape(*(len(axis.values) for axis in varied[:2]), -1)
    means = cells.mean(axis=-1)
    notes = [f"Mean over {', '.join(axis.key for axis in varied[2:])}."] if varied[2:] else []
    if np.isnan(means).any():
        notes.append("Grey: no number; results.csv says why.")
    (measurement,) = needed([metric.name], grid.scenario)
    speeds = _speeds_mps(grid, points, measurement)
    if len(speeds) > 1:
        notes.append("Slow cars were driven more slowly; results.csv says which.")
    label = metric.label_at(*speeds) if len(speeds) == 1 else metric.label
    with figures.styled():
        figure = Figure(figsize=(8, 5.2), layout="constrained")
        axes = figure.subplots()
        if len(varied) == 1:
            _curve(axes, varied[0], means, metric)
        else:
            _heat_map(axes, varied[:2], means, metric)
        axes.set_title(f"{label}, {metric.unit} ({metric.name})", pad=12, size=12)
        if notes:
            figure.supxlabel(" ".join(notes), size=9, wrap=True)
        return figures.rendered(figure, "png")


def _speeds_mps(
    grid: Grid, points: Mapping[int, Point], measurement: Measurement
) -> set[float | None]:
    """Every speed that the measurement was driven at."""
    limits = {point.slowed_to_mps or FASTEST_USUAL_MPS for point in points.values()}
    scenarios = (replace(grid.scenario, limit_mps=limit_mps) for limit_mps in limits)
    return {measurement.speed_for(grid.tune, scenario) for scenario in scenarios}


def _curve(axes: Axes, axis: Axis, values: Values, metric: Metric) -> None:
    if PARAMETERS[axis.key].is_number:
        order = np.argsort(axis.values)
        places, values = np.array(axis.values, float)[order], values[order]
        marker = "o" if len(places) <= MAX_MARKERS else ""
        axes.plot(places, values, color=figures.COLORS[0], linewidth=2, marker=marker)
        axes.margins(x=0.03)
    else:
        places = np.arange(len(values), dtype=float)
        labels = [_tick(value) for value in axis.values]
        bars = axes.bar(places, np.nan_to_num(values), 0.5, color=figures.COLORS[0], zorder=2)
        axes.bar_label(bars, ["" if np.isnan(v) else metric.text(v) for v in values], padding=3)
        axes.set_xticks(places, labels)
        axes.margins(x=0.2)
    gaps = places[np.isnan(values)]
    axes.vlines(gaps, 0, 1, NO_NUMBER, linewidth=6, transform=axes.get_xaxis_transform())
    axes.update_datalim([(place, 0) for place in gaps], updatey=False)
    axes.autoscale_view()
    low, high = axes.get_ylim()
    axes.set_ylim(*_visible_span(low, high, metric))
    axes.set_xlabel(_label(axis))


def _heat_map(axes: Axes, sides: Sequence[Axis], values: Values, metric: Metric) -> None:
    colors = matplotlib.colormaps["viridis"].with_extremes(bad=NO_NUMBER)
    known = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    low, high = _visible_span(known.min(), known.max(), metric)
    image = axes.imshow(
        values.T, colors, vmin=low, vmax=high, origin="lower", aspect="auto", interpolation="none"
    )
    axes.grid(False)
    axes.figure.colorbar(image, label=metric.unit).outline.set_visible(False)
    for drawn, side in zip((axes.xaxis, axes.yaxis), sides, strict=True):
        ticks = MaxNLocator(MAX_LABELLED_CELLS, integer=True).tick_values(0, len(side.values) - 1)
        shown = {int(at): side.values[int(at)] for at in ticks if 0 <= at < len(side.values)}
        drawn.set_ticks(list(shown), [_tick(value) for value in shown.values()])
        drawn.set_label_text(_label(side))
    if max(values.shape) <= MAX_LABELLED_CELLS:
        for x, y in np.argwhere(np.isfinite(values)):
            ink = "white" if values[x, y] < (low + high) / 2 else "black"
            axes.text(x, y, metric.text(values[x, y]), ha="center", va="center", color=ink)


def _visible_span(low: float, high: float, metric: Metric) -> tuple[float, float]:
    """Widened, so that differences too small to print don't look like a trend."""
    short = max(2 * 10.0**-metric.decimals - (high - low), 0.0)
    return low - short / 2, high + short / 2


def _tick(value: Value) -> str:
    return f"{value:.4g}" if isinstance(value, float) else textwrap.fill(in_label(value), 18)


def _label(axis: Axis) -> str:
    return f"{axis.key}, {PARAMETERS[axis.key].unit}".removesuffix(", ")
