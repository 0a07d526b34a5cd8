"""The cars on offer while driving. Each keeps its unsaved changes while another is driven."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from carsim.car.parameters import PARAMETERS
from carsim.car.tune import (
    Tune,
    cars_folder,
    is_preset,
    load_drivable,
    load_tune,
    presets,
    save_tune,
)
from carsim.errors import InputError
from carsim.files.folders import toml_files
from carsim.files.watching import Watch
from carsim.meshes.model_file import ModelFile, is_model
from carsim.parameters import Value
from carsim.play.tuning.drafts import unused_path
from carsim.play.tuning.edits import Edits, differences
from carsim.play.what_if import with_changes

MAX_NAME_LENGTH = 60


@dataclass(eq=False)
class TuneSlot:
    name: str
    tune: Tune
    edits: Edits


class EditedCar:
    """A tune as its file gives it, and two sets of changes, of which one lies on top."""

    def __init__(self, saved: Tune, overrides: Mapping[str, Value]) -> None:
        self.saved = saved
        tune = saved.changed(overrides)
        self.slot, self.other = (TuneSlot(name, tune, Edits(tune.values)) for name in "AB")
        self._overrides = PARAMETERS.check(overrides)
        self._watch = Watch(saved.files)
        self._watched_model: ModelFile | None = None
        self._model_watch = Watch(())

    @property
    def tune(self) -> Tune:
        return self.slot.tune

    @property
    def changes(self) -> dict[str, Value]:
        return differences(self.tune.values, self.saved.values)

    @property
    def unsaved(self) -> list[TuneSlot]:
        """The slots that were edited, and differ from its file by more than the overrides."""
        began = {**self.saved.values, **self._overrides}
        return [
            slot
            for slot in (self.slot, self.other)
            if (slot.edits.can_undo or slot.edits.can_redo)
            and slot.tune.values not in (began, self.saved.values)
        ]

    @property
    def own_file(self) -> Path | None:
        """The user's file that it came from. A preset has none, nor has a bare model."""
        first = self.saved.files[:1]
        return next((path for path in first if not (is_preset(path) or is_model(path))), None)

    def change(self, changes: Mapping[str, Value]) -> None:
        self.slot.tune = self.tune.changed(changes)
        self._overrides = {key: v for key, v in self._overrides.items() if key not in changes}

    def revert(self) -> None:
        self.slot.tune = self.saved
        self._overrides.clear()

    def swap(self) -> None:
        self.slot, self.other = self.other, self.slot

    def rebase(self, fresh: Tune) -> None:
        """Puts another tune under the changes. Where both changed a value, that tune wins.

        If its sizes contradict the changed ones it raises, and changes nothing.
        """
        kept = [key for key, value in fresh.values.items() if value == self.saved.values[key]]
        tune, other = (
            fresh.changed({key: slot.tune.values[key] for key in kept})
            for slot in (self.slot, self.other)
        )
        self.slot.tune, self.other.tune = tune.changed(self._overrides), other
        if fresh.files != self.saved.files:
            self._watch = Watch(fresh.files)
        self.saved = fresh

    def set_recorded(self, recorded: Tune, changes: Mapping[str, Value]) -> None:
        """For a replay that has come to another tune. The changes win, and it is no edit."""
        tune = with_changes(recorded, changes, self.tune)
        try:
            self.rebase(recorded)
        except InputError:  # the other slot keeps all of its values
            self.other.tune, self.saved = recorded.changed(self.other.tune.values), recorded
        self.slot.tune = tune
        for slot in (self.slot, self.other):
            slot.edits.pass_over(slot.tune.values)

    def reload_if_saved(self) -> bool:
        """Takes up its files if one was saved. A bad file raises, and changes nothing."""
        model = self.tune.model
        if model is not self._watched_model:
            self._watched_model, self._model_watch = (
                model,
                Watch(model.loaded.stamps if model else ()),
            )
        car_saved, model_saved = self._watch.changed(), self._model_watch.changed()
        if not (car_saved or model_saved):
            return False
        newer = model.again() if model and model_saved else model
        if model_saved and newer:
            self._model_watch = Watch(newer.loaded.stamps)  # It may name other files now.
            if newer.loaded.error:
                raise InputError(newer.loaded.error)
        if self.saved.files:
            self.rebase(replace(load_tune(self.saved.files[0]), known_model=newer))
        else:
            self.rebase(replace(self.saved, known_model=newer))
        return True

    def was_saved_as(self, saved: Tune) -> None:
        """The other slot keeps its values, for a comparison with what was just saved."""
        self.other.tune = saved.changed(self.other.tune.values)
        self.saved, self._watch = saved, Watch(saved.files)
        self.revert()


class CarList:
    """The car that the drive began with, the presets, and the cars in the user's folder."""

    def __init__(self, tune: Tune, overrides: Mapping[str, Value]) -> None:
        self.car = EditedCar(load_drivable(tune.files[0]) if tune.files else tune, overrides)
        tune = tune.changed(overrides)
        self.car.slot = TuneSlot("A", tune, Edits(tune.values))
        self._at = tune.files[0] if tune.files else Path(tune.name)
        self._driven = {self._at: self.car}

    @property
    def files(self) -> list[Path]:
        offered = (*presets().values(), *toml_files(cars_folder()).values())
        return list(dict.fromkeys([*(path.resolve() for path in offered), *self._driven]))

    @property
    def labels(self) -> dict[Path, str]:
        """A name for each of `files`. A preset and a user's car of its name are told apart."""
        files = self.files
        shared = {path.stem.lower() for path in files if not is_preset(path)} & presets().keys()
        return {
            path: path.stem
            + (" (built-in)" if is_preset(path) else " (yours)") * (path.stem.lower() in shared)
            for path in files
        }

    @property
    def label(self) -> str:
        return self.labels.get(self._at, self.car.tune.name)

    def next_car(self) -> None:
        """A car that won't load raises, and the next call passes over it."""
        paths = self.files
        after = paths.index(self._at) + 1 if self._at in paths else 0
        self.choose(paths[after % len(paths)])

    def choose(self, path: Path) -> None:
        """One of `files`."""
        self._at = path
        if path not in self._driven:
            self._driven[path] = EditedCar(load_tune(path), {})
        self.car = self._driven[path]

    def save(self, name: str) -> Path:
        """Saves to the car's own file. A preset becomes a new car, in a new file of this name.

        The name gets a number if `--car` would take it for a preset or for another saved car.
        """
        taken = (*presets(), *toml_files(cars_folder()))
        path = self.car.own_file or unused_path(cars_folder(), _checked(name), taken)
        if path.exists():
            load_tune(path)  # raises over edits that did not load, which saving would wipe out
        self.car.was_saved_as(save_tune(self.car.tune, path))
        self._driven = {at: car for at, car in self._driven.items() if car is not self.car}
        self._at = path.resolve()
        self._driven[self._at] = self.car
        return path

    @property
    def unsaved(self) -> dict[Hashable, Tune]:
        """Every tune that no file holds, by its slot."""
        return {slot: slot.tune for car in self._driven.values() for slot in car.unsaved}


def _checked(name: str) -> str:
    stem = name.strip().removesuffix(".toml")
    if len(stem) > MAX_NAME_LENGTH or not re.fullmatch(r"\w[\w .+-]*", stem):
        raise InputError(
            f'"{name:.80}" cannot name a file. '
            f"Use up to {MAX_NAME_LENGTH} letters, digits, spaces and hyphens."
        )
    return stem
