"""Reads a gamepad's buttons and axes by their numbers, for a mapping that the user has made.

pyglet's own mappings cannot invert a stick, or make a button of half an axis.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from carsim.app.input.pad_mappings import PadMapping

_HATS = ("hat", "hat_x", "hat_y")
_UP, _RIGHT, _DOWN, _LEFT = 1, 2, 4, 8
_CLOCKWISE = (1, 3, 2, 6, 4, 12, 8, 9)
_DIRECT_INPUT_STEP = 4500
"""DirectInput gives a hat's angle in hundredths of a degree."""
_PUSHED, _LET_GO, _AT_AN_END = 0.65, 0.35, 0.75


class RawPad:
    def __init__(self, device: Any, changed: Callable[[], None]) -> None:
        from pyglet.input import AbsoluteAxis, Button

        controls = device.get_controls()
        ranged = [each for each in controls if isinstance(each, AbsoluteAxis)]
        self._buttons = [each for each in controls if isinstance(each, Button)]
        self._axes = [each for each in ranged if each.name not in _HATS]
        self._hats = {each.name: each for each in ranged if each.name in _HATS}
        self._changed = changed
        self._rests: dict[int, int] = {}
        """Where each axis rests: -1 or 1 for a trigger, 0 for a stick."""
        self._pushed: set[str] = set()
        self._handlers = {each: partial(self._on_change, each) for each in self._buttons + ranged}
        for control, handler in self._handlers.items():
            control.push_handlers(on_change=handler)

    def close(self) -> None:
        for control, handler in self._handlers.items():
            control.remove_handlers(on_change=handler)

    def travels(self, mapping: PadMapping) -> dict[str, float]:
        """How far each mapped input is pushed, 0..1."""
        return {name: self._travel(source) for name, source in mapping.items()}

    @property
    def is_at_rest(self) -> bool:
        """As of the last `newly_pushed`."""
        return not self._pushed

    def note_rest(self) -> None:
        """Call it while the user's hands are off the sticks and triggers."""
        places = {index: self._place(index) for index in range(len(self._axes))}
        self._rests = {index: _rest(at) for index, at in places.items() if at is not None}
        self._pushed.clear()
        self.newly_pushed()

    def newly_pushed(self) -> str | None:
        """The source that has been pushed since the last call. Of several, the furthest."""
        sources = [f"b{index}" for index in range(len(self._buttons))]
        sources += [f"h0.{way}" for way in (_UP, _RIGHT, _DOWN, _LEFT)]
        for index, rest in self._rests.items():
            sources += {0: [f"-a{index}", f"+a{index}"], -1: [f"a{index}"], 1: [f"a{index}~"]}[rest]
        before = self._pushed
        self._pushed = {
            source
            for source in sources
            if self._travel(source) > (_LET_GO if source in before else _PUSHED)
        }
        return max(sorted(self._pushed - before), key=self._travel, default=None)

    def _on_change(self, control: Any, value: float) -> None:
        if control in self._axes and (index := self._axes.index(control)) not in self._rests:
            # DirectInput tells nothing of an axis until it moves. A trigger then starts near an
            # end, and a d-pad that poses as an axis jumps from the middle to the very end.
            has_jumped = value in (control.min, control.max)
            self._rests[index] = 0 if has_jumped else _rest(self._place(index) or 0.0)
        self._changed()

    def _travel(self, source: str) -> float:
        if source[0] == "h":
            return float(source[1] == "0" and bool(self._hat_ways() & int(source[3:])))
        index = int(source.strip("+-~")[1:])
        if source[0] == "b":
            return float(index < len(self._buttons) and bool(self._buttons[index].value))
        if (place := self._place(index)) is None:
            return 0.0
        if source[0] in "+-":
            return max(place if source[0] == "+" else -place, 0.0)
        return (1.0 + (-place if source.endswith("~") else place)) / 2

    def _place(self, index: int) -> float | None:
        """-1..1. None if there is no such axis, or its value is not known yet."""
        return _place_of(self._axes[index]) if index < len(self._axes) else None

    def _hat_ways(self) -> int:
        if (hat := self._hats.get("hat")) and hat.value is not None:
            step = hat.value // _DIRECT_INPUT_STEP if hat.max > 360 else hat.value - hat.min
            return _CLOCKWISE[int(step)] if 0 <= step < len(_CLOCKWISE) else 0
        x, y = (_place_of(self._hats.get(name)) or 0.0 for name in ("hat_x", "hat_y"))
        return _UP * (y < -0.5) | _RIGHT * (x > 0.5) | _DOWN * (y > 0.5) | _LEFT * (x < -0.5)


def _place_of(axis: Any) -> float | None:
    if axis is None or axis.value is None or axis.min == axis.max:
        return None
    return float(min(max(2 * (axis.value - axis.min) / (axis.max - axis.min) - 1, -1.0), 1.0))


def _rest(place: float) -> int:
    return round(place) if abs(place) > _AT_AN_END else 0
