"""What a study is and what came of it: the contents of its file."""

import unicodedata
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

from carsim.car.parameters import PARAMETERS
from carsim.lab.ranges import from_json
from carsim.parameters import Value

FORMAT = "carsim study"
VERSION = 2
"""A study that has no questions of its own and no lap times is still written as version 1."""
MAX_TUNES = 400
MAX_PASSES = 25
MAX_PLAYERS = 1000
MAX_SECONDS = 600
MAX_NAME = 100
MAX_QUESTIONS = 10
MAX_CHOICES = 8
"""Tunes that a player can be asked to choose among."""
RATINGS = range(1, 8)
NATURALNESS = "Naturalness"
"""The rating that every study has, from artificial to natural."""
PERSON = "person"

_SINCE_VERSION_2 = ("by_lap_time", "ratings", "choices", "lap_s")


def _plain(text: str) -> str:
    if any(unicodedata.category(each) in ("Cc", "Cs", "Zl", "Zp") for each in text):
        raise ValueError("it must be one line of text, without control characters")
    return text


def _parameters(values: dict[str, Value]) -> dict[str, Value]:
    return PARAMETERS.check(values)


Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME), AfterValidator(_plain)]
Label = Annotated[str, Field(min_length=1, max_length=1000), AfterValidator(_plain)]
Rating = Annotated[int, Field(ge=RATINGS[0], le=RATINGS[-1])]
Count = Annotated[int, Field(ge=0, le=2**32)]
StoredValue = Annotated[Value, BeforeValidator(from_json)]
Values = Annotated[dict[str, StoredValue], AfterValidator(_parameters)]


class _Part(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, allow_inf_nan=False)

    @model_serializer(mode="wrap")
    def _without_unused(self, serialize: SerializerFunctionWrapHandler) -> dict[str, object]:
        fields: dict[str, object] = serialize(self)
        return {key: value for key, value in fields.items() if value or key not in _SINCE_VERSION_2}


class Candidate(_Part):
    name: Label
    changes: Values
    """The values that differ from the design's base."""


class Factor(_Part):
    """One axis of a grid. In the list of candidates, the last factor changes fastest."""

    name: Label
    unit: str
    levels: list[StoredValue] = Field(min_length=1)


class Design(_Part):
    gym: Label
    """A built-in name, or a path from the study's folder."""
    gym_digest: Name
    seed: Count
    seconds: float = Field(ge=1, le=MAX_SECONDS)
    practice_s: float = Field(ge=0, le=MAX_SECONDS)
    passes: int = Field(ge=1, le=MAX_PASSES)
    camera: Literal["chase", "bonnet"]
    base: Values
    factors: list[Factor]
    candidates: list[Candidate] = Field(min_length=2, max_length=MAX_TUNES)
    by_lap_time: bool = False
    """A pass is one lap, and `seconds` is the time allowed for it."""
    ratings: list[Name] = Field(default=[], max_length=MAX_QUESTIONS)
    """Questions after each pass, beside naturalness."""
    choices: list[Name] = Field(default=[], max_length=MAX_QUESTIONS)
    """Questions after each round, whose answer is one of the tunes."""

    @property
    def version(self) -> Literal[1, 2]:
        return 2 if self.by_lap_time or self.ratings or self.choices else 1

    @property
    def turns(self) -> int:
        """How many scored passes a player drives."""
        return self.passes * len(self.candidates)

    @model_validator(mode="after")
    def _fills_its_grid(self) -> Self:
        size = 1
        for factor in self.factors:
            size *= len(factor.levels)
        if self.factors and size != len(self.candidates):
            raise ValueError(f"its grid has {size} tunes, but it lists {len(self.candidates)}")
        if self.choices and len(self.candidates) > MAX_CHOICES:
            raise ValueError(f"a player can choose among at most {MAX_CHOICES} tunes")
        if len({NATURALNESS, *self.ratings, *self.choices}) <= len(self.ratings + self.choices):
            raise ValueError("each question may be asked only once")
        return self


class Pass(_Part):
    score: Count
    seconds: float = Field(ge=0, le=MAX_SECONDS + 1)
    crash: str = Field(max_length=MAX_NAME)
    """Empty if the time ran out, or the lap was finished."""
    rating: Rating | None = None
    """The rating of naturalness."""
    lap_s: float | None = Field(default=None, gt=0, le=MAX_SECONDS + 1)
    ratings: list[Rating] = []
    """The answers given so far to the design's `ratings`."""
    choices: list[Count] = []
    """The answers to the design's `choices`, on a round's last pass.

    Each is a candidate's index.
    """

    @property
    def answers(self) -> list[int]:
        """In the order asked."""
        return [*([self.rating] if self.rating else []), *self.ratings, *self.choices]


class Participant(_Part):
    id: Name
    """Tells apart two people with the same name, and identifies one person across copies."""
    name: Name
    driver: Name
    """PERSON, or the built-in driver."""
    first_seed: Count
    """Added to the design's seed."""
    order: list[Count]
    """The candidate behind each letter."""
    passes: list[Pass]
    """In the order driven: A B C, A B C."""
    abandoned: Count = 0
    """Scored passes that were left before their end, and so driven again."""


class Study(_Part):
    format: Literal["carsim study"] = "carsim study"
    version: Literal[1, 2] = 1
    design: Design
    players: list[Participant] = Field(max_length=MAX_PLAYERS)

    def is_done(self, player: Participant) -> bool:
        return len(player.passes) == self.design.turns

    def having(self, player: Participant) -> "Study":
        """A copy with this player added, or replaced if they are already in it."""
        players = {each.id: each for each in (*self.players, player)}
        return self.model_copy(update={"players": list(players.values())})

    @model_validator(mode="after")
    def _players_fit(self) -> Self:
        if len({player.id for player in self.players}) < len(self.players):
            raise ValueError("a player is listed twice")
        for player in self.players:
            if sorted(player.order) != list(range(len(self.design.candidates))):
                raise ValueError(f'the order of "{player.name}" must have each tune once')
            if len(player.passes) > self.design.turns:
                raise ValueError(f'"{player.name}" has more passes than the study')
            if not all(map(self._was_asked, player.passes)):
                raise ValueError(f'"{player.name}" has an answer that fits no question')
        return self

    def _was_asked(self, done: Pass) -> bool:
        design = self.design
        is_short = len(done.ratings) <= len(design.ratings)
        is_short &= len(done.choices) <= len(design.choices)
        return is_short and all(tune < len(design.candidates) for tune in done.choices)
