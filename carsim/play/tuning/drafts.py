"""Unsaved changes, written aside as they are made, so that a quit or a crash loses none."""

import os
import re
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from carsim.car.tune import Tune, load_tune, save_tune
from carsim.errors import InputError
from carsim.files.folders import toml_files, user_folder
from carsim.parameters import Value
from carsim.play.tuning.edits import differences

MAX_OFFERED = 20
"""Only this many of the newest files are looked at."""


class Leftover(NamedTuple):
    path: Path
    changes: Mapping[str, Value]


class Drafts:
    """Each is a car file of its own. One from an earlier window is never written over."""

    def __init__(self) -> None:
        self._folder = user_folder() / "unsaved"
        self._paths: dict[Hashable, Path] = {}
        self._written: dict[Hashable, Tune] = {}
        self._earlier = _read(self._folder)

    @property
    def paths(self) -> list[Path]:
        return list(self._paths.values())

    def keep(self, tunes: Mapping[Hashable, Tune], *, again: bool = False) -> None:
        """Has a file for each of these, and no more. After a failure only `again` tries again."""
        if not again and tunes == self._written:
            return
        before, self._written = self._written, dict(tunes)
        for owner, tune in tunes.items():
            if again or tune != before.get(owner):
                path = self._paths.get(owner) or unused_path(self._folder, _stem(tune.name))
                save_tune(tune, path)
                self._paths[owner] = path
        for owner in self._paths.keys() - tunes.keys():
            _remove(self._paths.pop(owner))

    def leftover(self, saved: Tune) -> Leftover | None:
        """The newest that an earlier window left for this car."""
        for path, tune in self._earlier.items():
            if tune.files[1:] == saved.files and tune.values != saved.values:
                return Leftover(path, differences(tune.values, saved.values))
        return None

    def discard(self, leftover: Leftover) -> None:
        del self._earlier[leftover.path]
        _remove(leftover.path)


def unused_path(folder: Path, stem: str, taken: Iterable[str] = ()) -> Path:
    """Numbered if there is such a file, or if the name is one of `taken` in any letter case."""
    names = {name.lower() for name in taken}
    paths = (folder / (f"{stem}-{n}.toml" if n > 1 else f"{stem}.toml") for n in count(1))
    return next(path for path in paths if not (os.path.lexists(path) or path.stem.lower() in names))


def _stem(name: str) -> str:
    """A recorded car's name may be any text."""
    return re.sub(r"[^\w +-]", "-", name)[:60] or "car"


def _read(folder: Path) -> dict[Path, Tune]:
    tunes = {}
    with suppress(OSError):
        paths = sorted(toml_files(folder).values(), key=lambda path: -path.stat().st_mtime_ns)
        for path in paths[:MAX_OFFERED]:
            with suppress(InputError):  # its car has gone, or someone has edited it
                tunes[path] = load_tune(path)
    return tunes


def _remove(path: Path) -> None:
    with suppress(OSError):  # then it is offered once more, which does no harm
        path.unlink()
