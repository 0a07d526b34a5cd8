"""The tables that every export carries: the parameters and the built-in surfaces."""

import json
from dataclasses import fields

from carsim.car.parameters import Surfaces
from carsim.parameters import Parameter
from carsim.world.surfaces import BUILT_IN_SURFACES

SURFACE_KINDS = tuple(field.name for field in fields(Surfaces))
"""A rig's `like` is an index into these."""


def kind_of(parameter: Parameter) -> str:
    if parameter.choices:
        return "choice"
    kinds = {bool: "switch", int: "whole", float: "number", tuple: "curve", str: "text"}
    return kinds[type(parameter.default)]


def described(key: str, parameter: Parameter) -> dict[str, object]:
    """A parameter's table row, for a language whose literals look like JSON."""
    row: dict[str, object] = {"key": key, "kind": kind_of(parameter), "default": parameter.default}
    if parameter.is_number or parameter.is_curve:
        row |= {"low": parameter.low, "high": parameter.high, "unit": parameter.unit}
    if parameter.choices:
        row["choices"] = parameter.choices
    return row | {"help": parameter.help}


def default_number(parameter: Parameter) -> float:
    """A switch is 0 or 1, and a choice is its index."""
    default = parameter.default
    if isinstance(default, str):
        return float(parameter.choices.index(default)) if parameter.choices else 0.0
    return 0.0 if isinstance(default, tuple) else float(default)


def surface_rows() -> list[dict[str, object]]:
    return [
        {
            **{"name": surface.name, "like": SURFACE_KINDS.index(surface.like)},
            **{name: getattr(surface, name) for name in ("grip", "traction", "rolling", "boost")},
        }
        for surface in BUILT_IN_SURFACES
    ]


def spelled(value: object) -> str:
    """A number, switch, text or list, as all four languages write it."""
    return json.dumps(value, ensure_ascii=False)
