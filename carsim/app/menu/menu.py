"""Moves through pages by key or button. It needs no window."""

from collections.abc import Callable
from dataclasses import dataclass

from carsim.app.input.bindings import action_of
from carsim.app.input.devices import InputDevices
from carsim.app.menu.rows import MenuRow, Page

REPEAT_AFTER_S, REPEAT_EVERY_S = 0.4, 0.08
LISTEN_S = 5.0
"""A gamepad has no button left over to cancel with, so listening ends by itself."""

# These never follow the bindings, so that no binding can lock the player out.
_KEYS = {
    "up": "up", "w": "up", "down": "down", "s": "down",
    "left": "left", "a": "left", "right": "right", "d": "right",
    "enter": "choose", "num_enter": "choose", "space": "choose",
    "escape": "back", "backspace": "back", "delete": "clear",
    "pageup": "far_up", "pagedown": "far_down",
}  # fmt: skip
_BUTTONS = {
    **{f"{part}_{way}": way for part in ("dpad", "left_stick")
       for way in ("up", "down", "left", "right")},
    "a": "choose", "b": "back", "x": "clear", "start": "close",
    "left_bumper": "far_up", "right_bumper": "far_down",
}  # fmt: skip
_MOVES = {"up": -1, "down": 1, "far_up": -10, "far_down": 10}
_TURNS = {"left": -1, "right": 1}


@dataclass
class Listening:
    """The next key, or the next button, goes to `heard`."""

    on_pad: bool
    heard: Callable[[str], None]
    left_s: float = LISTEN_S
    timed_out: Callable[[], None] = lambda: None
    prompt: str = ""
    """In place of the usual request for a key or a button."""


class Menu:
    def __init__(self, devices: InputDevices, passed_on: Callable[[str], None]) -> None:
        """`passed_on` gets the action of any input for which the menu has no use."""
        self.pages: list[Page] = []
        """From the first to the one in view."""
        self.listening: Listening | None = None
        self.said = ""
        """The result of the last choice. It is shown in place of the row's help."""
        self._devices, self._passed_on = devices, passed_on
        self._held: tuple[str, bool] | None = None
        self._repeat_in_s = 0.0

    @property
    def is_open(self) -> bool:
        return bool(self.pages)

    @property
    def on_pad(self) -> bool:
        return self._devices.pads.in_hand is not None

    @property
    def row(self) -> MenuRow:
        page = self.pages[-1]
        rows = page.rows()
        page.at = min(page.at, len(rows) - 1)
        return rows[page.at]

    def open(self, page: Page) -> None:
        self.pages.append(page)
        self.said, self._held, self._devices.capture_handler = "", None, self._pressed

    def back(self) -> None:
        self.said, self._held, self.listening = "", None, None
        del self.pages[-1:]
        if not self.pages:
            self.close()

    def close(self) -> None:
        self.pages, self.listening, self._held = [], None, None
        self._devices.end_capture()

    def point(self, at: int) -> None:
        if at != self.pages[-1].at:
            self.pages[-1].at, self.said = at, ""

    def choose(self) -> None:
        row, self.said = self.row, ""
        if row.page:
            self.open(row.page())
        elif row.choose:
            row.choose()
        elif row.turn and row.share is None:
            row.turn(1)

    def follow(self, elapsed_s: float) -> None:
        """Repeats a direction that is held."""
        if listening := self.listening:
            listening.left_s -= elapsed_s
            if listening.left_s <= 0.0:
                self.listening = None
                listening.timed_out()
        if self._held is None:
            return
        name, on_pad = self._held
        self._repeat_in_s -= elapsed_s
        if (self._devices.pads.levels if on_pad else self._devices.keys).held(name) < 0.5:
            self._held = None
        elif self._repeat_in_s <= 0.0:
            self._repeat_in_s = REPEAT_EVERY_S
            self._steer((_BUTTONS if on_pad else _KEYS)[name], repeated=True)

    def _pressed(self, name: str, on_pad: bool) -> None:
        job = (_BUTTONS if on_pad else _KEYS).get(name)
        if listening := self.listening:
            if on_pad == listening.on_pad and name != "escape":
                self.listening = None
                listening.heard(name)
            elif job == "back":
                self.listening, self.said = None, ""
            elif job == "choose" and not on_pad:
                listening.left_s = 0.0  # skips the wait
        elif job in _MOVES or job in _TURNS:
            self._held, self._repeat_in_s = (name, on_pad), REPEAT_AFTER_S
            self._steer(job, repeated=False)
        elif job == "clear":
            if clear := self.row.clear:
                clear()
        elif job:
            {"choose": self.choose, "back": self.back, "close": self.close}[job]()
        else:
            bindings = self._devices.bindings
            if action := action_of(bindings.gamepad if on_pad else bindings.keyboard, name):
                self._passed_on(action)

    def _steer(self, job: str, *, repeated: bool) -> None:
        if job in _TURNS:
            row = self.row
            if row.turn and (row.share is not None or not repeated):
                self.said = ""
                row.turn(_TURNS[job])
            return
        page, step = self.pages[-1], _MOVES[job]
        count = len(page.rows())
        wraps = abs(step) == 1 and not repeated
        self.point((page.at + step) % count if wraps else min(max(page.at + step, 0), count - 1))
