"""`carsim params`: every parameter, as text, JSON or the reference page."""

import json
import shutil
import textwrap
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from carsim.cli import options
from carsim.cli.outputs import print_json
from carsim.errors import InputError
from carsim.parameters import MAX_POINTS, Parameter, Value

if TYPE_CHECKING:
    from carsim.car.tune import Tune

Markdown = Annotated[bool, typer.Option("--markdown", help="Print the reference page.")]

_INTRODUCTION = """\
# Parameters

Every parameter of the car, with its value in `{car}`. Change one with `--set KEY=VALUE`, with its
slider in the window (Tab), or in a car file. `carsim params --markdown` prints this page.

A unit that starts with × is a multiplier: `× natural` is relative to a solid box of the car's size.
A `share` is a fraction, so 0.5 means half. [The model](model.md) has the equations.
"""


def params(
    car: options.Car = "arcade",
    settings: options.Settings = None,
    seed: options.Seed = 0,  # changes no parameter, but lets one set of options serve all commands
    as_json: options.Json = False,
    markdown: Markdown = False,
) -> None:
    """List every parameter with its value, unit, range and effect."""
    from carsim.car.parameters import PARAMETERS

    if as_json and markdown:
        raise InputError("--json and --markdown are two formats. Give only one of them.")
    tune = options.chosen_tune(car, settings)
    if as_json:
        print_json({key: _entry(PARAMETERS[key], tune.values[key]) for key in PARAMETERS})
    else:
        typer.echo(_page(tune) if markdown else _listing(tune))


def _entry(declared: Parameter, value: Value) -> dict[str, object]:
    entry: dict[str, object] = {
        "value": value,
        "default": declared.default,
        "unit": declared.unit,
        "help": declared.help,
    }
    if declared.is_number or declared.is_curve:
        entry |= {"min": declared.low, "max": declared.high}
    if declared.is_curve:
        entry["max_points"] = MAX_POINTS
    if declared.choices:
        entry["choices"] = declared.choices
    return entry


def _listing(tune: "Tune") -> str:
    from carsim.car.parameters import PARAMETERS

    width = max(40, min(100, shutil.get_terminal_size((100, 24)).columns))
    lines = []
    for key, declared in PARAMETERS.items():
        value = tune.values[key]
        setting = f"{key} = {_spelled(value)} {declared.unit}".rstrip()
        default = "" if value == declared.default else f"; default {_spelled(declared.default)}"
        lines.append(f"{setting}  ({_allowed(declared)}{default})")
        lines += textwrap.wrap(
            declared.help, width, initial_indent="    ", subsequent_indent="    "
        )
    return "\n".join(lines)


def _page(tune: "Tune") -> str:
    from carsim.car.parameters import PARAMETERS

    lines = _INTRODUCTION.format(car=tune.name).splitlines()
    for group, keys in groupby(PARAMETERS, lambda key: key.partition(".")[0]):
        lines += ["", f"## {group.capitalize()}", ""]
        lines += ["| Key | Value | Unit | Allowed | Effect |", "|---|---|---|---|---|"]
        for key in keys:
            declared = PARAMETERS[key]
            value = _spelled(tune.values[key])
            cells = (f"`{key}`", value, declared.unit, _allowed(declared), declared.help)
            lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(lines)


def _allowed(declared: Parameter) -> str:
    return f"{declared.low:g} to {declared.high:g}" if declared.is_number else declared.rule


def _spelled(value: Value) -> str:
    """As in a car file."""
    return f"{value:.12g}" if isinstance(value, float) else json.dumps(value, ensure_ascii=False)
