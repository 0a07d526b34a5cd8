"""Hands each of pyglet's window events to the widgets or to the screen."""

import sys
from pathlib import Path

from pyglet.event import EVENT_HANDLE_STATE
from pyglet.window import BaseWindow, key

from carsim.app.input.names import FULLSCREEN_KEY, TYPING_KEYS
from carsim.app.window.gui import Gui
from carsim.app.window.key_positions import read_keycaps, symbol_of
from carsim.app.window.screen import Screen
from carsim.app.window.x11_keys import forget_pressed_keys
from carsim.errors import CarsimError

_MODIFIERS = (key.LCTRL, key.RCTRL, key.LSHIFT, key.RSHIFT, key.LCOMMAND, key.RCOMMAND)
_RENAMED = {"return": "enter", "quoteleft": "grave", "loption": "lalt", "roption": "ralt"}


class Events:
    """Widgets get keys only while a text field is being typed in, so the rest keep driving."""

    def __init__(self, window: BaseWindow, gui: Gui, screen: Screen) -> None:
        self._window, self._gui, self._screen = window, gui, screen
        self._in_widgets: dict[int, int] = {}
        """For each key that is down in the widgets, the symbol that they were given."""

    def on_key_press(self, symbol: int | None, modifiers: int) -> EVENT_HANDLE_STATE:
        if symbol is None:  # macOS has keys that pyglet doesn't know
            return True
        name, with_command = _name(symbol), modifiers & key.MOD_COMMAND
        if name == FULLSCREEN_KEY or (
            with_command and modifiers & key.MOD_CTRL and read_keycaps().letter(name) == "f"
        ):
            self._toggle_fullscreen()
            return True
        typed = self._gui.typing and symbol != key.TAB
        if typed or symbol in _MODIFIERS:
            self._in_widgets[symbol] = _by_letter(symbol)
            self._gui.key(self._in_widgets[symbol], down=True)
        if not typed:
            self._screen.key_pressed(name)
        if with_command and name in TYPING_KEYS:  # macOS sends no release while Cmd is down
            self.on_key_release(symbol, modifiers)
        return True  # or pyglet would close the window on Escape

    def on_key_release(self, symbol: int | None, _modifiers: int) -> None:
        if symbol in _MODIFIERS:
            # If A goes down and Ctrl comes up within one frame, ImGui misses the Ctrl+A. Releasing
            # A first makes it leave the rest for the next frame.
            for other in self._in_widgets.keys() - _MODIFIERS:
                self._gui.key(self._in_widgets.pop(other), down=False)
        if symbol is not None:
            self._gui.key(self._in_widgets.pop(symbol, symbol), down=False)
            self._screen.key_released(_name(symbol))

    def on_text(self, text: str) -> None:
        if self._gui.typing:
            self._gui.text(text)

    def on_activate(self) -> None:
        self._gui.focus(True)

    def on_deactivate(self) -> None:
        self._gui.focus(False)
        self._screen.keys_lost()
        forget_pressed_keys(self._window)

    def on_mouse_motion(self, x: int, y: int, _dx: int, _dy: int) -> None:
        self._gui.point(x, y)

    def on_mouse_press(self, x: int, y: int, button: int, _modifiers: int) -> None:
        self._gui.point(x, y)
        self._gui.button(button, down=True)

    def on_mouse_release(self, _x: int, _y: int, button: int, _modifiers: int) -> None:
        self._gui.button(button, down=False)

    def on_mouse_drag(
        self, x: int, y: int, dx: int, dy: int, _buttons: int, _modifiers: int
    ) -> None:
        self._gui.point(x, y)
        if not self._gui.has_mouse:
            height = max(self._window.height, 1)
            self._screen.dragged(dx / height, dy / height)

    def on_mouse_scroll(self, _x: int, _y: int, sideways: float, steps: float) -> None:
        self._gui.scroll(sideways, steps)
        if not self._gui.has_mouse:
            self._screen.scrolled(steps)

    def on_file_drop(self, _x: int, _y: int, paths: list[str]) -> None:
        self._screen.files_dropped([Path(path) for path in paths])

    def on_close(self) -> EVENT_HANDLE_STATE:
        self._screen.finished = True
        return True  # the window has to outlive what is drawn in it

    def _toggle_fullscreen(self) -> None:
        settings = self._screen.settings
        settings.set("display.fullscreen", not settings.current.display.fullscreen)
        try:
            settings.save()
        except CarsimError as error:
            print(error, file=sys.stderr)


def _name(symbol: int) -> str:
    name = key.symbol_string(symbol).lower().removeprefix("_")
    return _RENAMED.get(name, name)


def _by_letter(symbol: int) -> int:
    """In a text field, Ctrl+A and Ctrl+V go by the letter on the key."""
    if (name := _name(symbol)) not in TYPING_KEYS:
        return symbol
    letter = read_keycaps().letter(name)
    return symbol_of(letter) if letter else 0
