"""The first hint and the full help, both from the bindings in use."""

import re
from collections.abc import Mapping, Sequence

from carsim.app.hud.canvas import CENTRE, KEY_HEIGHT, RIGHT, Canvas
from carsim.app.input.actions import Action
from carsim.app.input.bindings import Bindings, Layout
from carsim.app.input.names import FULLSCREEN_LABEL, label
from carsim.app.window.theme import ACCENT, COOL, INK, MARGIN, MUTED, TEXT, Color, faded
from carsim.car.tune import Tune
from carsim.play.moves import has_boost, has_jump, holds_drift

Hint = tuple[str, list[str]]
"""What to do, and the labels of the keys for it."""

FIRST_HINTS = {
    "drive": ("throttle", "steer_left", "brake", "steer_right"),
    "restart": ("restart",),
    "rewind": ("rewind",),
    "tune": ("panel",),
    "all keys": ("help",),
}
STRANDED_HINTS = {
    "back on the wheels": ("recover",),
    "rewind": ("rewind",),
    "restart": ("restart",),
}
WAITING_HINTS = {"touch any control to take over": ("throttle",), "back to the replay": ("quit",)}
WAITING_PAD_HINTS = WAITING_HINTS | {"back to the replay": ("recover",)}
RESULT_HINTS = {"drive again": ("restart",), "rewind": ("rewind",)}
FINISH_HINTS = {"race again": ("restart",)}
ROAD_RESULT_HINTS = RESULT_HINTS | {"next road": ("next_spawn",), "practice": ("practice",)}

_TAP_TO_DRIFT = "tap to drift (holding it spins)"
_TAP_TIP = "To drift, tap the handbrake while you steer, then stay on the throttle."
_HOLD_TIP = "To drift, hold the handbrake while you steer. Let go for a burst of speed."
_TIPS = (
    "In the air, throttle, brake and steering turn the car too, if pressed after take-off.",
    "With the orbit camera, drag to look around and scroll to zoom.",
    f"Change any of these in the menu, under Controls. {FULLSCREEN_LABEL} is fullscreen.",
)
_KEY_GAP, _HINT_GAP = 4.0, 18.0
_ROW, _HEADING, _COLUMN, _PAD = 24.0, 31.0, 520.0, 28.0
_KEYS_AT, _PAD_AT = 150.0, 272.0


def hints(layout: Layout, wanted: Mapping[str, tuple[str, ...]] = FIRST_HINTS) -> list[Hint]:
    """Each of the wanted hints, with the first key of each action. What is unbound is left out."""
    found = [
        (text, [label(layout[action][0]) for action in actions if layout[action]])
        for text, actions in wanted.items()
    ]
    return [(text, _by_stick(keys)) for text, keys in found if keys]


def move_hints(tune: Tune) -> dict[str, tuple[str, ...]]:
    """How this car drifts, and its other moves."""
    drift = "hold to drift, let go for a burst" if holds_drift(tune) else _TAP_TO_DRIFT
    wanted: dict[str, tuple[str, ...]] = {drift: ("handbrake",)}
    if has_boost(tune):
        wanted["boost"] = ("boost",)
    if has_jump(tune):
        wanted["jump, twice for a double" if tune.number("jump.double_mps") else "jump"] = ("jump",)
    return wanted


def driving_tips(tune: Tune) -> tuple[str, ...]:
    return (_HOLD_TIP if holds_drift(tune) else _TAP_TIP, *_TIPS)


def draw_hint(canvas: Canvas, items: list[Hint], row: int = 0) -> None:
    """Rows count from the bottom of the window."""
    draw_hint_row(canvas, items, canvas.bottom - MARGIN - KEY_HEIGHT - 10 - row * (KEY_HEIGHT + 26))


def draw_hint_row(canvas: Canvas, items: list[Hint], y: float) -> None:
    if not items:
        return
    width = _HINT_GAP + sum(
        sum(canvas.key_width(key) + _KEY_GAP for key in keys) + canvas.measure(text)[0] + _HINT_GAP
        for text, keys in items
    )
    x = canvas.middle - width / 2
    canvas.card((x, y - 10), (width, KEY_HEIGHT + 20))
    for text, keys in items:
        x = _keys(canvas, x + _HINT_GAP - 2, y, keys, ACCENT)
        x += 2 + canvas.text((x + 2, y + 3), text)


def draw_help(
    canvas: Canvas,
    bindings: Bindings,
    actions: Mapping[str, Sequence[Action]],
    tips: Sequence[str],
) -> None:
    groups = list(actions.items())
    columns = groups[: (len(groups) + 1) // 2], groups[(len(groups) + 1) // 2 :]
    table = max(sum(_HEADING + _ROW * len(rows) for _, rows in column) for column in columns)
    width, height = 2 * (_COLUMN + _PAD), table + 92 + 22 * len(tips)
    left, top = (canvas.right - width) / 2, (canvas.bottom - height) / 2
    canvas.box((0, 0), (canvas.right, canvas.bottom), faded(INK, 0.6))
    canvas.card((left, top), (width, height), 1.0)
    canvas.text((left + _PAD, top + 20), "Controls", TEXT, 28, bold=True)
    legend = left + width - _PAD
    legend -= canvas.text((legend, top + 28), "gamepad", COOL, bold=True, align=RIGHT) + _HINT_GAP
    canvas.text((legend, top + 28), "keyboard", TEXT, bold=True, align=RIGHT)

    for place, column in enumerate(columns):
        x, y = left + _PAD + place * _COLUMN, top + 52
        for heading, rows in column:
            canvas.text((x, y + 12), heading.upper(), ACCENT, 14, bold=True)
            y += _HEADING
            for action in rows:
                _row(canvas, x, y, action, bindings)
                y += _ROW
    y = top + table + 70
    for line in tips:
        canvas.text((canvas.right / 2, y), line, MUTED, align=CENTRE, wrap=2 * _COLUMN)
        y += 22


def _by_stick(labels: list[str]) -> list[str]:
    """One label for all the ways of a stick."""
    return list(dict.fromkeys(re.sub(r"(?<=stick) (left|right)$", "", each) for each in labels))


def _row(canvas: Canvas, x: float, y: float, action: Action, bindings: Bindings) -> None:
    canvas.text((x, y + 3), action.label)
    keys, pad = (map(label, each[action.name]) for each in (bindings.keyboard, bindings.gamepad))
    end = _keys(canvas, x + _KEYS_AT, y, list(keys), TEXT)
    _keys(canvas, max(end, x + _PAD_AT), y, list(pad), COOL)


def _keys(canvas: Canvas, x: float, y: float, labels: list[str], color: Color) -> float:
    for text in labels:
        x += canvas.key((x, y), text, color) + _KEY_GAP
    return x
