"""A widget for every parameter of a Schema, made from its declaration."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from imgui_bundle import imgui

from carsim.app.input.names import SHORTCUT_LABEL
from carsim.app.window.theme import ACCENT, BAD, COOL, MUTED, TEXT, faded, font
from carsim.parameters import Parameter, Schema, Value, in_short, number_of

_LABEL_SHARE = 0.44
_FOOTER_LINES = 4.6
_UNIT_IN_A_KEY = re.compile(r"_(m|s|ms|kg|hz|rpm|deg|mps2?|wpkg)$")
_SPELLED_OUT = {"fov": "field of view", "ui": "interface", "rpm": "RPM"}
_SPELLED_OUT |= {f"level{number}": f"level {number}" for number in (1, 2, 3)}
_LABELS = {"jump.hold_mps2": "Hold push", "jump.hold_s": "Hold time"}
"""For keys that differ only in their unit."""
_UNITS_SHOWN = {"share": "", "ratio": "", "strength": "", "power": "", "deg": "°", "°": "°"}
"""Beside a number. Any other follows it after a space."""
USAGE = (
    "Point at a parameter to see what it does.\n"
    f"{SHORTCUT_LABEL}+click types a value. A right click puts it back."
)

Widget = Callable[[], Value | None]
"""Draws a parameter, and returns the value that the user has just chosen, if any."""


@dataclass
class Cursor:
    """The widget that was last touched, by mouse or gamepad."""

    key: str = ""
    shown: bool = False
    """A gamepad is moving it, so it has an outline."""
    pointed: str | None = None
    """The parameter under the mouse."""
    reveal: str | None = None
    """A parameter to scroll to."""

    def move_to(self, key: str) -> None:
        self.key, self.shown, self.reveal = key, True, key

    def outline(self, key: str) -> None:
        """Call it after drawing the widget with this key."""
        if self.shown and key == self.key:
            corners = imgui.get_item_rect_min(), imgui.get_item_rect_max()
            imgui.get_window_draw_list().add_rect(*corners, imgui.get_color_u32(COOL), 4.0)


def sliders(
    schema: Schema,
    values: Mapping[str, Value],
    saved: Mapping[str, Value],
    *,
    search: str = "",
    notes: Mapping[str, str] | None = None,
    keys: Sequence[str] | None = None,
    cursor: Cursor | None = None,
    usage: str = USAGE,
    warning: str = "",
    own_widgets: Mapping[str, Widget] | None = None,
) -> dict[str, Value]:
    """Fills the rest of the window with the parameters that match `search`, and returns changes.

    A value that differs from `saved` is highlighted, and a right click puts it back. Each of the
    `notes` is shown under the parameter with its key. `keys` narrows the list further. A curve
    needs one of the `own_widgets`. Typed text is returned as it is, for the caller to check.
    """
    changes: dict[str, Value] = {}
    keys = matching(schema, search) if keys is None else keys
    cursor = cursor or Cursor()
    cursor.pointed = None
    # A warning takes its room from the bottom, so that no slider moves under the mouse.
    footer = _FOOTER_LINES * imgui.get_text_line_height_with_spacing()
    if warning:
        footer += imgui.calc_text_size(warning, wrap_width=imgui.get_content_region_avail().x).y + 8
    imgui.begin_child("sliders", (0, -footer))
    for group, members in groupby(keys, _group):
        if cursor.reveal and _group(cursor.reveal) == group and not search.strip():
            imgui.set_next_item_open(True)
        if group and not _header(group, searching=bool(search.strip())):
            continue
        for key in members:
            usual = partial(_widget, f"##{key}", schema[key], values[key], saved[key])
            value = _row(key, (own_widgets or {}).get(key, usual), values[key], saved[key])
            _follow(cursor, key)
            if value != values[key]:
                changes[key] = value
            if notes and key in notes:
                _note(notes[key])
    cursor.reveal = None
    if not keys:
        imgui.text_disabled("Nothing matches.")
    imgui.end_child()
    if warning:
        imgui.push_text_wrap_pos(0.0)
        imgui.text_colored(BAD, warning)
        imgui.pop_text_wrap_pos()
    # A tooltip would cover the scene for as long as the mouse rests on a slider.
    imgui.separator()
    pointed = cursor.key if cursor.shown and cursor.key in schema else cursor.pointed
    if pointed:
        imgui.text_colored(ACCENT, pointed)
        imgui.same_line()
        imgui.text_disabled(_summary(schema[pointed], values[pointed], saved[pointed]))
        imgui.text_wrapped(schema[pointed].help)
    else:
        imgui.text_disabled(usage)
    return changes


def matching(schema: Schema, search: str) -> list[str]:
    """The keys that hold every word. If none does, those whose help does."""
    words = search.lower().split()
    by_key = [key for key in schema if all(word in key for word in words)]
    return by_key or [
        key for key in schema if all(word in f"{key} {schema[key].help.lower()}" for word in words)
    ]


def label_of(key: str) -> str:
    """A key in words, without its group and its unit: `air.fade_in_s` is "Fade in"."""
    words = re.split(r"[._]", _UNIT_IN_A_KEY.sub("", key.partition(".")[2] or key))
    text = " ".join(_SPELLED_OUT.get(word, word) for word in words)
    return _LABELS.get(key) or text[:1].upper() + text[1:]


def bar(
    name: str, declared: Parameter, value: float, shown: str, saved: float | None = None
) -> Value | None:
    """A slider that is filled up to its value, with a notch at a `saved` one that differs.

    `shown` is a printf format. It returns the value that the user has just chosen, if any.
    """
    low, high, flags = declared.low, declared.high, imgui.SliderFlags_.always_clamp.value
    for part in (imgui.Col_.slider_grab, imgui.Col_.slider_grab_active):
        imgui.push_style_color(part, faded(MUTED, 0.0))
    if isinstance(declared.default, int):
        changed, whole = imgui.slider_int(name, int(value), int(low), int(high), shown, flags)
        chosen: Value | None = whole
    else:
        flags |= imgui.SliderFlags_.logarithmic.value * declared.is_logarithmic
        changed, position = imgui.slider_float(name, value, low, high, shown, flags)
        chosen = settled(declared, position)
    imgui.pop_style_color(2)
    chosen = chosen if changed else None
    if not (imgui.is_item_active() and imgui.get_io().want_text_input):
        _fill(declared, value if chosen is None else number_of(chosen), saved)
    return chosen


def settled(declared: Parameter, position: float) -> Value | None:
    """The value at a slider's position, whose single precision can lie just outside the range."""
    return declared.parse(min(max(float(f"{position:.6g}"), declared.low), declared.high))


def _group(key: str) -> str:
    return key.rpartition(".")[0].partition(".")[0]


def _follow(cursor: Cursor, key: str) -> None:
    if imgui.is_item_active():
        cursor.key, cursor.shown = key, False
    if (imgui.is_item_hovered() or imgui.is_item_active()) and not cursor.shown:
        cursor.pointed = key
    if key == cursor.reveal:
        imgui.set_scroll_here_y()
    cursor.outline(key)


def _header(group: str, *, searching: bool) -> bool:
    title = group.replace("_", " ").capitalize()
    if searching:
        imgui.separator_text(title)
        return True
    imgui.push_font(font(bold=True), 0.0)
    imgui.push_style_color(imgui.Col_.header, faded(MUTED, 0.0))
    imgui.push_style_color(imgui.Col_.text, COOL)
    is_open = imgui.collapsing_header(title, imgui.TreeNodeFlags_.default_open)
    imgui.pop_style_color(2)
    imgui.pop_font()
    return is_open


def _row(key: str, widget: Widget, value: Value, saved: Value) -> Value:
    imgui.begin_group()
    column = _column()
    imgui.align_text_to_frame_padding()
    imgui.text_colored(TEXT if value == saved else ACCENT, label_of(key))
    imgui.same_line(column)
    imgui.set_next_item_width(-1)
    chosen = widget()
    imgui.end_group()
    if chosen is None and imgui.is_item_clicked(imgui.MouseButton_.right):
        return saved
    return value if chosen is None else chosen


def _widget(name: str, declared: Parameter, value: Value, saved: Value) -> Value | None:
    """The value that the user has just chosen, if any."""
    if isinstance(declared.default, bool):
        changed, on = imgui.checkbox(name, bool(value))
        return on if changed else None
    if declared.choices:
        words = [choice.replace("_", " ") for choice in declared.choices]
        changed, at = imgui.combo(name, declared.choices.index(str(value)), words)
        return declared.choices[at] if changed else None
    if isinstance(value, str):
        return color_field(name, value) if declared.is_color else _text(name, value, "none")
    return bar(name, declared, number_of(value), _format(declared), number_of(saved))


def _text(name: str, value: str, if_empty: str) -> str | None:
    flags = imgui.InputTextFlags_.enter_returns_true
    entered, text = imgui.input_text_with_hint(name, if_empty, value, flags)
    return text.strip() if entered else None


def color_field(name: str, value: str, usual: Sequence[float] = MUTED[:3]) -> str | None:
    """A swatch that opens a picker, and the colour as text. With none it shows the `usual`."""
    parts = [part / 255 for part in bytes.fromhex(value[1:])] or list(usual)
    flags = imgui.ColorEditFlags_.no_inputs | imgui.ColorEditFlags_.no_options
    picked, parts = imgui.color_edit3(f"{name} swatch", parts, flags)
    imgui.same_line()
    imgui.set_next_item_width(-1)
    typed = _text(name, value, "the preset's")
    return "#" + bytes(round(255 * part) for part in parts).hex() if picked else typed


def _format(declared: Parameter) -> str:
    # "4 1/s" would read as a fraction.
    unit = _UNITS_SHOWN.get(declared.unit, f" {declared.unit}".replace("1/", "/").rstrip())
    step = declared.low / 10 if declared.is_logarithmic else (declared.high - declared.low) / 200
    decimals = max(-math.floor(math.log10(step)), 0)
    number = "%d" if isinstance(declared.default, int) else f"%.{decimals}f"
    return number + unit.replace("%", "%%")


def _fill(declared: Parameter, value: float, saved: float | None) -> None:
    """Over the slider that was just drawn. A range that spans zero fills from there."""
    (left, top), (right, bottom) = imgui.get_item_rect_min(), imgui.get_item_rect_max()
    low, high, inset = declared.low, declared.high, imgui.get_style().grab_min_size / 2 + 2

    is_whole = isinstance(declared.default, int)

    def place(at: float) -> float:
        spread = math.log if declared.is_logarithmic and not is_whole else float
        share = (spread(at) - spread(low)) / (spread(high) - spread(low))
        return left + inset + share * (right - left - 2 * inset)

    color, x = COOL if saved in (None, value) else ACCENT, place(value)
    start, end = sorted((place(0.0) if low < 0.0 < high else left, x))
    box = imgui.get_window_draw_list().add_rect_filled
    box((start, top), (end, bottom), imgui.get_color_u32(faded(color, 0.2)), 4.0)
    box((start, bottom - 2), (end, bottom), imgui.get_color_u32(faded(color, 0.8)))
    box((x - 1.5, bottom - 4), (x + 1.5, bottom), imgui.get_color_u32(color), 1.0)
    if saved is not None and saved != value:
        x = place(saved)
        box((x - 1, bottom - 4), (x + 1, bottom), imgui.get_color_u32(TEXT))


def _note(text: str) -> None:
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + _column())
    imgui.text_colored(COOL, text)


def _column() -> float:
    return imgui.get_content_region_avail().x * _LABEL_SHARE


def _summary(declared: Parameter, value: Value, saved: Value) -> str:
    parts = [f"{declared.low:g} to {declared.high:g}"] if declared.is_number else []
    if value != saved and not declared.is_curve:
        parts.append(f"was {in_short(saved) or 'empty'}")
    return ", ".join(parts)
