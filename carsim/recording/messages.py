"""What a run file says in JSON, and on which channel. docs/recordings.md describes the format.

A reader ignores keys that it doesn't know, so a key with a default can be added to any of these
without a new format version.
"""

import json
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AwareDatetime, Field, FiniteFloat, TypeAdapter

from carsim.parameters import Value
from carsim.sim.start import Start
from carsim.units import MAX_LAPS, TICK_HZ

FORMAT = 2
FORMAT_1_CONTROLS = ("throttle", "brake", "handbrake", "steer", "air_roll", "air_pitch", "air_yaw")
MAX_TICK = 2**40

T = TypeVar("T")
Tick = Annotated[int, Field(ge=0, le=MAX_TICK)]
Count = Annotated[int, Field(ge=0)]


class Topic(IntEnum):
    """The channels, by their fixed ids."""

    RUN = 1
    GYM = 2
    BLOCK = 3
    COMMAND = 4
    EVENT = 5
    CAR = 6
    SUMMARY = 7
    MODEL = 8
    GYM_PART = 9


@dataclass(frozen=True)
class Header:
    format: int
    build: str
    """The version of carsim that wrote it."""
    platform: str
    date: AwareDatetime
    gym: str
    car: str
    tune: dict[str, Value]
    cars: Annotated[int, Field(ge=1, le=256)]
    columns: Annotated[list[str], Field(min_length=1, max_length=10_000)]
    """The eight-byte parts of a car's record, in order, such as `wheels.0.point.2`."""
    whole: list[Count]
    """Which of them are integers. The others are floats."""
    tracked: list[Count]
    """Which of them the track holds."""
    driver: str = ""
    """What drove the first car. Empty for a person."""
    rewound: bool = False
    """It began in the middle of another run."""
    controls: Annotated[tuple[str, ...], Field(min_length=1, max_length=1000)] = FORMAT_1_CONTROLS
    """The names in each row of inputs."""
    prop_columns: Annotated[tuple[str, ...], Field(max_length=1000)] = ()
    """The eight-byte parts of a prop's record."""
    rival_kind: str = ""
    """Empty unless one was chosen."""
    race_laps: Annotated[int, Field(ge=0, le=MAX_LAPS)] | None = None
    """The same for the laps of a race. 0 is free driving."""


@dataclass(frozen=True)
class OwnTune:
    """The tune of cars that don't share the first car's."""

    cars: list[Annotated[int, Field(ge=1)]]
    """Their numbers."""
    car: str
    tune: dict[str, Value]
    """What differs from the header's."""
    preset: str = ""


@dataclass(frozen=True)
class Setting:
    """All that a snapshot holds beside the cars."""

    car: str
    tune: dict[str, Value]
    """What differs from the header's."""
    gym: Count
    """The number of a message on the gym channel."""
    seed: Annotated[int, Field(gt=-(2**63), lt=2**63)]
    start: Start
    preset: str = ""
    """The preset that the car is based on. It decides the colours."""
    own_tunes: list[OwnTune] = field(default_factory=list)


@dataclass(frozen=True)
class Command:
    """A change from outside, made before the step from `tick`."""

    tick: Tick
    name: Literal["set_tune", "set_gym", "restart", "recover", "put_back", "restore"]
    setting: Setting
    """The setting after the command."""
    car: Count = 0


@dataclass(frozen=True)
class Event:
    """Something for a timeline to mark."""

    tick: Tick
    kind: str
    """jump (at the landing), bottom_out, impact, crash, reset, sector, lap, or a command's name."""
    size: FiniteFloat = 0.0
    """Seconds in the air for a jump; m/s absorbed for a bottom-out or an impact; m/s at a crash;
    seconds for a sector or a lap."""
    text: str = ""
    """For a lap, why it is void."""

    @property
    def time_s(self) -> float:
        return self.tick / TICK_HZ


@dataclass(frozen=True)
class Summary:
    date: AwareDatetime
    gym: str
    car: str
    """The car that drove furthest."""
    ticks: Tick
    distance_m: FiniteFloat
    score: FiniteFloat
    """The highest that it reached."""
    ending: str
    """quit, finished, crash, restart, new gym or interrupted; `cut off` if the file has no end."""
    rewound: bool = False
    driver: str = ""
    digest: str = ""
    """The simulation's digest at the end, unless a restart ended it."""
    next_controls: list[FiniteFloat] = field(default_factory=list)
    """For the last row of telemetry, from which no step was taken. In the header's order."""
    models: list[str] = field(default_factory=list)
    """The hashes of the cars' models that the run uses."""
    gym_parts: list[str] = field(default_factory=list)
    """The hashes of its levels' parts."""
    laps_s: list[FiniteFloat] = field(default_factory=list)
    """The first car's, but for those that were void or rewound."""
    player: str = ""
    """The player's name, for a pass of a study."""

    @property
    def best_lap_s(self) -> float | None:
        return min(self.laps_s, default=None)

    @property
    def time_s(self) -> float:
        return self.ticks / TICK_HZ


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def encode(message: object) -> bytes:
    # Not pydantic's own JSON, which refuses a name that came from an undecodable file name.
    return json.dumps(message, default=_plain, separators=(",", ":")).encode()


def decode(kind: type[T], data: bytes) -> T:
    """Raises ValueError unless the JSON fits."""
    return checked(kind, parse(data))


def parse(data: bytes) -> Any:
    try:
        return json.loads(data, parse_constant=_refuse)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def checked(kind: type[T], value: object) -> T:
    result: T = _adapter(kind).validate_python(value)  # type: ignore[arg-type]
    return result


def schema(kind: type) -> bytes:
    return json.dumps(_adapter(kind).json_schema()).encode()


def _plain(value: Any) -> object:
    if hasattr(value, "isoformat"):
        return value.isoformat()
    return value.tolist() if hasattr(value, "tolist") else vars(value)


def _refuse(word: str) -> None:
    raise ValueError(f"{word} is no number")
