"""The cars on offer while driving. Each keeps its unsaved changes while another is driven."""

import os
import re
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

from carsim.car.parameters import PARAMETERS
from carsim.car.tune import Tune, is_preset, load_tune, presets, save_tune
from carsim.errors import InputError
from carsim.files.folders import toml_files, user_folder
from carsim.files.watching import Watch
from carsim.parameters import Value

MAX_NAME_LENGTH = 60


class Car:
    """A tune as its file gives it, and the changes that lie on top."""

    def __init__(self, saved: Tune, overrides: Mapping[str, Value]) -> None:
        self.saved = saved
        self.tune = saved.changed(overrides)
        self._overrides = PARAMETERS.check(overrides)
        self._watch = Watch(saved.files)

    @property
    def changes(self) -> dict[str, Value]:
        saved = self.saved.values
        return {key: value for key, value in self.tune.values.items() if value != saved[key]}

    @property
    def has_slider_changes(self) -> bool:
        """Whether it differs from its file by more than the overrides that it began with."""
        return any(key not in self._overrides for key in self.changes)

    @property
    def own_file(self) -> Path | None:
        """The user's file that it came from. A preset has none."""
        return next((path for path in self.saved.files[:1] if not is_preset(path)), None)

    def set(self, key: str, value: object) -> None:
        self.tune = self.tune.changed({key: value})
        self._overrides.pop(key, None)

    def revert(self) -> None:
        self.tune = self.saved
        self._overrides.clear()

    def reload_if_saved(self) -> bool:
        """Takes up the file if it was saved. A bad file raises, and changes nothing."""
        if not self._watch.changed():
            return False
        fresh = load_tune(self.saved.files[0])
        # Where the file and a slider both changed a value, the file did so last.
        kept = {
            key: value
            for key, value in self.changes.items()
            if fresh.values[key] == self.saved.values[key]
        }
        if fresh.files != self.saved.files:
            self._watch = Watch(fresh.files)
        self.saved, self.tune = fresh, fresh.changed(kept).changed(self._overrides)
        return True


class Garage:
    """The car that the drive began with, the presets, and the cars in the user's folder."""

    def __init__(self, tune: Tune, overrides: Mapping[str, Value]) -> None:
        self.car = Car(load_tune(tune.files[0]) if tune.files else tune, overrides)
        self.car.tune = tune
        self._at = tune.files[0] if tune.files else Path(tune.name)
        self._driven = {self._at: self.car}

    def next_car(self) -> None:
        """A car that won't load raises, and the next call passes over it."""
        offered = (*presets().values(), *toml_files(cars_folder()).values())
        paths = list(dict.fromkeys([*(path.resolve() for path in offered), *self._driven]))
        after = paths.index(self._at) + 1 if self._at in paths else 0
        path = self._at = paths[after % len(paths)]
        if path not in self._driven:
            self._driven[path] = Car(load_tune(path), {})
        self.car = self._driven[path]

    def save(self, name: str) -> Path:
        """Saves to the car's own file. A preset becomes a new car, in a new file of this name."""
        path = self.car.own_file or _unused_path(name)
        if path.exists():
            load_tune(path)  # raises over edits that did not load, which saving would wipe out
        saved = Car(save_tune(self.car.tune, path), {})
        self.car.revert()
        self._at = path.resolve()
        self.car = self._driven[self._at] = saved
        return path

    def keep_unsaved(self) -> Iterator[Path]:
        """Writes each car whose sliders were moved and not saved to a file aside, and names it."""
        for car in self._driven.values():
            if car.has_slider_changes:
                path = user_folder() / "unsaved" / f"{car.tune.name}.toml"
                save_tune(car.tune, path)
                yield path


def cars_folder() -> Path:
    return user_folder() / "cars"


def _unused_path(name: str) -> Path:
    stem = name.strip().removesuffix(".toml")
    if len(stem) > MAX_NAME_LENGTH or not re.fullmatch(r"\w[\w .+-]*", stem):
        raise InputError(
            f'"{name:.80}" cannot name a file. '
            f"Use up to {MAX_NAME_LENGTH} letters, digits, spaces and hyphens."
        )
    folder = cars_folder()
    paths = (folder / (f"{stem}-{n}.toml" if n > 1 else f"{stem}.toml") for n in count(1))
    return next(path for path in paths if not os.path.lexists(path))
