"""Makes a window name its keys by position, and reads the user's keyboard layout.

pyglet names a key by what it types, so W, A, S and D would be scattered on AZERTY and missing on a
Russian layout. Each platform's module changes that, through names that pyglet does not document.
"""

import sys
import time
from typing import Any

import pyglet

from carsim.app.input.keycaps import Keycaps
from carsim.app.input.names import TYPING_KEYS
from carsim.app.window import cocoa_keys, win32_keys, x11_keys

_PLATFORM = {"darwin": cocoa_keys, "win32": win32_keys}.get(sys.platform, x11_keys)
_FRESH_S = 0.5


class LiveKeycaps:
    """Follows the layout, which the user can switch at any time. It is cheap in every frame."""

    def __init__(self) -> None:
        self._keycaps, self._stale_at_s = Keycaps(), 0.0

    @property
    def now(self) -> Keycaps:
        if (now_s := time.monotonic()) >= self._stale_at_s:
            self._keycaps, self._stale_at_s = read_keycaps(), now_s + _FRESH_S
        return self._keycaps


def name_keys_by_position(window: Any) -> None:
    """From now on, its key events carry the symbol that the key has on a US keyboard."""
    _PLATFORM.send_positions(window, {name: symbol_of(name) for name in TYPING_KEYS})


def read_keycaps() -> Keycaps:
    """The layout that is in use now. It is the US one if no window is open."""
    window = next(iter(pyglet.app.windows), None) if "pyglet.window" in sys.modules else None
    return Keycaps(_PLATFORM.typed_characters(window) if window else None)


def symbol_of(name: str) -> int:
    """pyglet's symbol for one of TYPING_KEYS."""
    from pyglet.window import key

    symbol: int = getattr(key, f"_{name}" if name.isdecimal() else name.upper())
    return symbol
