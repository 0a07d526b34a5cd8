"""Changes values in a TOML file and keeps the user's comments and order."""

from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from carsim.errors import InputError
from carsim.files.reading import MAX_TOML_BYTES, read_text
from carsim.files.writing import write_text


def save_values(path: Path, values: Mapping[str, object]) -> None:
    """Makes the file hold exactly `values`, whose keys are dotted and in lower case."""
    try:
        document = tomlkit.parse(read_text(path, MAX_TOML_BYTES) if path.exists() else "")
        missing = dict(values)
        _update(document, "", missing)
        for key, value in missing.items():
            _insert(document, key.split("."), value)
    except TOMLKitError as error:
        raise InputError(
            f"{path}: not saved, because the file there is not valid TOML ({error}). "
            "Mend it, or save under another name."
        ) from error
    write_text(path, tomlkit.dumps(document))


def _update(table: MutableMapping[str, Any], prefix: str, missing: dict[str, object]) -> None:
    for name in list(table):
        key = prefix + name.strip().lower()
        if isinstance(table[name], MutableMapping):
            _update(table[name], key + ".", missing)
        elif key not in missing:
            del table[name]
        elif table[name] != (value := missing.pop(key)):
            table[name] = value


def _insert(table: MutableMapping[str, Any], names: list[str], value: object) -> None:
    first, *rest = names
    if not rest:
        table[first] = value
        return
    spelled = next((name for name in table if name.strip().lower() == first), None)
    if spelled is None:
        for name in reversed(rest):
            value = {name: value}
        table[first] = value
    else:
        _insert(table[spelled], rest, value)
