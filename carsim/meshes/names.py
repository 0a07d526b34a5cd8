"""Compares the names in a mesh file, and says what they mean for the parts of a car."""

import re
import unicodedata

_WHEEL = re.compile(
    r"wheel|t[iy]res?\b|\b(whl|rad|reifen|roue|rueda|roda|ruota|koleso|колесо)\b|轮"
)
_NO_ROAD_WHEEL = re.compile(r"steering|\b(spare|lenkrad|volante?)\b")
_FIXED = re.compile(r"cal+iper|fender|guard|suspension|spring|shock|damper|arch(es)?\b|\bwells?\b")
_UNSEEN = re.compile(r"^(ucx|ubx|ucp|usp)\b|colonly\b|\b(collider|collision|shadow|lod [1-9])\b")
_FRONT = re.compile(r"\bfront|\b(head ?l[ia]|wind(shield|screen)|bonnet|hood\b|nose|steering)")
_REAR = re.compile(r"\b(rear(?! ?view)|back\b|tail|brake ?l[ia]|trunk|boot\b|spoiler|exhaust)")
_FRONT_WHEEL = re.compile(r"front|\b(f|fl|fr|lf|rf|fwd|vorne?|avant)\b")
_REAR_WHEEL = re.compile(r"rear|back|\b(b|rl|rr|lr|bl|br|lb|rb|hinten|arri[eè]re)\b")


def comparable(name: str) -> str:
    """The same for any letter case, and whether accents are stored apart (as on macOS) or not."""
    return unicodedata.normalize("NFC", name).lower()


def words(*names: str) -> str:
    """`WheelFL_01` gives `wheel fl 01`."""
    text = unicodedata.normalize("NFC", " ".join(name[:200] for name in names))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])", " ", text)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def names_wheel(name: str) -> bool:
    return bool(_WHEEL.search(words(name))) and not stays_on_body(name)


def stays_on_body(name: str) -> bool:
    """Whether the name is of a part that doesn't roll, even if it is round or near a wheel."""
    return bool(_NO_ROAD_WHEEL.search(words(name)) or _FIXED.search(words(name)))


def is_unseen(name: str) -> bool:
    """Whether the name is of a helper for a game engine, which should not be drawn."""
    return bool(_UNSEEN.search(words(name)))


def end_named(text: str, *, wheel: bool) -> int:
    """1 for the front, -1 for the rear and 0 for neither. `text` is from `words`."""
    front, rear = (_FRONT_WHEEL, _REAR_WHEEL) if wheel else (_FRONT, _REAR)
    return bool(front.search(text)) - bool(rear.search(text))
