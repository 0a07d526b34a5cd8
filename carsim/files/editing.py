"""Changes values in a TOML file and keeps the user's comments and order."""

import tomllib
from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.container import Container
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AbstractTable

from carsim.errors import InputError
from carsim.files.reading import MAX_TOML_BYTES, read_text
from carsim.files.writing import write_text


def save_values(path: Path, values: Mapping[str, object]) -> None:
    """Makes the file hold exactly `values`, whose keys are dotted and in lower case."""
    try:
        document = tomlkit.parse(read_text(path, MAX_TOML_BYTES) if path.exists() else "")
    except TOMLKitError as error:
        raise InputError(
            f"{path}: not saved, because the file there is not valid TOML ({error}). "
            "Fix it, or save under another name."
        ) from error
    values = {key: _as_lists(value) for key, value in values.items()}
    missing = dict(values)
    _update(document, "", missing)
    text = tomlkit.dumps(document)
    for key, value in missing.items():
        text = _with_key(text, key, value)
    if _values(text) != values:
        raise InputError(f"{path}: its layout cannot be edited. Save under another name.")
    write_text(path, text)


def _as_lists(value: object) -> object:
    """As TOML reads it back."""
    return [_as_lists(part) for part in value] if isinstance(value, tuple) else value


def _update(container: Container, prefix: str, missing: dict[str, object]) -> None:
    """Changes or deletes every value that is there, and takes its key out of `missing`."""
    # The body has a table once for each place where it appears. TOML Kit's merged view of such a
    # table fails when keys are deleted.
    for name, item in list(container.body):
        if name is None:
            continue
        key = prefix + name.key.strip().lower()
        if isinstance(item, AbstractTable):
            _update(item.value, key + ".", missing)
        elif key not in missing:
            container.remove(name)
        elif item.unwrap() != (value := missing.pop(key)):
            container[name] = value


def _with_key(text: str, key: str, value: object) -> str:
    """The text with one more key, in the first place where it reads back as meant."""
    wanted = {**(_values(text) or {}), key: value}
    return next((new for new in _placings(text, key, value) if _values(new) == wanted), text)


def _placings(text: str, key: str, value: object) -> Iterator[str]:
    line = f"{key} = {tomlkit.item(value).as_string()}\n"
    yield text + ("\n" if text and not text.endswith("\n") else "") + line
    document = tomlkit.parse(text)
    with suppress(TOMLKitError, ValueError):
        _insert(document, key.split("."), value)
        yield tomlkit.dumps(document)
    yield line + text


def _insert(table: MutableMapping[str, Any], names: list[str], value: object) -> None:
    first, *rest = names
    spelled = next((name for name in table if name.strip().lower() == first), None)
    if spelled is not None and rest:
        _insert(table[spelled], rest, value)
        return
    for name in reversed(rest):
        value = {name: value}
    table[first] = value


def _values(text: str) -> dict[str, object] | None:
    """What the text sets, by dotted key. None if it wouldn't load."""
    with suppress(ValueError):
        return dict(_flattened(tomllib.loads(text), ""))
    return None


def _flattened(table: dict[str, Any], prefix: str) -> Iterator[tuple[str, object]]:
    names = [name.strip().lower() for name in table]
    if len(set(names)) < len(names):
        raise ValueError("a key is there twice, in different letter case")
    for name, value in zip(names, table.values(), strict=True):
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
