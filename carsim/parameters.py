"""A parameter is declared once. Validation, `--set`, sliders and the reference derive from that."""

import dataclasses
import json
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeVar

from carsim.colors import COLOR_RULE, color_parts
from carsim.errors import InputError, located, unknown

Curve = tuple[tuple[float, float], ...]
"""Points of (speed in m/s, value), in order of speed."""
Value = float | int | bool | str | Curve
V = TypeVar("V", float, int, bool, str, Curve)

MAX_POINTS = 16
MAX_CURVE_MPS = 200.0

_SWITCH = {"true": True, "on": True, "yes": True, "1": True}
_SWITCH |= {"false": False, "off": False, "no": False, "0": False}


@dataclass(frozen=True)
class Parameter:
    """One setting. The type of its default is its type; `low` and `high` bound a number,
    or the values of a curve.
    """

    default: Value
    help: str
    unit: str = ""
    low: float = 0.0
    high: float = 0.0
    choices: tuple[str, ...] = ()
    is_color: bool = False
    """It is text: "#rrggbb", or "" for none."""

    @property
    def is_number(self) -> bool:
        return not isinstance(self.default, bool | str | tuple)

    @property
    def is_curve(self) -> bool:
        return isinstance(self.default, tuple)

    @property
    def is_logarithmic(self) -> bool:
        """Whether its slider is logarithmic.

        On a linear one, the low values would be too cramped.
        """
        return self.low > 0.0 and self.high / self.low >= 15.0

    def parse(self, value: object) -> Value | None:
        """Converts a value, or typed text, to this parameter's type. None if it is not allowed."""
        if self.is_curve or self.is_color:
            try:
                return self._curve(value) if self.is_curve else _color(value)
            except ValueError:
                return None
        word = str(value).strip().lower()
        if isinstance(self.default, bool):
            return _SWITCH.get(word)
        if self.choices:
            return word if word in self.choices else None
        if isinstance(self.default, str):
            return value if isinstance(value, str) and (word or not self.default) else None
        if isinstance(value, bool) or not isinstance(value, Real | str):
            return None
        try:
            number = float(value)
        except (ValueError, OverflowError):
            return None
        if math.isnan(number) or not self.low <= number <= self.high:
            return None
        if isinstance(self.default, int):
            return int(number) if number.is_integer() else None
        return number

    def fault(self, value: object) -> str:
        """Why `parse` refuses a value. The text is meant to follow the key in a sentence."""
        try:
            if self.is_curve:
                self._curve(value)
            elif self.is_color:
                _color(value)
        except ValueError as error:
            return f"{str(error).removesuffix('.')}.".replace("?.", "?")
        return f"must be {self.rule}, not {value!r:.60}."

    def _curve(self, value: object) -> Curve:
        """Raises ValueError with what is wrong, and with which point."""
        points = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(value, str):
            with suppress(ValueError, RecursionError):
                points = json.loads(value.strip() or "[]")
        if not isinstance(points, list | tuple):
            raise ValueError(f"must be {self.rule}, not {value!r:.60}")
        if len(points) > MAX_POINTS:
            raise ValueError(f"has {len(points)} points, and the limit is {MAX_POINTS}")
        curve: list[tuple[float, float]] = []
        for number, point in enumerate(points, 1):
            place = f"has a bad point {number}, {point!r:.60}:"
            parts = point if isinstance(point, list | tuple) else ()
            if len(parts) != 2 or any(
                isinstance(p, bool) or not isinstance(p, Real) for p in parts
            ):
                raise ValueError(f"{place} it must be [speed_mps, value], as two numbers")
            if not 0 <= parts[0] <= MAX_CURVE_MPS:
                raise ValueError(f"{place} its speed must be from 0 to {MAX_CURVE_MPS:g} m/s")
            if not self.low <= parts[1] <= self.high:
                span = f"{self.low:g} to {self.high:g} {self.unit}"
                raise ValueError(f"{place} its value must be from {span}")
            if curve and parts[0] <= curve[-1][0]:
                raise ValueError(
                    f"{place} it is out of order. Speeds must rise from point to point"
                )
            curve.append((float(parts[0]), float(parts[1])))
        return tuple(curve)

    @property
    def rule(self) -> str:
        """What is allowed, in words."""
        if isinstance(self.default, bool):
            return "true or false"
        if self.choices:
            return " or ".join(f'"{choice}"' for choice in self.choices)
        if self.is_curve:
            span = f"{self.low:g} to {self.high:g} {self.unit}"
            return f"[[speed_mps, value], ...] with values from {span}"
        if self.is_color:
            return COLOR_RULE
        if isinstance(self.default, str):
            return "a name or a path"
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        return f"{kind} from {self.low:g} to {self.high:g} {self.unit}".rstrip()


def parameter(
    default: V,
    *,
    help: str,
    unit: str = "",
    low: float = 0.0,
    high: float = 0.0,
    choices: tuple[str, ...] = (),
    is_color: bool = False,
) -> V:
    """Declares a field of a dataclass as a parameter."""
    declared = Parameter(default, help, unit, low, high, choices, is_color)
    return dataclasses.field(default=default, metadata={"parameter": declared})


class Schema(Mapping[str, Parameter]):
    """The parameters of a dataclass and of the dataclasses within it, by dotted key."""

    def __init__(self, defaults: Any) -> None:
        self._defaults = defaults
        self._declared = dict(_declarations(defaults, ""))

    def __getitem__(self, key: str) -> Parameter:
        return self._declared[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._declared)

    def __len__(self) -> int:
        return len(self._declared)

    def defaults(self) -> dict[str, Value]:
        return {key: declared.default for key, declared in self.items()}

    def non_defaults(self, values: Mapping[str, Value]) -> dict[str, Value]:
        """The values that differ from the defaults.

        Adding a parameter later doesn't change them.
        """
        defaults = self.defaults()
        return {key: values[key] for key in sorted(values) if values[key] != defaults.get(key)}

    def check(self, values: Mapping[str, object], where: str = "") -> dict[str, Value]:
        """Valid values by dotted key, from dotted keys or nested tables. Raises on any other."""
        if not isinstance(values, Mapping):
            raise InputError(located(where, f"give values by key in a dict, not {values!r:.60}."))
        checked: dict[str, Value] = {}
        for spelled, value in _flatten(values, "", self):
            key = spelled.lower()
            if key not in self:
                raise unknown("key", spelled, self, where)
            if key in checked:
                raise InputError(located(where, f'"{key}" is set twice. Keep one.'))
            parsed = self[key].parse(value)
            if parsed is None:
                problem = f'"{key}" {self[key].fault(value)}'
                raise InputError(located(where, problem))
            checked[key] = parsed
        return checked

    def build(self, values: Mapping[str, Value]) -> Any:
        """The dataclass, with checked `values` in place of its defaults."""
        return _filled(self._defaults, "", values)


def _color(value: object) -> str:
    value = value.tolist() if hasattr(value, "tolist") else value
    if value == "":
        return ""
    parts: Any = color_parts(list(value) if isinstance(value, tuple) else value)
    if not all(isinstance(part, int | float) and 0 <= part <= 1 for part in parts):
        raise ValueError(f"must be {COLOR_RULE}")
    return "#" + bytes(round(255 * part) for part in parts).hex()


def _declarations(group: Any, prefix: str) -> Iterator[tuple[str, Parameter]]:
    for field in dataclasses.fields(group):
        value = getattr(group, field.name)
        if dataclasses.is_dataclass(value):
            yield from _declarations(value, f"{prefix}{field.name}.")
        else:
            declared = field.metadata["parameter"]
            yield prefix + field.name, dataclasses.replace(declared, default=value)


def _flatten(
    table: Mapping[str, object], prefix: str, known: Schema
) -> Iterator[tuple[str, object]]:
    for name, value in table.items():
        key = prefix + str(name).strip()
        if isinstance(value, Mapping) and key.lower() not in known:
            yield from _flatten(value, key + ".", known)
        else:
            yield key, value


def _filled(group: Any, prefix: str, values: Mapping[str, Value]) -> Any:
    changes = {}
    for field in dataclasses.fields(group):
        key, value = prefix + field.name, getattr(group, field.name)
        nested = dataclasses.is_dataclass(value)
        changes[field.name] = (
            _filled(value, key + ".", values) if nested else values.get(key, value)
        )
    return dataclasses.replace(group, **changes)


def number_of(value: Value) -> float:
    """The value of a parameter that is known to be a number."""
    assert not isinstance(value, tuple)
    return float(value)


def in_full(value: Value) -> str:
    """A value as it would be typed after --set."""
    return (
        json.dumps(value, separators=(",", ":")) if isinstance(value, tuple) else str(value).lower()
    )


def in_short(value: Value) -> str:
    """A value shortened to six digits, or to its first 30 characters."""
    return f"{value:g}" if isinstance(value, float) else f"{in_full(value):.30}"
