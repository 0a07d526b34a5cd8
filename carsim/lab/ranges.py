"""Reads the parameters and ranges that a sweep or a fit is given."""

import json
from typing import Any

from carsim.car.parameters import PARAMETERS
from carsim.errors import InputError, unknown
from carsim.parameters import Value, in_short, number_of


def physical_key(spelled: str, where: str) -> str:
    """A parameter that is a curve, or has a range or a set of choices."""
    key = spelled.strip().lower()
    if key not in PARAMETERS:
        raise unknown("key", spelled, PARAMETERS, where)
    if isinstance(PARAMETERS[key].default, str) and not PARAMETERS[key].choices:
        raise InputError(f'{where}: "{key}" changes no handling. Choose another parameter.')
    return key


def choices(key: str) -> tuple[Value, ...]:
    """Every value of a choice or a switch."""
    return PARAMETERS[key].choices or (False, True)


def checked(key: str, value: object, where: str) -> Value:
    return PARAMETERS.check({key: value}, where)[key]


def curves(key: str, text: str, where: str) -> list[Value]:
    """From curves with commas between them, as within them."""
    try:
        listed = json.loads(f"[{text}]")
    except (ValueError, RecursionError):
        listed = []
    if not listed:
        raise InputError(
            f"{where}: write whole curves, as in {key}=[[0,2],[25,15]],[[0,3],[25,20]]."
        )
    return [checked(key, curve, where) for curve in listed]


def from_json(value: Any) -> Any:
    """JSON gives a curve back as lists. This makes it equal to the curve that was stored."""
    if isinstance(value, list) and all(isinstance(point, list) for point in value):
        return tuple(map(tuple, value))
    return value


def in_label(value: Value) -> str:
    """Short, but a curve whole: two may differ only in their last point."""
    if isinstance(value, tuple):
        return f"[{', '.join(f'[{speed:g},{height:g}]' for speed, height in value)}]"
    return in_short(value)


def ends(key: str, low: str, high: str, where: str) -> tuple[float, float]:
    """The two ends of a range, as typed."""
    if not PARAMETERS[key].is_number:
        raise InputError(f'{where}: "{key}" is {PARAMETERS[key].rule}, so give it no range.')
    return number_of(checked(key, low, where)), number_of(checked(key, high, where))
