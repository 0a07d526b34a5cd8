"""One metric's line: its pin, its name, its value to drag, and its change."""

from typing import NamedTuple

from imgui_bundle import imgui

from carsim.app.window.theme import ACCENT, BAD, COOL, MUTED, TEXT, Color, faded
from carsim.lab.fit.goal import MAX_TARGET
from carsim.lab.live.rows import MetricRow, size_of
from carsim.lab.manoeuvre import Reading
from carsim.lab.measurement import Metric

STALE_OPACITY = 0.38
DRAG_SHARE = 0.004
"""Of the value, for each pixel."""

_PIN, _VALUE, _CHANGE, _GAP = 20.0, 92.0, 62.0, 4.0
_UNITS_SHOWN = {"share": "", "deg": "°", "deg/s": "°/s", "per km": " /km"}


class RowLook(NamedTuple):
    pinned: bool
    watched: bool
    marked: bool
    """The slider under the mouse is known to move it."""
    wanted: float | None
    """The value that it is being dragged or fitted to."""


class RowInput(NamedTuple):
    pointed: bool = False
    pin: bool = False
    watch: bool = False
    dragged: float | None = None
    """The value in the box, while that is held."""
    released: bool = False


def label_of(row: MetricRow) -> str:
    """A label that names a speed gets the one that this car was measured at."""
    return row.metric.label_at(row.speed_mps) if "km/h" in row.metric.label else row.metric.label


def with_unit(metric: Metric, reading: Reading) -> str:
    return metric.text(reading) + ("" if isinstance(reading, str) else _unit(metric))


def draw_row(row: MetricRow, look: RowLook) -> RowInput:
    width, height = imgui.get_content_region_avail().x, imgui.get_frame_height()
    if look.wanted is None and not imgui.is_rect_visible((width, height)):
        imgui.dummy((width, height))
        return RowInput()
    name, opacity = row.metric.name, STALE_OPACITY if row.is_stale else 1.0
    imgui.begin_group()
    pin = _pin(name, height, look.pinned)
    imgui.same_line(spacing=0)
    label_width = width - _PIN - _VALUE - _CHANGE - 2 * _GAP
    watch = _label(row, (label_width, height), look)
    imgui.same_line(spacing=_GAP)
    dragged, released = _value(row, look.wanted, opacity)
    imgui.same_line(spacing=_GAP)
    _change(row, height, opacity)
    imgui.end_group()
    pointed = imgui.is_item_hovered() or dragged is not None
    return RowInput(pointed, pin, watch, dragged, released)


def _unit(metric: Metric) -> str:
    return _UNITS_SHOWN.get(metric.unit, f" {metric.unit}")


def _pin(name: str, height: float, pinned: bool) -> bool:
    clicked = imgui.invisible_button(f"##pin {name}", (_PIN, height))
    (left, top), canvas = imgui.get_item_rect_min(), imgui.get_window_draw_list()
    color = COOL if pinned else TEXT if imgui.is_item_hovered() else faded(MUTED, 0.45)
    packed, x, y = imgui.get_color_u32(color), left + 9.0, top + height / 2 - 3.0
    if pinned:
        canvas.add_circle_filled((x, y), 4.5, packed)
    else:
        canvas.add_circle((x, y), 4.0, packed)
    canvas.add_rect_filled((x - 0.7, y + 4.0), (x + 0.7, y + 11.0), packed)
    return clicked


def _label(row: MetricRow, size: tuple[float, float], look: RowLook) -> bool:
    clicked = imgui.invisible_button(f"##watch {row.metric.name}", size)
    low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
    canvas = imgui.get_window_draw_list()
    if look.watched or imgui.is_item_hovered():
        fill = faded(ACCENT, 0.3) if look.watched else faded(MUTED, 0.22)
        canvas.add_rect_filled(low, high, imgui.get_color_u32(fill), 4.0)
    has_no_number = isinstance(row.reading, str) and not row.movement
    color = COOL if look.marked else faded(MUTED, 0.7) if has_no_number else TEXT
    at = (low.x + 4.0, low.y + imgui.get_style().frame_padding.y)
    canvas.add_text(at, imgui.get_color_u32(color), label_of(row))
    return clicked


def _value(row: MetricRow, wanted: float | None, opacity: float) -> tuple[float | None, bool]:
    """The value in the box while it is held, and whether it has just been let go."""
    metric, reading = row.metric, row.reading
    if not isinstance(reading, float):
        _centred("…" if reading is None else "–", _VALUE, faded(MUTED, opacity))
        return None, False
    imgui.set_next_item_width(_VALUE)
    imgui.push_style_color(imgui.Col_.text, faded(TEXT, opacity) if wanted is None else COOL)
    _, value = imgui.drag_float(
        f"##value {metric.name}", reading if wanted is None else wanted,
        DRAG_SHARE * size_of(metric, reading), -MAX_TARGET, MAX_TARGET,
        f"%.{metric.decimals}f{_unit(metric).replace('%', '%%')}",
        imgui.SliderFlags_.always_clamp.value,
    )  # fmt: skip
    imgui.pop_style_color()
    if (imgui.is_item_hovered() or imgui.is_item_active()) and not imgui.get_io().want_text_input:
        _arrows()
    released = imgui.is_item_deactivated()
    is_held = imgui.is_item_active() or released
    return round(value, metric.decimals) if is_held else None, released


def _arrows() -> None:
    """At both ends of the box that was just drawn, to show that it can be dragged."""
    (left, top), (right, bottom) = imgui.get_item_rect_min(), imgui.get_item_rect_max()
    y, color = (top + bottom) / 2, imgui.get_color_u32(COOL)
    for tip, way in ((left + 2.0, 1.0), (right - 2.0, -1.0)):
        corners = (tip, y), (tip + 4.0 * way, y - 4.0 * way), (tip + 4.0 * way, y + 4.0 * way)
        imgui.get_window_draw_list().add_triangle_filled(*corners, color)


def _change(row: MetricRow, height: float, opacity: float) -> None:
    """As a number, over a bar as long as the change is large."""
    if not (movement := row.movement):
        imgui.dummy((_CHANGE, height))
        return
    change, color = row.change, faded(BAD if isinstance(row.reading, str) else ACCENT, opacity)
    lost_or_new = "lost" if isinstance(row.reading, str) else "new"
    _centred(lost_or_new if change is None else row.metric.text(change, "+"), _CHANGE, color)
    (left, _), (_, bottom) = imgui.get_item_rect_min(), imgui.get_item_rect_max()
    middle, reach = left + _CHANGE / 2, max(movement**0.5 * _CHANGE / 2, 1.5)
    start, end = (middle - reach, middle) if (change or 0.0) < 0.0 else (middle, middle + reach)
    box = imgui.get_window_draw_list().add_rect_filled
    box((left, bottom - 2), (left + _CHANGE, bottom), imgui.get_color_u32(faded(MUTED, 0.14)))
    box((start, bottom - 2), (end, bottom), imgui.get_color_u32(color))


def _centred(text: str, width: float, color: Color) -> None:
    imgui.dummy((width, imgui.get_frame_height()))
    left, top = imgui.get_item_rect_min()
    at = (
        left + (width - imgui.calc_text_size(text).x) / 2,
        top + imgui.get_style().frame_padding.y,
    )
    imgui.get_window_draw_list().add_text(at, imgui.get_color_u32(color), text)
