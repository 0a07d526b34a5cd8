"""Which key or button does what, from `bindings.toml` in the user's folder."""

import json
import os
import textwrap
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from carsim.app.input.actions import ACTIONS
from carsim.app.input.names import KEYS, PAD_INPUTS, canonical
from carsim.errors import InputError, unknown
from carsim.files.editing import save_values
from carsim.files.folders import user_folder
from carsim.files.reading import read_toml
from carsim.files.writing import write_text

Layout = Mapping[str, tuple[str, ...]]
"""For every action, the inputs of one device that perform it."""

_INPUTS = {"keyboard": KEYS, "gamepad": PAD_INPUTS}


@dataclass(frozen=True)
class Bindings:
    keyboard: Layout
    gamepad: Layout


def bindings_path() -> Path:
    return user_folder() / "bindings.toml"


def load_bindings() -> Bindings:
    """The user's bindings, with the default for each action that the file leaves out."""
    path = bindings_path()
    tables = read_toml(path) if os.path.lexists(path) else {}
    for name, table in tables.items():
        if name in ACTIONS:
            raise InputError(
                f'{path}: "{name}" has no device. Put it under [keyboard] or [gamepad].'
            )
        if name not in _INPUTS:
            raise unknown("table", name, _INPUTS, str(path))
        if not isinstance(table, dict):
            raise InputError(f'{path}: "{name}" must be a table. Write [{name}] on its own line.')
    return Bindings(**{device: _layout(device, tables.get(device, {}), path) for device in _INPUTS})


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
    load_bindings()  # raises over edits that do not load
    path = bindings_path()
    tables = read_toml(path) if os.path.lexists(path) else {}
    table = tables.setdefault(device, {})
    taken = {name for names in changes.values() for name in names}
    for action, value in table.items():
        # Another window may have given one of them a job since this one read the file.
        if taken.intersection(names := _names(device, value, str(path))):
            table[action] = [name for name in names if name not in taken]
    table |= {action: list(names) for action, names in changes.items()}
    entries = ((name, *entry) for name, each in tables.items() for entry in each.items())
    save_values(path, {f"{name}.{action}": value for name, action, value in entries})


def action_of(layout: Layout, name: str) -> str | None:
    return next((action for action, names in layout.items() if name in names), None)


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
    # What the user has put to another use no longer does its default job.
    return {
        action.name: tuple(name for name in getattr(action, device) if not action_of(chosen, name))
        for action in ACTIONS.values()
    } | chosen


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
    ]
    for device, names in _INPUTS.items():
        listed = textwrap.wrap(f"Names: {', '.join(names)}", 96)
        lines += ["", f"[{device}]", *(f"# {line}" for line in listed)]
        for action in ACTIONS.values():
            entry = f"{action.name} = {json.dumps(getattr(action, device))}"
            lines.append(f"{entry:52}  # {action.label}")
    return "\n".join(lines) + "\n"
