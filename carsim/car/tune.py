"""A tune is a value for every parameter. It is read from a preset or a car file, and saved."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from carsim.car.parameters import PARAMETERS
from carsim.car.size import contradictions
from carsim.errors import InputError, located
from carsim.files.editing import save_values
from carsim.files.folders import find_file, stored_name, toml_files, user_folder
from carsim.files.reading import read_toml
from carsim.parameters import Value, number_of

PRESET_FOLDER = Path(__file__).resolve().parent / "presets"
DEFAULT_PRESET = "arcade"
MAX_BASES = 32


@dataclass(frozen=True)
class Tune:
    name: str
    values: Mapping[str, Value]
    """Every parameter, by dotted key."""
    files: tuple[Path, ...] = ()
    """What it was read from: its own file, then each base in turn."""
    origin: str = DEFAULT_PRESET
    """Its preset where no file says so, as in a recording."""

    def changed(self, values: Mapping[str, object], where: str = "") -> "Tune":
        """This tune with some values replaced. They may be typed text, and are checked."""
        whole = {**self.values, **PARAMETERS.check(values, where)}
        return replace(self, values=_possible(whole, where))

    def number(self, key: str) -> float:
        return number_of(self.values[key])

    @cached_property
    def preset(self) -> str:
        """The preset that it is, or that it inherits from."""
        return next((path.stem for path in self.files if is_preset(path)), self.origin)


def presets() -> dict[str, Path]:
    """The built-in cars' files by name, with the default first."""
    return toml_files(PRESET_FOLDER)


def load_preset(name: str) -> Tune:
    """The built-in car of this name, even if the user has a car that is called the same."""
    return load_tune(stored_name("car", name))


def cars_folder() -> Path:
    """Where the tuning panel saves cars."""
    return user_folder() / "cars"


def is_preset(path: Path) -> bool:
    return path.resolve().parent == PRESET_FOLDER


def load_tune(car: str | os.PathLike[str] = DEFAULT_PRESET) -> Tune:
    """Reads a preset, a car file or a saved car, with everything that it inherits."""
    saved = {name: path for name, path in toml_files(cars_folder()).items() if not _is_here(name)}
    first = path = find_file("car", car, presets(), saved=saved)
    files: list[Path] = []
    values: dict[str, Value] = {}
    while True:
        files.append(path.resolve())
        table = read_toml(path)
        if not table and not is_preset(path):
            raise InputError(f'{path}: it sets nothing. Write at least base = "{DEFAULT_PRESET}".')
        if table.keys() & {"piece", "spawn", "road"}:
            raise InputError(f"{path}: this is a gym, not a car. Give it in place of GYM.")
        base = table.pop("base", None)
        if any(isinstance(group, dict) and "base" in group for group in table.values()):
            raise InputError(f'{path}: "base" must come before the first [table]. Move it up.')
        values = PARAMETERS.check(table, str(path)) | values
        if base is None:
            return Tune(
                files[0].stem, _possible(PARAMETERS.defaults() | values, str(first)), tuple(files)
            )
        path = _base_file(path, base, files)


def save_tune(tune: Tune, path: Path) -> Tune:
    """Writes what differs from the tune's base, and returns the tune as that file now gives it."""
    if is_preset(path):
        raise InputError(f"{path}: a preset cannot be changed. Save under another name.")
    if _is_other_kind(path):
        raise InputError(f"{path}: not saved, since that is not a car file. Choose another name.")
    # Saving over one of its own bases must not make that file inherit from itself.
    target = path.resolve()
    bases = tune.files[tune.files.index(target) + 1 :] if target in tune.files else tune.files
    base = load_tune(bases[0] if bases else DEFAULT_PRESET)
    changes = {key: value for key, value in tune.values.items() if value != base.values[key]}
    save_values(path, {"base": _base_name(base.files[0], target), **changes})
    return load_tune(path)


def _possible(values: dict[str, Value], where: str) -> dict[str, Value]:
    for problem in contradictions(values):
        raise InputError(located(where, problem))
    return values


def _is_here(name: str) -> bool:
    """A file in the current folder comes before a saved car of its name."""
    return any(map(os.path.isfile, (name, f"{name}.toml")))


def _is_other_kind(path: Path) -> bool:
    """Whether it is TOML with no key of a car in it, such as a gym."""
    try:
        present = {name.partition(".")[0] for name in read_toml(path)}
    except InputError:
        return False  # missing, or else saving will say what is wrong with it
    return bool(present) and present.isdisjoint(key.split(".")[0] for key in ("base", *PARAMETERS))


def _base_file(path: Path, base: object, files: list[Path]) -> Path:
    if not isinstance(base, str):
        raise InputError(f'{path}: "base" must be a preset or a path in quotes, not {base!r:.60}.')
    found = find_file(
        "base", base.strip(), presets(), relative_to=path.parent, named_in=path, where=str(path)
    )
    if found.resolve() in files:
        cycle = " -> ".join(file.name for file in (*files, found))
        raise InputError(f'{path}: "base" forms a cycle: {cycle}. Base one of them on a preset.')
    if len(files) > MAX_BASES:
        raise InputError(f"{path}: more than {MAX_BASES} bases in a row. Merge some of them.")
    return found


def _base_name(base: Path, target: Path) -> str:
    if is_preset(base):
        return stored_name("base", base.stem)
    same_drive = base.anchor == target.anchor
    return Path(os.path.relpath(base, target.parent) if same_drive else base).as_posix()
