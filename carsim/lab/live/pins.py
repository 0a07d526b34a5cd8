"""The metrics that the user has pinned, kept in the user's folder."""

import os
from pathlib import Path

from carsim.errors import InputError
from carsim.files.editing import save_values
from carsim.files.folders import user_folder
from carsim.files.reading import read_toml
from carsim.lab.catalogue import METRICS
from carsim.play.notices import Notices

_KEY = "pinned"


class Pins:
    def __init__(self, notices: Notices) -> None:
        self.path = user_folder() / "metrics.toml"
        self.names: tuple[str, ...] = ()
        """In the order in which they were pinned."""
        self._notices = notices
        with notices.reporting("pins", "No metrics are pinned."):
            self.names = tuple(name for name in _read(self.path) if name in METRICS)

    def toggle(self, name: str) -> None:
        """It applies even if it can't be saved. Names that others put in the file stay there."""
        pinned = name not in self.names
        self.names = (*self.names, name) if pinned else tuple(n for n in self.names if n != name)
        with self._notices.reporting("pins", "The pins are not saved. They apply until you quit."):
            others = [each for each in _read(self.path) if each != name]
            save_values(self.path, {_KEY: (*others, *[name] * pinned)})
            self._notices.problems.pop("pins", None)


def _read(path: Path) -> list[str]:
    table = read_toml(path) if os.path.lexists(path) else {}
    names = table.pop(_KEY, [])
    if table or not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
        raise InputError(
            f'{path}: it must hold only a list of metrics, as in {_KEY} = ["braking_100_m"].'
        )
    return list(dict.fromkeys(name.strip().lower() for name in names))
