"""The strip of plots along the bottom of the window."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from imgui_bundle import imgui, implot

from carsim.app.tuning.charts import CHASSIS, MOTION, SPEED, PlotSpec, Series, speed_in
from carsim.app.tuning.plot_style import dot_style, line_style
from carsim.app.tuning.what_if_view import FAN_COLORS, color_of
from carsim.app.window.theme import BAD, FIXED_WINDOW, MARGIN, MUTED, TEXT, Color, faded
from carsim.compiler import Records
from carsim.play.speed_units import KMH
from carsim.play.tuning.comparison import ComparedRun
from carsim.units import TICK_HZ, TICK_S

LIVE_S = 5.0
PAGES: dict[str, tuple[tuple[PlotSpec, ...], ...]] = {
    "motion": (MOTION,),
    "wheels and assists": (CHASSIS,),
    "all": (MOTION, CHASSIS),
    "off": (),
}

_ROW_HEIGHT, _PAD, _FONT_SIZE = 118.0, 8.0, 13.0
_PART_COLORS = FAN_COLORS[1:]


class _Line(NamedTuple):
    values: Series
    color: Color
    weight: float = 1.6


class TuningPlots:
    def __init__(self, floor: float) -> None:
        """`floor` is how much of the window's bottom is taken already."""
        self._floor = floor
        self.page, self.speed_unit = next(iter(PAGES)), KMH
        self.extra: tuple[PlotSpec, ...] = ()
        """What this car adds to the motion's plots."""
        self.pointed: int | None = None
        """In a comparison, the tick that the mouse is over."""
        self._context = implot.create_context()
        style, part = implot.get_style(), implot.Col_
        style.plot_padding, style.label_padding = imgui.ImVec2(3, 4), imgui.ImVec2(4, 2)
        style.plot_min_size, style.plot_border_size = imgui.ImVec2(40, 40), 0.0
        for each, opacity in (
            (part.frame_bg, 0.0), (part.plot_bg, 0.07), (part.axis_grid, 0.16), (part.axis_text, 1),
        ):  # fmt: skip
            style.set_color_(each, imgui.ImVec4(*faded(MUTED, opacity)))

    @property
    def height(self) -> float:
        """How much of the window's bottom is covered, up to its top."""
        rows = len(PAGES[self.page])
        return self._floor + (rows * _ROW_HEIGHT + _PAD + MARGIN if rows else 0.0)

    def make_current(self) -> None:
        """Lends its context and style to plots elsewhere in the panel."""
        implot.set_current_context(self._context)

    def next_page(self) -> None:
        pages = list(PAGES)
        self.page = pages[(pages.index(self.page) + 1) % len(pages)]

    def draw_live(self, left: float, cars: Records) -> None:
        self._draw(left, [(cars, TEXT)], len(cars) - 1, (-LIVE_S, 0.0))
        self.pointed = None

    def draw_compared(self, left: float, entries: Sequence[ComparedRun], now: int) -> None:
        """`now` is the tick of the pause. A flight and its bounces go on beyond it."""
        runs = [(entry.trace.whole, color_of(entry)) for entry in entries]
        last = max(len(cars) for cars, _ in runs) - 1
        pointed_s = self._draw(left, runs, now, (-max(now, 1) * TICK_S, (last - now) * TICK_S))
        self.pointed = (
            None if pointed_s is None else min(max(now + round(pointed_s * TICK_HZ), 0), last)
        )

    def release(self) -> None:
        implot.destroy_context(self._context)

    def _draw(
        self,
        left: float,
        runs: Sequence[tuple[Records, Color]],
        now: int,
        span_s: tuple[float, float],
    ) -> float | None:
        """Returns the time that the mouse is over."""
        rows, size, pointed_s = PAGES[self.page], imgui.get_io().display_size, None
        if not rows:
            return None
        self.make_current()
        imgui.set_next_window_pos((left + MARGIN, size.y - self.height))
        imgui.set_next_window_size((size.x - left - 2 * MARGIN, self.height - self._floor - MARGIN))
        imgui.push_style_var(imgui.StyleVar_.window_padding, (_PAD + 2, _PAD))
        imgui.begin("Live plots", flags=FIXED_WINDOW)
        imgui.push_font(imgui.get_font(), _FONT_SIZE)
        room = imgui.get_content_region_avail().x + _PAD
        for usual in rows:
            row = (*usual, *self.extra) if usual is MOTION else usual
            width = room / len(row) - _PAD
            for place, listed in enumerate(row):
                chart = speed_in(self.speed_unit) if listed is SPEED else listed
                if place:
                    imgui.same_line()
                imgui.begin_group()
                _heading(chart, runs, now if self.pointed is None else self.pointed)
                if implot.begin_plot(f"##{chart.title}", (width, _ROW_HEIGHT - 23), BARE_PLOT):
                    self._plot(chart, runs, now, span_s)
                    if implot.is_plot_hovered():
                        pointed_s = implot.get_plot_mouse_pos().x
                    implot.end_plot()
                imgui.end_group()
        imgui.pop_font()
        imgui.end()
        imgui.pop_style_var()
        return pointed_s

    def _plot(
        self,
        chart: PlotSpec,
        runs: Sequence[tuple[Records, Color]],
        now: int,
        span_s: tuple[float, float],
    ) -> None:
        lines = _lines(chart, runs)
        low = min(chart.least[0], *(float(line.values.min()) for line in lines))
        high = max(chart.least[1], *(float(line.values.max()) for line in lines))
        room = 0.06 * (high - low)
        implot.setup_axes("", "", FIXED_AXIS, FIXED_AXIS)
        implot.setup_axes_limits(*span_s, low - room, high + room, implot.Cond_.always)
        every_s = max(round((span_s[1] - span_s[0]) / 3), 1)
        marks_s = range(math.ceil(span_s[0] / every_s) * every_s, int(span_s[1]) + 1, every_s)
        implot.setup_axis_ticks(
            implot.ImAxis_.x1, list(marks_s), [f"{s} s" for s in marks_s], False
        )
        times = (np.arange(max(len(cars) for cars, _ in runs)) - now) * TICK_S
        for values, color, weight in lines:
            spec = line_style(color, weight)
            implot.plot_line("##line", times[: len(values)], values, spec)
        for cars, color in runs:
            if chart.marks and (marked := chart.marks(cars)).any():
                spec = dot_style(BAD if len(runs) == 1 else color, 3)
                at = np.flatnonzero(marked)
                implot.plot_scatter("##marks", times[at], chart.summary(cars)[at], spec)
        if self.pointed is not None:
            spec = line_style(MUTED)
            implot.plot_inf_lines("##pointed", times[self.pointed : self.pointed + 1], spec)


BARE_PLOT = implot.Flags_.canvas_only
FIXED_AXIS = implot.AxisFlags_.lock | implot.AxisFlags_.no_highlight | implot.AxisFlags_.no_label


def _lines(chart: PlotSpec, runs: Sequence[tuple[Records, Color]]) -> list[_Line]:
    if len(runs) > 1:
        return [_Line(chart.summary(cars), color) for cars, color in runs]
    cars, color = runs[0]
    lead = [] if chart.lead is None else [_Line(chart.lead(cars), color, 2.4)]
    parts = zip(chart.parts.values(), _PART_COLORS, strict=False)
    return lead + [_Line(part(cars), color, 1.2) for part, color in parts]


def _heading(chart: PlotSpec, runs: Sequence[tuple[Records, Color]], tick: int) -> None:
    """The title, and then the parts' names, or the values at a tick."""
    imgui.text_colored(TEXT, chart.title)
    words = [(chart.unit, MUTED)]
    if chart.parts and len(runs) == 1:
        words += zip(chart.parts, _PART_COLORS, strict=False)
    elif len(runs) <= 2:
        for cars, color in runs:
            words.append((f"{chart.summary(cars)[min(tick, len(cars) - 1)]:z.1f}", color))
    for word, color in words:
        imgui.same_line(spacing=5)
        imgui.text_colored(color, word)
