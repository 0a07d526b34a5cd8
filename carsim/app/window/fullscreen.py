"""Switches a window to fullscreen, and back to the size that it had."""

import sys
from typing import TYPE_CHECKING

from carsim.app.window.hardware import MIN_SIZE
from carsim.app.window.x11_keys import forget_pressed_keys

if TYPE_CHECKING:
    from pyglet.window import BaseWindow


class Fullscreen:
    def __init__(self, window: "BaseWindow") -> None:
        self._window = window
        self._width: int | None = None
        self._height: int | None = None

    def switch(self) -> None:
        window = self._window
        if window.fullscreen:
            window.set_fullscreen(False, width=self._width, height=self._height)
            window.set_minimum_size(*MIN_SIZE)
        else:
            if sys.platform == "darwin":
                # pyglet notes the size in pixels and restores it in points. On a Retina display
                # a point is two pixels.
                self._width, self._height = (round(n / window.scale) for n in window.get_size())
            window.set_fullscreen(True)
        forget_pressed_keys(window)
        window.activate()
