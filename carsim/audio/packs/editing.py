"""Changes the text of a pack file, and keeps its comments, its order and its spelling."""

import tomllib
from collections.abc import Mapping, MutableMapping
from functools import lru_cache
from typing import Any

import tomlkit
from tomlkit.items import AoT

from carsim.audio.packs.entries import Place
from carsim.audio.packs.finding import DEFAULT_PACK, find_pack
from carsim.files.reading import MAX_TOML_BYTES, read_text

Where = Place | str
"""A [[layer]], [[ramp]] or [[sample]]; a table such as "mix"; or "" for the top of the file."""
Changes = Mapping[Where, Mapping[str, object]]
"""New values by key. None removes a key."""
Keys = MutableMapping[str, Any]


def with_changes(text: str, changes: Changes) -> str:
    document = tomlkit.parse(text)
    for where, values in changes.items():
        for key, value in values.items():
            if value is not None:
                table = _table(document, where)
                table[_spelled(table, key)] = _as_lists(value)
            elif not (where and isinstance(where, str)) or _spelled(document, where) in document:
                table = _table(document, where)
                table.pop(_spelled(table, key), None)
    return tomlkit.dumps(document)


def without(text: str, *places: Place) -> str:
    document = tomlkit.parse(text)
    for kind, index in sorted(places, reverse=True):
        if len(_tables(document, kind)) == 1:
            del document[_spelled(document, kind)]
        else:
            del document[_spelled(document, kind)][index]
    return tomlkit.dumps(document)


def without_engine(text: str, cylinders: int, *, keep_comments: bool) -> str:
    """The text without its engine, ready for recordings. Those need no artificial waver."""
    top = dict.fromkeys(("description", "recipe", "layer")) | {"cylinders": cylinders}
    text = with_changes(text, {"": top, "effects": {"waver": None}})
    return text if keep_comments else tomlkit.dumps(tomllib.loads(text))


def with_tables(text: str, more: str) -> str:
    """The text with the [[tables]] of `more` appended."""
    document = tomlkit.parse(text)
    for kind in ("layer", "ramp", "sample"):
        key = _spelled(document, kind)
        if key in document and (key != kind or not isinstance(document[key], AoT)):
            # More tables can follow only if these are in double brackets and spelled the same way.
            own = [dict(table) for table in _tables(document, kind)]
            del document[key]
            more = tomlkit.dumps({kind: own} if own else {}) + "\n" + more
    return f"{tomlkit.dumps(document).rstrip()}\n\n{more.strip()}\n".lstrip()


def with_default_engine(text: str) -> str:
    """Adds the default engine to a pack that has only samples. Its own engine settings are kept."""
    default = tomlkit.parse(read_text(find_pack(DEFAULT_PACK), MAX_TOML_BYTES)).unwrap()
    own = {key.strip().lower(): value for key, value in tomlkit.parse(text).unwrap().items()}
    if own.get("cylinders", default["cylinders"]) != default["cylinders"]:
        for key in ("firing_order", "left_bank"):
            default["recipe"].pop(key, None)
    changes: dict[Where, Mapping[str, object]] = {}
    if "cylinders" not in own:
        changes[""] = {"cylinders": default["cylinders"]}
    for name in ("recipe", "effects"):
        if isinstance(keys := own.get(name, {}), dict):
            said = {key.strip().lower() for key in keys}
            changes[name] = {k: v for k, v in default.get(name, {}).items() if k not in said}
    layers = tomlkit.dumps({"layer": default["layer"]})
    comment = f"# The pack had no engine, so this is that of {DEFAULT_PACK}.\n"
    return with_tables(with_changes(text, changes), comment + layers)


def keys_in(text: str, where: Where) -> dict[str, Any]:
    """The values that a table sets, by lower-case key."""
    document = _parsed(text)
    if isinstance(where, str) and where and _spelled(document, where) not in document:
        return {}
    return {key.strip().lower(): value for key, value in _table(document, where).items()}


@lru_cache(4)
def _parsed(text: str) -> Keys:
    return tomllib.loads(text)


def _table(document: Keys, where: Where) -> Keys:
    if not isinstance(where, str):
        return _tables(document, where[0])[where[1]]
    if not where:
        return document
    key = _spelled(document, where)
    if key not in document:
        document[key] = tomlkit.table()
    table: Keys = document[key]
    return table


def _tables(document: Keys, kind: str) -> list[Keys]:
    tables = document[_spelled(document, kind)]
    return [tables] if isinstance(tables, MutableMapping) else list(tables)


def _spelled(table: Keys, key: str) -> str:
    return next((name for name in table if name.strip().lower() == key), key)


def _as_lists(value: object) -> object:
    return [_as_lists(part) for part in value] if isinstance(value, tuple) else value
