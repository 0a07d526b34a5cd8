"""Key positions and the keyboard layout on X11, which includes XWayland.

This needs names that pyglet does not document. Where one is missing, as in a later pyglet, the keys
are as pyglet's public events give them.
"""

from collections.abc import Mapping
from ctypes import byref, c_int, c_ubyte, create_string_buffer
from typing import Any

from carsim.app.input.names import SCAN_CODES

_KEYCODES = {name: code + 8 for name, code in SCAN_CODES.items()}
_SPACE, _RIGHT_ALT = 65, 108
_ALT_GR = 0xFE03
_DEAD_KEYS = {0xFE50 + place: accent for place, accent in enumerate("`´^~¯˘˙¨˚˝ˇ¸˛")}  # noqa: RUF001
_CORE_KEYBOARD, _GROUP_SHIFT = 0x100, 13


def send_positions(window: Any, symbols: Mapping[str, int]) -> None:
    """Other keys keep their names under Shift too. Typed text is unchanged."""
    xlib = _xlib(window)
    if xlib is None:
        return
    from pyglet.window import key

    look_up = window._event_text_symbol
    by_keycode = {_KEYCODES[name]: symbol for name, symbol in symbols.items()}
    has_positions = _has_pc_keycodes(xlib, window)

    def by_position(event: Any) -> tuple[str | None, int]:
        text, symbol = look_up(event)
        keycode = event.xkey.keycode
        if has_positions and keycode in by_keycode:
            return text, by_keycode[keycode]
        if symbol:
            plain, found = xlib.XKeyEvent.from_buffer_copy(event.xkey), xlib.KeySym()
            plain.state &= xlib.Mod2Mask  # Num Lock alone
            xlib.XLookupString(plain, None, 0, byref(found), None)
            if (keycode, found.value) == (_RIGHT_ALT, _ALT_GR):
                symbol = key.RALT
            elif not key.symbol_string(found.value).isdecimal():  # a key that pyglet knows
                symbol = found.value
        return text, symbol

    window._event_text_symbol = by_position


def typed_characters(window: Any) -> dict[str, str] | None:
    xlib = _xlib(window)
    if xlib is None or not window._x_ic or not _has_pc_keycodes(xlib, window):
        return None
    state = (c_ubyte * 32)()  # an XkbStateRec, whose first byte says which layout is in use
    xlib._lib.XkbGetState(window._x_display, _CORE_KEYBOARD, state)
    press = xlib.XKeyEvent(
        type=xlib.KeyPress, display=window._x_display, state=state[0] << _GROUP_SHIFT
    )
    typed, text, keysym = {}, create_string_buffer(16), xlib.KeySym()
    for name, press.keycode in _KEYCODES.items():
        keysym.value = 0
        count = xlib.Xutf8LookupString(
            window._x_ic, press, text, len(text), byref(keysym), byref(c_int())
        )
        typed[name] = _DEAD_KEYS.get(keysym.value) or text.raw[:count].decode(errors="ignore")
    return typed


def forget_pressed_keys(window: Any) -> None:
    """Call it when releases will be missed, or pyglet drops each key's next press as a repeat."""
    getattr(window, "pressed_keys", set()).clear()


def _xlib(window: Any) -> Any:
    if not all(hasattr(window, name) for name in ("_event_text_symbol", "_x_display", "_x_ic")):
        return None
    try:
        from pyglet.libs.x11 import xlib
    except ImportError:
        return None
    return xlib


def _has_pc_keycodes(xlib: Any, window: Any) -> bool:
    """XQuartz and some remote desktops number their keys in another way."""
    return bool(xlib.XKeycodeToKeysym(window._x_display, _SPACE, 0) == ord(" "))
