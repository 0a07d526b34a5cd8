"""Describes today's names in the form in which `surface/` holds the released ones."""

import inspect
import json
from pathlib import Path

import numpy as np

from carsim import Controls

ANYTHING = None
"""In a listing, this stands for a value that need only exist."""

_KINDS = {
    inspect.Parameter.POSITIONAL_ONLY: "positional",
    inspect.Parameter.POSITIONAL_OR_KEYWORD: "either",
    inspect.Parameter.VAR_POSITIONAL: "*",
    inspect.Parameter.KEYWORD_ONLY: "keyword",
    inspect.Parameter.VAR_KEYWORD: "**",
}


def released(name):
    return json.loads((Path(__file__).parent / f"surface/{name}.json").read_text("utf-8"))


def lost(before, now, place=""):
    """Where `now` lacks or differs from something in `before`. Its tables may have more keys."""
    if before is ANYTHING:
        return []
    if not (isinstance(before, dict) and isinstance(now, dict)):
        return [] if before == now else [f"{place}: was {before!r}, is {now!r}"]
    faults = [f"{place}/{key}: gone" for key in before if key not in now]
    for key in before.keys() & now.keys():
        faults += lost(before[key], now[key], f"{place}/{key}")
    return faults


def arguments(function):
    """By name: the kind, the place if it can be given by position, and any default."""
    described = {}
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        kind = _KINDS[each.kind]
        if kind in ("*", "**"):
            described[kind] = {"place": place} if kind == "*" else {}
            continue
        entry = described[each.name] = {} if kind == "positional" else {"by_name": True}
        if kind != "keyword":
            entry["place"] = place
        if each.default is not each.empty:
            entry["default"] = _spelled(each.default)
    return described


def _spelled(default):
    if isinstance(default, Controls):
        return repr(tuple(default))
    return default.__name__ if callable(default) else repr(default)


def fields(record):
    """Of a NumPy record: the kind and shape of each, and the fields of those that are records."""
    return {
        name: {"shape": list(record[name].shape)}
        | ({"fields": fields(base)} if (base := record[name].base).names else {"kind": base.kind})
        for name in record.names
    }


def environment(env):
    layout = env.unwrapped.layout
    spaces = {"action_space": env.action_space, "observation_space": env.observation_space}
    return {
        **{
            name: [list(s.shape), str(s.dtype), np.unique([s.low, s.high]).tolist()]
            for name, s in spaces.items()
        },
        "layout": fields(layout),
        "offsets": _offsets(layout),
        "render_modes": dict.fromkeys(env.metadata["render_modes"], True),
        "render_fps": env.metadata["render_fps"],
        "gym": env.unwrapped.sim.gym.name,
        "info": json_types(env.reset(seed=1)[1]),
    }


def _offsets(record):
    """An agent that was trained on the flat vector needs each number to stay in its place."""
    names = record.names or ()
    return {name: [record.fields[name][1], _offsets(record[name].base)] for name in names}


def commands(command, line="carsim"):
    """For this command and each below it: its flags, and its other arguments by their place."""
    options, places = {}, 0
    for each in command.params:
        entry = {"switch": getattr(each, "is_flag", False), "many": each.multiple or each.nargs < 0}
        if not each.required:
            entry["optional"] = True
        if each.default is not None:
            entry["default"] = str(each.default)
        if each.param_type_name == "argument":
            options[str(places := places + 1)] = entry
        else:
            options |= dict.fromkeys([*each.opts, *each.secondary_opts], entry)
    described = {line: options}
    for name, below in getattr(command, "commands", {}).items():
        described |= commands(below, f"{line} {name}")
    return described


def json_types(value):
    """The keys of a document, and the type of each value. A list's first item stands for all."""
    if isinstance(value, dict):
        return {key: json_types(each) for key, each in value.items()}
    if isinstance(value, list):
        return {"[]": json_types(value[0])} if value else {}
    if value is None:
        return ANYTHING
    return "number" if type(value) in (int, float) else type(value).__name__
