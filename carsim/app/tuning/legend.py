"""The card that says what each path of a what-if is, and how it came out."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from imgui_bundle import imgui

from carsim.app.tuning.what_if_view import WhatIfView, color_of
from carsim.app.window.sliders import Cursor, bar
from carsim.app.window.theme import ACCENT, FIXED_WINDOW, MARGIN, MUTED, font
from carsim.parameters import number_of
from carsim.play.speed_units import SpeedUnit
from carsim.play.tuning.comparison import SECONDS, ComparedRun, Comparison
from carsim.play.what_if import Trace

WIDTH = 780.0
HEIGHT = 118.0
"""With two entries. The camera leaves this much free."""
ROW_HEIGHT = 20.0
SECONDS_ITEM = "what-if seconds"
FOLLOW_ITEM = "Follow line"

_COLUMN_WIDTH, _FAN_WIDTH = 70.0, 170.0

Column = Callable[[Trace, Trace], str]
"""Given a trace and the original."""


class Clicks(NamedTuple):
    fan: bool
    entry: ComparedRun | None


def _apart(trace: Trace, original: Trace) -> str:
    gap = trace.cars["position"][-1] - original.cars["position"][-1]
    return "" if trace is original else f"{np.linalg.norm(gap):.1f} m"


def _of_jump(field: str, shown: str) -> Column:
    return lambda trace, _: shown.format(getattr(trace.jump, field)) if trace.jump else "none"


def _rebound(trace: Trace, _: Trace) -> str:
    return f"{trace.settling.rebound:.0%}" if trace.settling else "none"


def _settling_time(trace: Trace, _: Trace) -> str:
    if trace.settling is None:
        return "none"
    return "doesn't" if trace.settling.time_s is None else f"{trace.settling.time_s:.2f} s"


_IN_A_JUMP: Mapping[str, Column] = {
    "airtime": _of_jump("air_s", "{:.2f} s"),
    "nose drop": _of_jump("nose_drop_dps", "{:z.0f}°/s"),
    "landing tilt": _of_jump("tilt_deg", "{:.1f}°"),
    "rebound": _rebound,
    "settles in": _settling_time,
}
_ON_THE_GROUND: Mapping[str, Column] = {
    "peak slip": lambda trace, _: f"{np.abs(trace.cars['slip_deg']).max():.1f}°",
    "peak yaw": lambda trace, _: f"{np.abs(trace.cars['yaw_rate_dps']).max():.0f}°/s",
    "off the line": lambda trace, original: (
        "" if trace is original else f"{trace.off_line_m:.1f} m"
    ),
}


def _columns(original: Trace, unit: SpeedUnit) -> Mapping[str, Column]:
    return {
        **(_IN_A_JUMP if original.jump else _ON_THE_GROUND),
        "end speed": lambda trace, _: f"{trace.end_speed_mps * unit.per_mps:.1f} {unit.name}",
        "ends off by": _apart,
    }


def draw_legend(
    comparison: Comparison, what_if_view: WhatIfView, cursor: Cursor, fan_key: str, unit: SpeedUnit
) -> Clicks:
    """`fan_key` is the label of the key or button that fans out."""
    imgui.set_next_window_pos((imgui.get_io().display_size.x - MARGIN - WIDTH, MARGIN))
    imgui.set_next_window_size((WIDTH, 0))
    imgui.begin("What if", flags=FIXED_WINDOW)
    fan = _heading(comparison, what_if_view, cursor, fan_key)
    entries, chosen = comparison.entries, None
    if comparison.problem:
        imgui.text_wrapped(comparison.problem)
    elif entries and len(entries[0].trace.cars) == 1:
        imgui.text_colored(ACCENT, "Drive a little first, then pause.")
    elif entries:
        chosen = _table(entries, unit, choosing=comparison.fan_key is not None)
        if len(entries) == 1 and not comparison.fan_key:
            tip = "Pitch, under Inertia" if entries[0].trace.jump else "Gripping, under Grip"
            imgui.text_colored(ACCENT, f"Drag a slider to drive this again with it. Try {tip}.")
    imgui.end()
    return Clicks(fan, chosen)


def _heading(
    comparison: Comparison, what_if_view: WhatIfView, cursor: Cursor, fan_key: str
) -> bool:
    imgui.align_text_to_frame_padding()
    imgui.push_font(font(bold=True), 0.0)
    imgui.text_colored(ACCENT, "WHAT IF")
    imgui.pop_font()
    imgui.same_line()
    imgui.set_next_item_width(104)
    if (seconds := bar(f"##{SECONDS_ITEM}", SECONDS, comparison.seconds, "last %d s")) is not None:
        comparison.seconds = int(number_of(seconds))
    cursor.outline(SECONDS_ITEM)
    imgui.same_line()
    _, comparison.on_line = imgui.checkbox(FOLLOW_ITEM, comparison.on_line)
    imgui.set_item_tooltip("The autopilot corrects your steering and pedals, to stay on your line.")
    cursor.outline(FOLLOW_ITEM)
    imgui.same_line()
    _, what_if_view.framing = imgui.checkbox("Frame", what_if_view.framing)
    imgui.set_item_tooltip("Show it from the side. Drag to look around, and scroll to zoom.")
    if (entries := comparison.entries) and entries[0].trace.jump:
        imgui.same_line()
        _, what_if_view.whole = imgui.checkbox("Run-up", what_if_view.whole)
        imgui.set_item_tooltip("Frame the whole segment, not only its jump.")
        imgui.same_line()
        _, what_if_view.lanes = imgui.checkbox("Lanes", what_if_view.lanes)
        imgui.set_item_tooltip("Move the paths sideways, so that none hides another.")
    imgui.same_line()
    imgui.set_cursor_pos_x(WIDTH - imgui.get_style().window_padding.x - _FAN_WIDTH)
    label = "Fan in" if comparison.fan_key else "Fan out"
    return imgui.button(f"{label} ({fan_key})###Fan" if fan_key else f"{label}###Fan", (-1, 0))


def _table(entries: list[ComparedRun], unit: SpeedUnit, *, choosing: bool) -> ComparedRun | None:
    original, chosen = entries[0].trace, None
    columns = _columns(original, unit)
    if not imgui.begin_table("results", 1 + len(columns)):
        return None
    imgui.table_setup_column("", imgui.TableColumnFlags_.width_stretch)
    for heading in columns:
        imgui.table_setup_column(heading, imgui.TableColumnFlags_.width_fixed, _COLUMN_WIDTH)
    for heading in ("click one to keep it" if choosing else "", *columns):
        imgui.table_next_column()
        imgui.text_colored(MUTED, heading)
    for entry in entries:
        imgui.table_next_column()
        if choosing and entry.trace is not original:
            flags = imgui.SelectableFlags_.span_all_columns
            chosen = entry if imgui.selectable(f"##{entry.label}", False, flags)[0] else chosen
            imgui.same_line(spacing=0)
        imgui.text_colored(color_of(entry), entry.label)
        for column in columns.values():
            imgui.table_next_column()
            imgui.text_colored(color_of(entry), column(entry.trace, original))
    imgui.end_table()
    return chosen
