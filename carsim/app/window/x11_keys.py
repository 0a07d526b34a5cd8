"""Two corrections to pyglet's keys on X11.

They need names that pyglet does not document. Where one is missing, as on other platforms or in a
later pyglet, that correction is left out and the keys are as pyglet's public events give them.
"""

from ctypes import byref
from typing import Any

from pyglet.window import BaseWindow, key


def ignore_shift(window: BaseWindow) -> None:
    """Makes `.` keep its name under Shift, where pyglet would say `>`. Typed text is unchanged."""
    look_up = getattr(window, "_event_text_symbol", None)
    if look_up is None:
        return
    try:
        from pyglet.libs.x11 import xlib
    except ImportError:
        return

    def unshifted(event: Any) -> tuple[str | None, int]:
        text, symbol = look_up(event)
        if symbol and event.xkey.state & xlib.ShiftMask:
            plain, found = xlib.XKeyEvent.from_buffer_copy(event.xkey), xlib.KeySym()
            plain.state &= ~xlib.ShiftMask
            xlib.XLookupString(plain, None, 0, byref(found), None)
            if not key.symbol_string(found.value).isdecimal():  # a key that pyglet knows
                symbol = found.value
        return text, symbol

    window._event_text_symbol = unshifted  # type: ignore[attr-defined]


def forget_pressed_keys(window: BaseWindow) -> None:
    """Call it when releases will be missed, or pyglet drops each key's next press as a repeat."""
    getattr(window, "pressed_keys", set()).clear()
