"""Key positions and the keyboard layout on Windows.

This needs pyglet's table of message handlers, which it does not document. Without that table the
keys are as pyglet's public events give them.
"""

import ctypes
import sys
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from carsim.app.input.names import SCAN_CODES

_PRESSES = (0x100, 0x104)  # WM_KEYDOWN, WM_SYSKEYDOWN
_RELEASES = (0x101, 0x105)  # WM_KEYUP, WM_SYSKEYUP
_WAS_DOWN = 1 << 30
_VK_PACKET = 0xE7
"""Text that another program sends. It comes from no key."""
_SCAN_CODE_TO_VIRTUAL_KEY = 1
_KEEP_DEAD_KEYS = 4
"""Asking what a key types must not disturb an accent that the user has begun."""


def send_positions(window: Any, symbols: Mapping[str, int]) -> None:
    handlers = getattr(window, "_event_handlers", {})
    by_scan_code = {SCAN_CODES[name]: symbol for name, symbol in symbols.items()}

    def handle(others: Callable[..., Any], message: int, virtual_key: int, details: int) -> Any:
        # The ninth bit marks the "extended" keys, such as the keypad's /, which reuse these codes.
        symbol = by_scan_code.get(details >> 16 & 0x1FF)
        if symbol is None or virtual_key == _VK_PACKET:
            return others(message, virtual_key, details)
        if message in _RELEASES:
            window.dispatch_event("on_key_release", symbol, 0)
        elif not details & _WAS_DOWN:
            window.dispatch_event("on_key_press", symbol, 0)
        return None

    for message in handlers.keys() & {*_PRESSES, *_RELEASES}:
        handlers[message] = partial(handle, handlers[message])


def typed_characters(_window: Any) -> dict[str, str] | None:
    if sys.platform != "win32":
        return None
    user32 = ctypes.WinDLL("user32")
    typed, text, nothing_held = {}, ctypes.create_unicode_buffer(8), (ctypes.c_ubyte * 256)()
    for name, code in SCAN_CODES.items():
        virtual_key = user32.MapVirtualKeyW(code, _SCAN_CODE_TO_VIRTUAL_KEY)
        count = user32.ToUnicode(virtual_key, code, nothing_held, text, len(text), _KEEP_DEAD_KEYS)
        typed[name] = text.value[: abs(count)]  # -1 is an accent
    return typed
