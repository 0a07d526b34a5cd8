"""The viewer's plots. They slide under a cursor that stays in the middle."""

import numpy as np
from imgui_bundle import imgui

from carsim.app.hud.canvas import RIGHT, Canvas, Point
from carsim.app.replay.widgets import card_window
from carsim.app.window.theme import ACCENT, COOL, MARGIN, MUTED, TEXT, Color, faded
from carsim.play.replay.source import ReplaySource
from carsim.play.replay.traces import CHANNELS, Channel, Traces, Values
from carsim.play.replay.transport import Transport
from carsim.play.speed_units import KMH, SpeedUnit
from carsim.units import TICK_HZ

WIDTH = 360.0
REACH_TICKS = 3 * TICK_HZ
"""To each side of the cursor."""

_PAD, _HEAD, _GUTTER, _SMALL = 12.0, 24.0, 30.0, 12.0
_TICKS_A_POINT = 3


class ReplayPlots:
    def __init__(self) -> None:
        self.open = True
        self.names = list(CHANNELS)[:4]
        self._traces: Traces | None = None

    def toggle(self) -> None:
        self.open = not self.open

    def draw(
        self, source: ReplaySource, transport: Transport, bottom: float, unit: SpeedUnit
    ) -> None:
        """At the top right. Dragging one moves time by as much as its curve moves."""
        if self._traces is None or self._traces.source is not source:
            self._traces = Traces(source)
        values = self._traces.around(transport.tick, REACH_TICKS)
        left, width = imgui.get_io().display_size.x - MARGIN - WIDTH, WIDTH - 2 * _PAD
        height = (bottom - MARGIN - _PAD) / len(self.names)
        with card_window("Plots", (left, MARGIN), (WIDTH, bottom - MARGIN)) as canvas:
            for row, name in enumerate(self.names):
                x, y = left + _PAD, MARGIN + 8 + row * height
                self._chooser(row, (x, y))
                both = values[:, list(CHANNELS).index(name)]
                channel = CHANNELS[name]
                if channel.unit == KMH.name:
                    channel = channel._replace(unit=unit.name)
                    both = both * (unit.per_mps / KMH.per_mps)
                _figures(canvas, (x + width, y + 3), channel, both[:, REACH_TICKS])
                corner, size = (x + _GUTTER, y + _HEAD), (width - _GUTTER, height - _HEAD - 6)
                _plot(canvas, corner, size, name, both, transport.tick)
                imgui.set_cursor_screen_pos(corner)
                imgui.invisible_button(f"##plot {row}", size)
                if imgui.is_item_active():
                    transport.grabbed = True
                    dragged = imgui.get_io().mouse_delta.x / size[0] * 2 * REACH_TICKS
                    transport.seek(round(transport.tick - dragged))

    def _chooser(self, row: int, at: Point) -> None:
        names = list(CHANNELS)
        imgui.set_cursor_screen_pos(at)
        imgui.set_next_item_width(130)
        _, index = imgui.combo(f"##channel {row}", names.index(self.names[row]), names, len(names))
        self.names[row] = names[index]


def _figures(canvas: Canvas, right: Point, channel: Channel, now: Values) -> None:
    x, y = right
    x -= canvas.text((x, y), channel.unit, MUTED, align=RIGHT) + 5
    for value, color in zip(now.tolist(), (ACCENT, COOL), strict=True):
        if np.isfinite(value):
            figure = f"{value:z.{channel.digits}f}"
            x -= max(canvas.text((x, y), figure, color, bold=True, align=RIGHT) + 12, 52)


def _plot(canvas: Canvas, corner: Point, size: Point, name: str, both: Values, tick: int) -> None:
    (left, top), (width, height), channel = corner, size, CHANNELS[name]
    canvas.box(corner, size, faded(MUTED, 0.08), 4.0)
    xs = np.linspace(left, left + width, both.shape[1])
    for x in xs[(REACH_TICKS - tick) % TICK_HZ :: TICK_HZ].tolist():
        canvas.box((x, top), (1, height), faded(MUTED, 0.12))
    known = both[np.isfinite(both)]
    if not len(known):
        return
    middle, span = (known.max() + known.min()) / 2, max(np.ptp(known), channel.least_span)
    scale = (height - 8) / span
    ys = top + height / 2 - (both - middle) * scale
    if abs(middle) < span / 2:
        canvas.box((left, top + height / 2 + middle * scale), (width, 1), faded(MUTED, 0.3))
    for value, y in ((middle + span / 2, top + 1), (middle - span / 2, top + height - _SMALL - 1)):
        canvas.text((left - 4, y), f"{value:z.{channel.digits}f}", MUTED, _SMALL, align=RIGHT)
    canvas.box((left + width / 2 - 0.5, top), (1, height), faded(TEXT, 0.7))
    # The same ticks are drawn in every frame, or the curve would shimmer as it slides.
    drawn = slice((REACH_TICKS - tick) % _TICKS_A_POINT, None, _TICKS_A_POINT)
    for line, color in ((ys[1], COOL), (ys[0], ACCENT)):
        _curve(canvas, xs[drawn], line[drawn], color)
        if np.isfinite(line[REACH_TICKS]):
            canvas.disc((left + width / 2, float(line[REACH_TICKS])), 3.0, color)


def _curve(canvas: Canvas, xs: Values, ys: Values, color: Color) -> None:
    """With a break wherever it is unknown."""
    ends = np.flatnonzero(np.diff(np.isfinite(ys), prepend=False, append=False))
    for first, end in ends.reshape(-1, 2):
        for point in zip(xs[first:end].tolist(), ys[first:end].tolist(), strict=True):
            canvas.shapes.path_line_to(point)
        canvas.shapes.path_stroke(imgui.color_convert_float4_to_u32(color), thickness=1.6)
