"""A tune is a value for every parameter. It is read from a preset or a car file, and saved."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from carsim.car.model_size import sizing
from carsim.car.parameters import PARAMETERS
from carsim.car.size import contradictions
from carsim.errors import CarsimWarning, InputError, located
from carsim.files.commenting import path_from
from carsim.files.editing import save_values
from carsim.files.folders import find_file, stored_name, toml_files, user_folder
from carsim.files.reading import read_toml
from carsim.files.writing import replacing
from carsim.meshes.model_file import ModelFile, full_place, is_model, recorded_hash
from carsim.parameters import Value, number_of

if TYPE_CHECKING:
    from carsim.meshes.car_mesh import CarMesh

PRESET_FOLDER = Path(__file__).resolve().parent / "presets"
DEFAULT_PRESET = "arcade"
MAX_BASES = 32
MODEL, REVERSED = "body.model", "body.model_reversed"

_NOT_HANDLING = ("sound.", MODEL, "body.color", "body.style")


@dataclass(frozen=True)
class Tune:
    name: str
    values: Mapping[str, Value]
    """Every parameter, by dotted key. `body.model` is a full path, wherever it was written."""
    files: tuple[Path, ...] = ()
    """The files that it was read from: its own file, then each base in turn."""
    origin: str = DEFAULT_PRESET
    """The preset to report when `files` has none, as for a tune from a recording."""
    known_model: ModelFile | None = field(default=None, compare=False, repr=False)
    """A cached model. It is reused while `body.model` names the same file."""

    def changed(self, values: Mapping[str, object], where: str = "") -> "Tune":
        """A copy with some values replaced. The values are checked, and may be given as text."""
        whole = _possible({**self.values, **_checked(values, where, Path())}, where)
        return replace(self, values=whole, known_model=self.model or self.known_model)

    def number(self, key: str) -> float:
        return number_of(self.values[key])

    @cached_property
    def model(self) -> ModelFile | None:
        place, reverse = str(self.values.get(MODEL, "")), bool(self.values.get(REVERSED))
        known = self.known_model
        if known and known.place == place:
            return known if known.reverse == reverse else replace(known, reverse=reverse)
        return ModelFile(place, reverse) if place else None

    @property
    def mesh(self) -> "CarMesh | None":
        """The mesh to draw, or None for the built-in body.

        If a model was named but could not be loaded, `model.warning` says why.
        """
        return self.model.loaded.mesh if self.model else None

    @property
    def handling(self) -> dict[str, Value]:
        """The parameters that differ from the defaults, except those for looks and sound."""
        changes = PARAMETERS.non_defaults(self.values)
        return {key: value for key, value in changes.items() if not key.startswith(_NOT_HANDLING)}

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
    """Reads a preset, a car file, a saved car or a model, with everything that it inherits."""
    return _load(car, strict=True)


def load_drivable(car: str | os.PathLike[str]) -> Tune:
    """Like `load_tune`, for the window. A broken model file gives a car of the default size."""
    return _load(car, strict=False)


def _load(car: str | os.PathLike[str], *, strict: bool) -> Tune:
    saved = {name: path for name, path in toml_files(cars_folder()).items() if not _is_here(name)}
    first = path = find_file("car", car, presets(), saved=saved)
    files: list[Path] = []
    values: dict[str, Value] = {}
    while True:
        files.append(path.resolve())
        table = _model_table(path, strict=strict) if is_model(path) else read_toml(path)
        if not table and not is_preset(path):
            raise InputError(f'{path}: it sets nothing. Write at least base = "{DEFAULT_PRESET}".')
        if table.keys() & {"piece", "spawn", "road"}:
            raise InputError(f"{path}: this is a gym, not a car. Give it in place of GYM.")
        base = table.pop("base", None)
        if any(isinstance(group, dict) and "base" in group for group in table.values()):
            raise InputError(f'{path}: "base" must come before the first [table]. Move it up.')
        values = _checked(table, str(path), files[-1].parent) | values
        if base is None:
            return Tune(
                files[0].stem, _possible(PARAMETERS.defaults() | values, str(first)), tuple(files)
            )
        path = _base_file(path, base, files)


def save_tune(tune: Tune, path: Path) -> Tune:
    """Saves the values that differ from the tune's base.

    Returns the tune, read back from the file.
    """
    if is_preset(path):
        raise InputError(f"{path}: a preset cannot be changed. Save under another name.")
    if is_model(path) or _is_other_kind(path):
        raise InputError(f"{path}: not saved, since that is not a car file. Choose another name.")
    # Saving over one of its own bases must not make that file inherit from itself.
    target = path.resolve()
    bases = tune.files[tune.files.index(target) + 1 :] if target in tune.files else tune.files
    base = load_drivable(bases[0] if bases else DEFAULT_PRESET)
    changes = {key: value for key, value in tune.values.items() if value != base.values[key]}
    if tune.model and MODEL in changes:
        changes[MODEL] = _saved_model(tune.model, target)
    save_values(path, {"base": base_name(base.files[0], target), **changes})
    return load_drivable(path)


def _model_table(path: Path, *, strict: bool) -> dict[str, Any]:
    """The table that a car file for this model would hold."""
    model = ModelFile(full_place(str(path), Path()))
    table = {"base": DEFAULT_PRESET, MODEL: model.place}
    if model.loaded.mesh is None:
        if strict:
            raise InputError(model.loaded.error)
        return table
    sized = sizing(model.loaded.mesh, path, load_tune().values)
    if sized.warning:
        warnings.warn(sized.warning, CarsimWarning, stacklevel=1)
    return {**table, **sized.values}


def _checked(table: Mapping[str, object], where: str, folder: Path) -> dict[str, Value]:
    values = PARAMETERS.check(table, where)
    if MODEL in values:
        values[MODEL] = full_place(str(values[MODEL]), folder)
    return values


def _saved_model(model: ModelFile, target: Path) -> str:
    """The model's path for the car file at `target`.

    A model from a recording has no file yet, so it is first written to the user's folder.
    """
    if not (digest := recorded_hash(model.place)):
        return path_from(Path(model.place), target)
    if model.archive is None:
        return ""
    path = cars_folder().resolve() / "models" / f"{digest}.zip"
    if not path.exists():
        with replacing(path) as draft:
            draft.write_bytes(model.archive)
    return path_from(path, target)


def _possible(values: dict[str, Value], where: str) -> dict[str, Value]:
    for problem in contradictions(values):
        raise InputError(located(where, problem))
    return values


def _is_here(name: str) -> bool:
    """Whether the current folder has this car. It then takes priority over a saved car."""
    return any(map(os.path.isfile, (name, f"{name}.toml")))


def _is_other_kind(path: Path) -> bool:
    """Whether it is TOML with no key of a car in it, such as a gym."""
    try:
        present = {name.partition(".")[0] for name in read_toml(path)}
    except InputError:
        return False  # the file is missing, or saving will report the fault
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


def base_name(base: Path, target: Path) -> str:
    """How the car file at `target` refers to this base."""
    return stored_name("base", base.stem) if is_preset(base) else path_from(base, target)
