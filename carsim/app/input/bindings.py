"""Which key or button does what, from `bindings.toml` in the user's folder."""

import json
import os
import textwrap
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from carsim.app.input.actions import ACTIONS
from carsim.app.input.names import KEYS, PAD_INPUTS, TYPING_KEYS, canonical
from carsim.app.window.key_positions import read_keycaps
from carsim.errors import InputError, unknown
from carsim.files.editing import save_values
from carsim.files.folders import user_folder
from carsim.files.reading import read_toml
from carsim.files.writing import write_text

Layout = Mapping[str, tuple[str, ...]]
"""For every action, the inputs of one device that perform it."""

_INPUTS = {"keyboard": KEYS, "gamepad": PAD_INPUTS}
_KEYS_BY, _POSITION, _LETTER = "keys_by", "position", "letter"
"""The file's one top-level key. It says whether "w" is the key at W's US position, or types W."""


@dataclass(frozen=True)
class Bindings:
    keyboard: Layout
    gamepad: Layout


def bindings_path() -> Path:
    return user_folder() / "bindings.toml"


def load_bindings() -> Bindings:
    """The user's bindings, with the default for each action that the file leaves out.

    Its keys are positions. If the file names letters, the window's layout says where they are.
    """
    stored, keys_by = _read()
    chosen = _chosen(stored, keys_by)
    return Bindings(**{device: _with_defaults(device, chosen[device]) for device in _INPUTS})


def offer_bindings_file() -> None:
    """Writes the defaults for the user to edit, unless there is a file or there can't be one."""
    if not os.path.lexists(bindings_path()):
        with suppress(InputError):
            write_text(bindings_path(), _default_file())


def default_layout(device: str) -> Layout:
    return {action.name: getattr(action, device) for action in ACTIONS.values()}


def save_layout(device: str, changes: Layout) -> None:
    """Writes these actions into the file, which keeps its comments and whatever else it says."""
    offer_bindings_file()
    stored, keys_by = _read()
    chosen = _chosen(stored, keys_by)
    values: dict[str, object] = {_KEYS_BY: keys_by} if keys_by else {}
    for name, table in stored.items():
        values |= {f"{name}.{action}": value for action, value in table.items()}
    if device == "keyboard" and keys_by != _POSITION and read_keycaps().moves_keys:
        # The changes are positions, so the keys that the file already has must be too.
        values[_KEYS_BY] = _POSITION
        values |= {f"{device}.{action}": list(names) for action, names in chosen[device].items()}
    taken = {name for names in changes.values() for name in names}
    for action, names in chosen[device].items():
        # Another window may have given one of them a job since this one read the file.
        if taken.intersection(names):
            values[f"{device}.{action}"] = [name for name in names if name not in taken]
    values |= {f"{device}.{action}": list(names) for action, names in changes.items()}
    save_values(bindings_path(), values)


def action_of(layout: Layout, name: str) -> str | None:
    return next((action for action, names in layout.items() if name in names), None)


def _read() -> tuple[dict[str, dict[str, Any]], str | None]:
    """Each device's table as the file has it, and the value of `keys_by` if there is one."""
    path = bindings_path()
    tables = read_toml(path) if os.path.lexists(path) else {}
    keys_by = tables.pop(_KEYS_BY, None)
    if keys_by is not None and (keys_by := str(keys_by).lower()) not in (_POSITION, _LETTER):
        raise InputError(f'{path}: {_KEYS_BY} must be "{_POSITION}" or "{_LETTER}".')
    for name, table in tables.items():
        if name in ACTIONS:
            raise InputError(
                f'{path}: "{name}" has no device. Put it under [keyboard] or [gamepad].'
            )
        if name not in _INPUTS:
            raise unknown("table", name, [*_INPUTS, _KEYS_BY], str(path))
        if not isinstance(table, dict):
            raise InputError(f'{path}: "{name}" must be a table. Write [{name}] on its own line.')
        if _KEYS_BY in table:
            raise InputError(f"{path}: move {_KEYS_BY} to the top of the file, above [{name}].")
    return tables, keys_by


def _chosen(stored: Mapping[str, Mapping[str, object]], keys_by: str | None) -> dict[str, Layout]:
    """What the file binds on each device, with keys as positions."""
    chosen = {each: _layout(each, stored.get(each, {}), bindings_path()) for each in _INPUTS}
    keyboard = chosen["keyboard"]
    if keys_by == _LETTER or (keys_by is None and _has_own_letters(keyboard)):
        places = read_keycaps().positions(name for names in keyboard.values() for name in names)
        chosen["keyboard"] = {
            action: tuple(places[name] for name in names if name in places)
            for action, names in keyboard.items()
        }
    return chosen


def _has_own_letters(keyboard: Layout) -> bool:
    """Whether the user has chosen a letter, digit or sign. The defaults are meant as positions."""
    return any(
        name in TYPING_KEYS and name not in ACTIONS[action].keyboard
        for action, names in keyboard.items()
        for name in names
    )


def _layout(device: str, table: Mapping[str, object], path: Path) -> Layout:
    chosen: dict[str, tuple[str, ...]] = {}
    for action, value in table.items():
        if action not in ACTIONS:
            raise unknown("action", action, ACTIONS, f"{path}: [{device}]")
        where = f"{path}: {device}.{action}"
        names = _names(device, value, where)
        for name in names:
            if other := action_of(chosen, name):
                raise InputError(f'{where}: "{name}" is bound to "{other}" too. Keep one.')
        chosen[action] = names
    return chosen


def _with_defaults(device: str, chosen: Layout) -> Layout:
    """An input that the user has put to another use no longer does its default job."""
    return {
        action.name: tuple(name for name in getattr(action, device) if not action_of(chosen, name))
        for action in ACTIONS.values()
    } | dict(chosen)


def _names(device: str, value: object, where: str) -> tuple[str, ...]:
    names = []
    for typed in value if isinstance(value, list) else [value]:
        if not isinstance(typed, str):
            raise InputError(f'{where}: give names in quotes, as in ["a", "b"], not {typed!r:.60}.')
        if canonical(typed) not in _INPUTS[device]:
            kind = "key" if device == "keyboard" else "gamepad input"
            raise unknown(kind, typed, _INPUTS[device], where)
        names.append(canonical(typed))
    return tuple(dict.fromkeys(names))


def _default_file() -> str:
    lines = [
        "# carsim reads this file when it opens its window. Delete it to get the defaults back.",
        "# An action takes a list of names. [] unbinds it, and one left out keeps its default.",
        "",
        '# With "position", "w" is the key where a US keyboard has W. On AZERTY that key has Z.',
        '# With "letter", "w" is the key that types W on your own keyboard.',
        f'{_KEYS_BY} = "{_POSITION}"',
    ]
    for device, names in _INPUTS.items():
        listed = textwrap.wrap(f"Names: {', '.join(names)}", 96)
        lines += ["", f"[{device}]", *(f"# {line}" for line in listed)]
        for action in ACTIONS.values():
            entry = f"{action.name} = {json.dumps(getattr(action, device))}"
            lines.append(f"{entry:52}  # {action.label}")
    return "\n".join(lines) + "\n"
