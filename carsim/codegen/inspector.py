"""Every parameter as a property for Godot's inspector, which takes its help from doc comments."""

import json
import math
import textwrap
from collections.abc import Iterator
from itertools import groupby

from carsim.car.parameters import PARAMETERS
from carsim.codegen.job import ADAPTERS
from carsim.parameters import Parameter

BAKED_KEYS = ("body.style", "body.color", "body.model", "sound.")
"""These parameters are baked into the model and the sound files at export."""


def inspector_source() -> str:
    lines = []
    for group, keys in groupby(PARAMETERS, lambda key: key.partition(".")[0]):
        lines += ["", f'@export_group("{group.capitalize()}", "{group}_")']
        for key in keys:
            lines += _property(key, PARAMETERS[key])
    template = (ADAPTERS / "parameters.gd").read_text(encoding="utf-8")
    return template.replace("# The properties go here.\n", "\n".join(lines[1:]) + "\n")


def _property(key: str, parameter: Parameter) -> Iterator[str]:
    remark = " It changes only with a new export." if key.startswith(BAKED_KEYS) else ""
    if parameter.is_curve:
        remark = f" Each point has the speed in m/s as x, and as y {_span(parameter)}."
    text = f"{key}: {parameter.help}{remark}".replace("[", "[lb]")
    yield from (f"## {line}" for line in textwrap.wrap(text, 97, break_on_hyphens=False))
    annotation, kind = _declaration(parameter)
    yield annotation
    yield f"var {key.replace('.', '_')}: {kind}:"
    yield "\tget:"
    yield f'\t\treturn _shown("{key}")'
    yield "\tset(value):"
    yield f'\t\t_edit("{key}", value)'


def _declaration(parameter: Parameter) -> tuple[str, str]:
    if parameter.is_curve:
        return "@export", "PackedVector2Array"
    if parameter.choices:
        return f"@export_enum({', '.join(map(json.dumps, parameter.choices))})", "String"
    if not parameter.is_number:
        return "@export", "bool" if isinstance(parameter.default, bool) else "String"
    is_whole = isinstance(parameter.default, int)
    finest = min((parameter.high - parameter.low) / 1000, abs(parameter.low) / 10 or math.inf)
    step = 1 if is_whole else 10.0 ** math.floor(math.log10(finest))
    hints = [
        f"{number:.10f}".rstrip("0").rstrip(".") for number in (parameter.low, parameter.high, step)
    ]
    hints += ['"exp"'] * (parameter.is_logarithmic and not is_whole)
    hints += [json.dumps(f"suffix:{parameter.unit}", ensure_ascii=False)] * bool(parameter.unit)
    return f"@export_range({', '.join(hints)})", "int" if is_whole else "float"


def _span(parameter: Parameter) -> str:
    return f"a value from {parameter.low:g} to {parameter.high:g} {parameter.unit}"
