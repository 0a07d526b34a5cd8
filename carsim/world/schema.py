"""The kinds of value in a gym file, and how a table of them is checked."""

import json
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
)

from carsim.colors import color_parts
from carsim.errors import InputError, suggestion, unknown
from carsim.files.reading import BACKSLASH_REMEDY
from carsim.world.gym import Point
from carsim.world.surfaces import ROUGHNESS_CLASSES

MAX_COORDINATE_M = 1_000_000
MIN_LENGTH_M = 0.001
SMOOTH = "none"

_RULES = {
    "float_type": "must be a number, without quotes or a unit",
    "finite_number": "must be a finite number",
    "int_type": "must be a whole number",
    "bool_type": "must be true or false, without quotes",
    "string_type": "must be text in quotes",
    "string_too_short": "must not be empty",
    "string_too_long": "must have at most {max_length} characters",
    "greater_than": "must be more than {gt:,.10g}",
    "greater_than_equal": "must be at least {ge:,.10g}",
    "less_than": "must be less than {lt:,.10g}",
    "less_than_equal": "must be at most {le:,.10g}",
    "value_error": "{error}",
}


class Table(BaseModel):
    """A table of a gym file. Its fields are the keys."""

    # A schema is built on first use, since most gyms need only a few of them.
    model_config = ConfigDict(
        strict=True,
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        str_strip_whitespace=True,
        defer_build=True,
    )

    @classmethod
    def read(cls, table: Mapping[str, object], where: str) -> Self:
        """The checked table, or an InputError that names its first fault."""
        for key in table:
            if key not in cls.model_fields:
                raise unknown("key", key[:60], cls.model_fields, where)
        try:
            return cls.model_validate(table)
        except ValidationError as error:
            raise InputError(f"{where}: {_explained(error.errors()[0])}") from error


def _explained(fault: Mapping[str, Any]) -> str:
    rule = _RULES.get(fault["type"], "is not valid").format(**fault.get("ctx", {}))
    if not fault["loc"]:
        return rule
    key, *part = fault["loc"]
    if fault["type"] == "missing":
        return f'"{key}" is missing. Add it.'
    subject = f'part {part[0] + 1} of "{key}"' if part else f'"{key}"'
    return f"{subject} is {shown(fault['input'])}, but {rule.removesuffix('.')}.".replace("?.", "?")


def shown(value: object) -> str:
    """A value as it would be written in the file, shortened for a message."""
    if isinstance(value, bool):
        return str(value).lower()
    try:
        text = json.dumps(value, ensure_ascii=False) if isinstance(value, str) else str(value)
    except (ValueError, RecursionError):
        return "too large to show"
    return text if len(text) <= 60 else text[:57] + "..."


def parts(*forms: str) -> BeforeValidator:
    """Accepts a list whose length matches one of the forms, such as "x, y"."""

    def check(value: object) -> tuple[object, ...]:
        if isinstance(value, list) and any(len(value) == form.count(",") + 1 for form in forms):
            return tuple(value)
        rule = "must be " + " or ".join(f"[{form}]" for form in forms)
        too_long = isinstance(value, list) and all(len(value) > f.count(",") for f in forms)
        raise ValueError(
            f"{rule}. If a comma is a decimal mark, write a point" if too_long else rule
        )

    return BeforeValidator(check)


def one_of(*names: str) -> AfterValidator:
    """Accepts one of the names in any letter case, and gives it as it is spelled here."""

    def check(value: str) -> str:
        for name in names:
            if name.lower() == value.lower():
                return name
        hint = suggestion(value, names)
        rule = "must be one of " + ", ".join(f'"{name}"' for name in names)
        raise ValueError(f"{rule}. {hint}" if hint.endswith("?") else rule)

    return AfterValidator(check)


def _without_escapes(path: str) -> str:
    if min(path) < " ":
        raise ValueError(f"must not have a tab or a line break. {BACKSLASH_REMEDY}")
    return path


Name = Annotated[str, Field(min_length=1, max_length=100)]
FileName = Annotated[str, Field(min_length=1, max_length=4096), AfterValidator(_without_escapes)]
Length = Annotated[float, Field(ge=MIN_LENGTH_M, le=2 * MAX_COORDINATE_M)]
LengthOrZero = Annotated[float, Field(ge=0, le=2 * MAX_COORDINATE_M)]
Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE_M, le=MAX_COORDINATE_M)]
Angle = Annotated[float, Field(ge=-3600, le=3600)]
Share = Annotated[float, Field(ge=0, le=1)]
Position = Annotated[tuple[Coordinate, Coordinate, Coordinate], parts("x, y, z")]
Rotation = Annotated[tuple[Angle, Angle, Angle], parts("roll, pitch, yaw")]
Paint = Annotated[tuple[Share, Share, Share], BeforeValidator(color_parts)]
Roughness = Annotated[str, one_of(*ROUGHNESS_CLASSES, SMOOTH)]

ORIGIN: Point = (0.0, 0.0, 0.0)
