"""What the name of a sound file says: `V8_2000_on.wav`, `pull 1500-6500.flac` or `skid2.ogg`."""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from carsim.audio.cue import MAX_RPM, SURFACES
from carsim.audio.packs.tables import MAX_CYLINDERS, MIN_LAYER_RPM, Load


def _by_word(**words: str) -> Mapping[str, str]:
    return MappingProxyType({word: name for name in words for word in words[name].split()})


# If a name has words for two voices, the first voice here wins: "tire_roll" is rolling.
_VOICES = _by_word(
    blow_off="blowoff bov dump wastegate",
    whine="whine transmission gearbox",
    scrape="scrape scraping grind",
    rolling="roll rolling",
    backfire="backfire pop crackle",
    landing="land landing",
    crack="crack",
    impact="impact crash hit bump collision thud",
    shift="shift gearshift gearchange upshift downshift gear",
    turbo="turbo spool whistle",
    boost="boost nitro nitrous",
    jump="jump hop",
    wind="wind",
    squeal="squeal skid screech slide drift tire tyre",
    ice="ice",
)
_SURFACES = _by_word(
    **{name: name for name in SURFACES}
    | {"asphalt": "asphalt road tarmac", "dirt": "dirt gravel mud"}
)
_LOADS = _by_word(
    off="off offload noload coast coasting decel overrun idle",
    mid="mid half part partial cruise",
    on="on onload load full power accel wot",
)
_ENGINE_WORDS = ("engine", "motor", "idle", "exhaust", "intake", "sweep", "ramp", "rev", "pull")
_UNUSED_WORDS = (
    "horn honk siren door start startup starter ignition stop shutdown shutoff stall "
    "indicator blinker wiper beep music menu click"
)
"""Sounds of a car or a game for which a pack has no voice."""
_GROUPED = re.compile(r"(?<![\d.,])(\d\d?)[.,'](\d{3})(?![\d.,]|k(?![a-qs-z]))")
_MODEL = re.compile(r"(?<![a-z])(?!on|at|to)[a-z]{1,2}\d{3,4}(?![\d.]|[ _-]?rpm)")
"""A car's name such as S2000 or GT500."""
_CYLINDERS = re.compile(
    r"(?<![a-z\d])(?:(?:v|r|i|l|w|inline|straight|flat|boxer)-?(\d\d?)(?![\d.]*\d\d|k)"
    r"|(\d\d?)[ _-]?cyl)"
)
_PERCENT = re.compile(r"(?:load|throttle)[ _-]?(\d{1,3})(?![\d.])|(?<![\d.])(\d{1,3}) ?(?:%|pct)")
_SHARE = re.compile(r"(?:load|throttle)[ _-]?([01][.,]\d+)")
_NUMBER = re.compile(
    r"(?P<before>rpm[ _-]?)?(?<![\d])(?:(?P<thousands>\d\d?(?:[.,]\d)?)k(?![a-qs-z])"
    r"|(?P<whole>\d{3,5})(?:\.\d+)?(?!\d|[ _]?(?:hz|cc|hp)))(?P<after>[ _-]?rpm)?"
)


class NameClues(NamedTuple):
    rpms: tuple[float, ...] = ()
    """One for a loop, and two for a sweep."""
    is_sure: bool = False
    """Whether the numbers are surely RPMs, and not a year or a model such as 911."""
    load: Load = "both"
    cylinders: int | None = None
    is_idle: bool = False
    voice: str | None = None
    surface: str | None = None
    is_unused: bool = False
    """Whether it is a sound that no pack plays, such as a horn."""


def clues_in(path: Path, folder: Path) -> NameClues:
    """Folders between `folder` and the file count too, as in `on/2000.wav`."""
    parts = path.relative_to(folder).with_suffix("").parts
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", " ".join(parts)).lower()
    text = re.sub(r"(blow|no)[ _-](off|load)", r"\1\2", text)
    words = re.findall("[a-z]+", text)
    words += [word.removesuffix(plural) for word in words for plural in ("s", "es") if word[3:]]
    load = _load(text, words)
    numbers = _GROUPED.sub(r"\1\2", _PERCENT.sub(" ", _SHARE.sub(" ", text)))
    rpms, is_sure = _rpms(_MODEL.sub(" ", numbers))
    if not rpms:  # "r3000" may be an RPM after all, so let the sound decide
        rpms = _rpms(numbers)[0][-1:]
    voice, surface = _first(_VOICES, words), _first(_SURFACES, words)
    is_engine = is_sure or not set(words).isdisjoint(_ENGINE_WORDS)
    if (voice or surface) and (not is_engine or (not rpms and voice in ("backfire", "shift"))):
        voice = voice or "rolling"
        on_it = voice == "rolling" or (voice == "squeal" and surface != "asphalt")
        return NameClues(voice=voice, surface=surface if on_it else None)
    cylinders = cylinders_in(text) or cylinders_in(folder.name)
    is_unused = not (is_sure or {"idle", "sweep", "ramp", "pull"} & set(words)) and any(
        word in words for word in _UNUSED_WORDS.split()
    )
    return NameClues(rpms, is_sure, load, cylinders, "idle" in words, is_unused=is_unused)


def cylinders_in(name: str) -> int | None:
    numbers = (int(found[1] or found[2]) for found in _CYLINDERS.finditer(name.lower()))
    return next((number for number in numbers if 3 <= number <= MAX_CYLINDERS), None)


def _first(names: Mapping[str, str], words: Iterable[str]) -> str | None:
    return next((name for word, name in names.items() if word in words), None)


def _load(text: str, words: list[str]) -> Load:
    if share := _SHARE.search(text):
        return min(float(share[1].replace(",", ".")), 1.0)
    if (percent := _PERCENT.search(text)) and (number := int(percent[1] or percent[2])) <= 100:
        return 1.0 if percent[1] == "1" else number / 100
    return _first(_LOADS, words) or "both"


def _rpms(text: str) -> tuple[tuple[float, ...], bool]:
    """The likeliest RPMs: two joined numbers, or one beside "rpm", or a round one, or any."""
    found = []
    for match in _NUMBER.finditer(text):
        rpm = float(match["whole"] or 1000 * float(match["thousands"].replace(",", ".")))
        if MIN_LAYER_RPM <= rpm <= MAX_RPM:
            found.append((match, rpm))
    # Two numbers with only a space between them are a sweep if a word says so.
    joint = r"[ _-]*(to|-|–)[ _-]*" + ("|[ _]+" if re.search("sweep|ramp|pull", text) else "")
    for (one, first), (other, second) in pairwise(found):
        are_joined = re.fullmatch(joint, text[one.end() : other.start()])
        if are_joined and first % 50 == second % 50 == 0 and first != second:
            return (first, second), True
    for is_sure, rpms in (
        (True, [rpm for match, rpm in found if match["before"] or match["after"]]),
        (True, [rpm for _, rpm in found if rpm % 50 == 0]),
        (False, [rpm for _, rpm in found]),
    ):
        if rpms:
            return (rpms[-1],), is_sure
    return (), False
