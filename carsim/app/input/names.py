"""The names of keys and gamepad inputs. Checking them needs no display, so pyglet stays out."""

import sys
from string import ascii_lowercase, digits

SIGNS = {
    "apostrophe": "'", "backslash": "\\", "bracketleft": "[", "bracketright": "]", "comma": ",",
    "equal": "=", "grave": "`", "minus": "-", "period": ".", "semicolon": ";", "slash": "/",
    "less": "<",
}  # fmt: skip
"""`less` is the key beside left Shift that US keyboards lack."""

SCAN_CODES = {
    name: first + place
    for first, row in {
        0x02: (*"1234567890", "minus", "equal"),
        0x10: (*"qwertyuiop", "bracketleft", "bracketright"),
        0x1E: (*"asdfghjkl", "semicolon", "apostrophe", "grave"),
        0x2B: ("backslash", *"zxcvbnm", "comma", "period", "slash"),
        0x56: ("less",),
    }.items()
    for place, name in enumerate(row)
}
"""What a PC keyboard sends for each position, whatever the layout."""

TYPING_KEYS = (*ascii_lowercase, *digits, *SIGNS)
"""The keys that layouts move around. Each is named for what it types on a US keyboard."""

FULLSCREEN_KEY = "f11"
"""It has this job in every window, and so can have no other."""
FULLSCREEN_LABEL = "Ctrl+Cmd+F" if sys.platform == "darwin" else "F11"
"""macOS takes F11 to show the desktop."""
SHORTCUT_LABEL = "Cmd" if sys.platform == "darwin" else "Ctrl"

KEYS = (
    *TYPING_KEYS,
    "up", "down", "left", "right", "space", "tab", "enter", "escape", "backspace",
    "insert", "delete", "home", "end", "pageup", "pagedown", "pause",
    "lshift", "rshift", "lctrl", "rctrl", "lalt", "ralt",
    *(f"f{number}" for number in range(1, 13) if f"f{number}" != FULLSCREEN_KEY),
    *(f"num_{name}" for name in (*digits, "add", "subtract", "multiply", "divide", "enter")),
)  # fmt: skip
"""pyglet's names, in lower case."""

PAD_INPUTS = (
    "a", "b", "x", "y", "back", "start", "guide",
    "left_bumper", "right_bumper", "left_trigger", "right_trigger",
    "left_stick_click", "right_stick_click",
    *(f"{part}_{way}" for part in ("left_stick", "right_stick", "dpad")
      for way in ("left", "right", "up", "down")),
)  # fmt: skip

_SIDED = {
    side[0] + key: f"{side}_{key}" for side in ("left", "right") for key in ("shift", "ctrl", "alt")
}
_OTHER_SPELLINGS = {sign: name for name, sign in SIGNS.items()}
_OTHER_SPELLINGS |= {"esc": "escape", "return": "enter"}
_OTHER_SPELLINGS |= {long: short for short, long in _SIDED.items()}
_OTHER_SPELLINGS |= {"loption": "lalt", "left_option": "lalt"}
_OTHER_SPELLINGS |= {"roption": "ralt", "right_option": "ralt"}


def canonical(typed: str) -> str:
    """The name that a user means by "Left Trigger", "Esc" or "."."""
    name = "_".join(typed.lower().split())
    return _OTHER_SPELLINGS.get(name, name)


def label(name: str) -> str:
    """A name as the window shows it. For a key, pass what `Keycaps.printed` gives."""
    if len(name) == 1:
        return name.upper() if name.upper().lower() == name else name  # ß has no capital
    words = (
        _SIDED.get(name, name).replace("_", " ").replace("dpad", "d-pad").replace("page", "page ")
    )
    return SIGNS.get(name) or words.capitalize()
