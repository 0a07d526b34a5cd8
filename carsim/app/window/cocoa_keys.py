"""Key positions and the keyboard layout on macOS."""

import ctypes
from collections.abc import Mapping
from ctypes import byref, c_uint8, c_uint16, c_uint32, c_ulong, c_void_p
from typing import Any

KEY_CODES = {
    name: code
    for code, name in enumerate((
        *"asdfhgzxcv", "less", *"bqweryt123465", "equal", *"97", "minus", *"80", "bracketright",
        *"ou", "bracketleft", *"ip", "", *"lj", "apostrophe", "k", "semicolon", "backslash",
        "comma", "slash", *"nm", "period", "", "", "grave",
    ))
    if name
}  # fmt: skip
"""Apple's virtual key codes, which are positions. The gaps are Return, Tab and Space."""

_CARBON = "/System/Library/Frameworks/Carbon.framework/Carbon"
_FOR_DISPLAY, _NO_DEAD_KEYS = 3, 1


def send_positions(_window: Any, symbols: Mapping[str, int]) -> None:
    """pyglet looks a key's code up in this table first, and then asks what the key types."""
    try:
        from pyglet.libs.darwin.quartzkey import keymap
    except ImportError:
        return
    keymap.update({KEY_CODES[name]: symbol for name, symbol in symbols.items()})


def typed_characters(_window: Any) -> dict[str, str] | None:
    try:
        carbon = ctypes.CDLL(_CARBON)
        copy_source, get_property = (
            carbon.TISCopyCurrentKeyboardLayoutInputSource,
            carbon.TISGetInputSourceProperty,
        )
        copy_source.restype = get_property.restype = carbon.CFDataGetBytePtr.restype = c_void_p
        carbon.LMGetKbdType.restype = c_uint8
        wanted = c_void_p.in_dll(carbon, "kTISPropertyUnicodeKeyLayoutData")
    except (OSError, AttributeError, ValueError):
        return None
    if not (source := c_void_p(copy_source())):
        return None
    try:
        if not (data := c_void_p(get_property(source, wanted))):
            return None
        layout = c_void_p(carbon.CFDataGetBytePtr(data))
        return {name: _typed(carbon, layout, code) for name, code in KEY_CODES.items()}
    finally:
        carbon.CFRelease(source)


def _typed(carbon: ctypes.CDLL, layout: c_void_p, code: int) -> str:
    text, count = (c_uint16 * 4)(), c_ulong()
    failed = carbon.UCKeyTranslate(
        layout, c_uint16(code), c_uint16(_FOR_DISPLAY), c_uint32(0),
        c_uint32(carbon.LMGetKbdType()), c_uint32(_NO_DEAD_KEYS), byref(c_uint32()),
        c_ulong(len(text)), byref(count), text,
    )  # fmt: skip
    return "" if failed else "".join(map(chr, text[: count.value]))
