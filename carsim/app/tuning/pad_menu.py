"""Works the panel from a gamepad's d-pad, while its sticks and triggers keep driving."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from carsim.app.input.levels import Levels
from carsim.app.window.sliders import Cursor
from carsim.parameters import Parameter, Value
from carsim.play.tuning.curves import scaled

REPEAT_AFTER_S, REPEAT_EVERY_S = 0.35, 0.06
STEPS = 40
"""About this many presses cross a slider."""
CURVE_STEP = 1.05
COLORS = (
    "",
    "#d8322b",
    "#f08a1c",
    "#f2cf2a",
    "#38a84a",
    "#2a74d8",
    "#8a45c8",
    "#f0f0f0",
    "#24262b",
)

_MOVES = {"dpad_up": -1, "dpad_down": 1}
_TURNS = {"dpad_left": -1, "dpad_right": 1}
_JUMPS = {"left_bumper": -1, "right_bumper": 1}


class Item(NamedTuple):
    name: str
    turn: Callable[[int], None]
    """Gets -1 for left and 1 for right."""
    repeats: bool = False


class PadMenu:
    def __init__(self, cursor: Cursor, items: Callable[[], Sequence[Item]], levels: Levels) -> None:
        self._cursor, self._items, self._levels = cursor, items, levels
        self._held: str | None = None
        self._repeat_in_s = 0.0

    @property
    def active(self) -> bool:
        """Whether a direction is held, so that all of a long press is one step for undo."""
        return self._held is not None

    def pressed(self, name: str, *, halted: bool) -> bool:
        """Whether it has taken this button. The bumpers are taken only while they can't yaw."""
        if name in _MOVES or name in _TURNS:
            self._held, self._repeat_in_s = name, REPEAT_AFTER_S
        elif not (halted and name in _JUMPS):
            return False
        self._act(name, repeated=False)
        return True

    def follow(self, elapsed_s: float) -> None:
        if self._held is None or not self._levels.held(self._held):
            self._held = None
            return
        self._repeat_in_s -= elapsed_s
        if self._repeat_in_s <= 0.0:
            self._repeat_in_s = REPEAT_EVERY_S
            self._act(self._held, repeated=True)

    def _act(self, button: str, *, repeated: bool) -> None:
        items, cursor = self._items(), self._cursor
        names = [item.name for item in items]
        if cursor.key not in names or not cursor.shown:
            # The first press only shows where the cursor is.
            cursor.move_to(cursor.key if cursor.key in names else names[-1])
            return
        at = names.index(cursor.key)
        if button in _TURNS:
            if items[at].repeats or not repeated:
                items[at].turn(_TURNS[button])
        elif button in _MOVES:
            at = (at + _MOVES[button]) % len(names)
        else:
            groups = [name.partition(".")[0] if "." in name else "" for name in names]
            order = list(dict.fromkeys(groups))
            at = groups.index(order[(order.index(groups[at]) + _JUMPS[button]) % len(order)])
        cursor.move_to(names[at])


def nudged(declared: Parameter, value: Value, way: int) -> Value:
    """The next round value up or down, the next choice, or the switch's other position.

    A curve is raised or lowered as a whole.
    """
    if isinstance(value, bool):
        return not value
    if isinstance(value, tuple):
        return scaled(declared, value, CURVE_STEP**way)
    if isinstance(value, str):
        offered = COLORS if declared.is_color else declared.choices
        choices = offered if value in offered else (value, *offered)
        return choices[(choices.index(value) + way) % len(choices)]
    low, high = declared.low, declared.high
    wanted = value * math.log(high / low) if declared.is_logarithmic else high - low
    decade = 10.0 ** math.floor(math.log10(wanted / STEPS))
    step = max(size for size in (decade, 2 * decade, 5 * decade) if size <= wanted / STEPS * 1.001)
    if isinstance(declared.default, int):
        step = max(step, 1.0)
    moved = min(max(float(f"{(round(value / step) + way) * step:.6g}"), low), high)
    return round(moved) if isinstance(declared.default, int) else moved
