"""On X11 pyglet names a key by what it types, so with Shift held `.` would be `>`."""

from ctypes import byref
from typing import Any

from pyglet.window import BaseWindow, key


def ignore_shift(window: BaseWindow) -> None:
    """Makes a key keep its name under Shift, as it does elsewhere. Typed text is unchanged."""
    look_up = getattr(window, "_event_text_symbol", None)
    if look_up is None:
        return
    from pyglet.libs.x11 import xlib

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
