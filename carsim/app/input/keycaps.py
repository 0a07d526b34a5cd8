"""What is printed on the user's keys.

A key's name is its position: "w" is the key that has W on a US keyboard. On AZERTY that key has Z.
"""

import sys
import unicodedata
from collections.abc import Iterable, Mapping
from string import ascii_lowercase

from carsim.app.input.names import SIGNS, TYPING_KEYS

_END_OF_FONT = 0x530
"""The window's font has Latin, Greek and Cyrillic. Other keyboards carry Latin letters too."""
_ON_A_MAC = {"lalt": "left_option", "ralt": "right_option"}


class Keycaps:
    def __init__(self, typed: Mapping[str, str] | None = None) -> None:
        """`typed` has the character that each position types. The default is a US keyboard."""
        typed = {name: SIGNS.get(name, name) for name in TYPING_KEYS} if typed is None else typed
        self._typed = {name: text.lower() for name, text in typed.items() if len(text) == 1}
        self._positions = {text: name for name, text in reversed(self._typed.items())}

    @property
    def moves_keys(self) -> bool:
        """Whether any letter or sign is elsewhere than on a US keyboard."""
        return any(self.position(name) != name for name in TYPING_KEYS)

    def printed(self, name: str) -> str:
        """What to call the key at this position, as an argument for `names.label`."""
        if sys.platform == "darwin" and name in _ON_A_MAC:
            return _ON_A_MAC[name]
        text = self._typed.get(name, "")
        if name.isdecimal() and name not in self._positions:
            return name  # AZERTY types its digits with Shift, but they are printed there too
        is_visible = text and unicodedata.category(text)[0] in "LNPS"
        return text if is_visible and ord(text) < _END_OF_FONT else name

    def position(self, name: str) -> str:
        """The key that types this letter or sign. If none does, the key at its US position."""
        return self._positions.get(SIGNS.get(name, name), name)

    def positions(self, names: Iterable[str]) -> dict[str, str]:
        """The position of each. Where two names lead to one key, the one that it types has it."""
        by_position: dict[str, str] = {}
        for name in sorted(names, key=lambda name: SIGNS.get(name, name) not in self._positions):
            by_position.setdefault(self.position(name), name)
        return {name: position for position, name in by_position.items()}

    def letter(self, name: str) -> str:
        """The Latin letter of the key at this position, for shortcuts such as Ctrl+Z.

        On a Russian keyboard that is the US letter. A key with no letter keeps its name, unless
        that is the name of a letter on another key.
        """
        text = self._typed.get(name, "")
        if text and text in ascii_lowercase:
            return text
        return "" if len(name) == 1 and name.isalpha() and name in self._positions else name
