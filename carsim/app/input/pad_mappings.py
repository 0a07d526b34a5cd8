"""Which button or axis of a gamepad is which input, from `gamecontrollerdb.txt` in the user folder.

The format is SDL's, which many games use. A line has a pad's GUID, its name, and pairs such as
`a:b0` (A is button 0) or `leftx:a0` (the left stick's x is axis 0).
"""

import os
import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from carsim.errors import InputError, unknown
from carsim.files.folders import user_folder
from carsim.files.reading import read_text
from carsim.files.writing import write_text

PadMapping = Mapping[str, str]
"""For each of PAD_INPUTS that a pad has, its source.

A source is a button (`b3`), a hat's direction (`h0.4`), one half of an axis (`+a1`, `-a1`), or a
whole axis from one end to the other (`a2`, and `a2~` the other way).
"""

MAX_BYTES = 8_000_000
"""The community's database of all known pads has under 1 MB."""
SOURCE = re.compile(r"b(0|[1-9]\d{0,3})|h\d\.[1248]|[+-]a(0|[1-9]\d{0,3})|a(0|[1-9]\d{0,3})~?")

_PLATFORM = {"win32": "Windows", "darwin": "Mac OS X"}.get(sys.platform, "Linux")
_INPUTS = {
    **{name: name for name in ("a", "b", "x", "y", "back", "start", "guide")},
    **{f"dp{way}": f"dpad_{way}" for way in ("up", "down", "left", "right")},
    **{
        theirs.format(side): f"{side}_{ours}"
        for side in ("left", "right")
        for theirs, ours in {
            "{}shoulder": "bumper", "{}trigger": "trigger", "{}stick": "stick_click",
            "-{}x": "stick_left", "+{}x": "stick_right", "-{}y": "stick_up", "+{}y": "stick_down",
        }.items()
    },
}  # fmt: skip
"""SDL's name for each of ours."""
_STICKS = ("leftx", "lefty", "rightx", "righty")
_UNUSED = re.compile(r"platform|crc|hint|sdk[<>]=|type|face|misc\d|paddle\d|touchpad")


def mappings_path() -> Path:
    return user_folder() / "gamecontrollerdb.txt"


def can_be_mapped(guid: str | None) -> bool:
    """An XInput pad has no GUID, and needs none: they all have one layout."""
    return bool(re.fullmatch(r"[0-9a-f]{32}", guid or ""))


def load_mapping(guid: str) -> PadMapping | None:
    """The user's mapping for a pad. Of several lines the last counts."""
    found = [(at, line) for at, line in enumerate(_lines(), 1) if _is_for(line, guid)]
    return _parsed(found[-1][1], f"{mappings_path()}, line {found[-1][0]}") if found else None


def built_in_mapping(guid: str) -> PadMapping | None:
    """What pyglet's database has for a pad."""
    from pyglet.input.controller_db import mapping_list

    line = next((line for line in mapping_list if line.startswith(guid)), None)
    return None if line is None else _parsed(line, None)


def save_mapping(guid: str, name: str, mapping: PadMapping | None) -> None:
    """Replaces this pad's line, or with None removes it. All other lines stay."""
    lines = [line for line in _lines() if not _is_for(line, guid)]
    if mapping is not None:
        pairs = (f"{key}:{source}" for key, source in _in_sdl_terms(mapping).items())
        name = " ".join(name.replace(",", " ").split())
        lines.append(",".join((guid, name, *pairs, f"platform:{_PLATFORM}", "")))
    write_text(mappings_path(), "".join(f"{line}\n" for line in lines))


def source_label(source: str) -> str:
    number = int(re.findall(r"\d+", source)[-1])
    if source[0] == "h":
        return "Hat " + {1: "up", 2: "right", 4: "down", 8: "left"}[number]
    if source[0] == "b":
        return f"Button {number}"
    return f"Axis {number}" + {"+": " +", "-": " -"}.get(source[0], ", inverted" * ("~" in source))


def _lines() -> list[str]:
    path = mappings_path()
    return read_text(path, MAX_BYTES).splitlines() if os.path.lexists(path) else []


def _fields(line: str) -> list[str]:
    """A line may be quoted, as it is in a program's source."""
    return ["".join(field.split()).strip('"').lower() for field in line.split(",")]


def _is_for(line: str, guid: str) -> bool:
    first = line.lstrip(' \t"')[:32].lower()
    if (first[:4], first[8:]) != (guid[:4], guid[8:]):  # between them, newer SDL has a checksum
        return False
    platforms = [field for field in _fields(line) if field.startswith("platform:")]
    return platforms in ([], _fields(f"platform:{_PLATFORM}"))


def _parsed(line: str, where: str | None) -> PadMapping:
    """A mistake raises if there is a `where` to name. Otherwise it is passed over."""
    mapping: dict[str, str] = {}
    fields = [field for field in _fields(line)[2:] if field]
    if where and "," not in line:
        raise InputError(f"{where}: separate the GUID, the name and the pairs with commas.")
    for field in fields:
        key, _, source = field.partition(":")
        if _UNUSED.fullmatch(key) or field == f"{key}:":
            continue
        if key not in (*_INPUTS, *_STICKS):
            if where:
                raise unknown("input", key, [*_INPUTS, *_STICKS], where)
        elif SOURCE.fullmatch(source) and (key not in _STICKS or source[0] == "a"):
            mapping |= _halves(key, source) if key in _STICKS else {_INPUTS[key]: source}
        elif where:
            examples = "a0 or a0~" if key in _STICKS else "b0, a2, +a1 or h0.4"
            raise InputError(f'{where}: "{field:.40}" needs a source such as {examples}.')
    return mapping


def _halves(stick: str, axis: str) -> Iterable[tuple[str, str]]:
    signs = "+-" if axis.endswith("~") else "-+"
    return [
        (_INPUTS[half + stick], sign + axis.rstrip("~"))
        for half, sign in zip("-+", signs, strict=True)
    ]


def _in_sdl_terms(mapping: PadMapping) -> dict[str, str]:
    pairs = {key: mapping[name] for key, name in _INPUTS.items() if name in mapping}
    for stick in _STICKS:
        low, high = pairs.get(f"-{stick}", ""), pairs.get(f"+{stick}", "")
        if low[1:] == high[1:] and {low[:1], high[:1]} == {"-", "+"}:
            del pairs[f"-{stick}"], pairs[f"+{stick}"]
            pairs[stick] = low[1:] + "~" * (low[0] == "+")
    return pairs
