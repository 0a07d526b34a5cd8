"""The automatic recordings in the user's folder: finding, keeping and pruning them.

The folder is the only index, so several instances of carsim can share it without a lock.
"""

import math
import os
import re
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO

from carsim.errors import InputError
from carsim.files.editing import save_values
from carsim.files.folders import user_folder
from carsim.files.reading import read_toml
from carsim.files.writing import write_text
from carsim.parameters import Schema, number_of, parameter
from carsim.recording.contents import CUT_OFF, read_summary
from carsim.recording.messages import Summary
from carsim.recording.shared_files import SharedFiles

IN_USE_S = 86_400
"""A file with no end that changed this lately may belong to a drive that is only paused."""

_AUTOMATIC = re.compile(r"\d{8}-\d{6}-\d{3}-")


@dataclass(frozen=True)
class LibrarySettings:
    limit_mb: float = parameter(
        500.0, unit="MB", low=0.0, high=1e6, help="Above this, the oldest runs are deleted."
    )


_SETTINGS = Schema(LibrarySettings())


@dataclass(frozen=True)
class Entry:
    path: Path
    size: int
    kept: bool
    summary: Summary | None
    """None if the file can't be read."""
    problem: str = ""
    """Why not."""

    @property
    def shared(self) -> list[str]:
        """The hashes of the models and the parts of levels that it uses."""
        return [*self.summary.models, *self.summary.gym_parts] if self.summary else []


class Library:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or user_folder() / "runs"
        self._settings = self.folder / "library.toml"
        self.shared = SharedFiles(self.folder)

    @property
    def limit_mb(self) -> float:
        table = read_toml(self._settings) if os.path.lexists(self._settings) else {}
        return number_of(
            (_SETTINGS.defaults() | _SETTINGS.check(table, str(self._settings)))["limit_mb"]
        )

    def set_limit(self, limit_mb: float) -> None:
        save_values(self._settings, _SETTINGS.check({"limit_mb": limit_mb}, "--limit-mb"))

    def create(self, date: datetime, gym: str) -> tuple[Path, IO[bytes]]:
        """A new file that no other instance has. Raises OSError."""
        self.folder.mkdir(parents=True, exist_ok=True)
        stem = f"{date:%Y%m%d-%H%M%S}-{date.microsecond // 1000:03}-"
        stem += re.sub(r"[^A-Za-z0-9]+", "_", gym)[:40]
        path, number = self.folder / f"{stem}.mcap", 1
        while True:
            with suppress(FileExistsError):
                return path, path.open("xb")
            number += 1
            path = path.with_name(f"{stem}-{number}.mcap")

    def entries(self) -> list[Entry]:
        """Oldest first, with those that can't be read in front."""
        entries = [self._entry(path, size) for path, size in self._sizes().items()]
        return sorted(entries, key=lambda e: e.summary.date.timestamp() if e.summary else 0.0)

    def find(self, name: str, gym: str | None = None) -> Path:
        """The file for `last`, `best`, a listed name or a path. `gym` narrows the first two."""
        word = name.lower()
        if word not in ("last", "best"):
            for path in (name, f"{name}.mcap", self.folder / name, self.folder / f"{name}.mcap"):
                if os.path.isfile(path):  # noqa: PTH113  (never raises)
                    return Path(path)
            raise InputError(
                f'no recording at "{name:.200}". Give a file, last, best, '
                "or a name that `carsim runs` lists."
            )
        entries = [e for e in self.entries() if e.summary and gym in (None, e.summary.gym)]
        found = entries[-1:] if word == "last" else best_runs(entries)[-1:]
        if not found:
            which = "a run that wasn't rewound" if entries else "any run"
            raise InputError(
                f"{word}: {self.folder} doesn't have {which}{f' in {gym}' if gym else ''} yet. "
                "`carsim drive` records one."
            )
        return found[0].path

    def keep(self, path: Path, kept: bool = True) -> None:
        """A kept run is never pruned."""
        if os.path.realpath(path.parent) != os.path.realpath(self.folder):
            raise InputError(f"{path}: it is outside {self.folder}, so it is never pruned anyway.")
        if kept:
            write_text(_marker(path), "")
            return
        try:
            _marker(path).unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"{_marker(path)}: cannot delete it ({error.strerror}).") from None

    def prune(self) -> list[Path]:
        """Deletes the oldest runs while all together are above the limit, and returns them.

        A model or a level goes with the last run that uses it.
        """
        excess = sum(self._sizes().values()) + self.shared.size - self.limit_mb * 1e6
        if excess <= 0:
            return []
        entries, deleted = self.entries(), []
        spared = {entry.path for entry in (*best_runs(entries), *entries[-1:])}
        users = Counter(digest for entry in entries for digest in entry.shared)
        excess -= self.shared.delete_unused(users)
        for entry in entries:
            if excess > 0 and entry.path not in spared:
                with suppress(OSError):  # another instance was quicker, or has it open
                    if _is_disposable(entry):
                        entry.path.unlink()
                        deleted.append(entry.path)
                if not entry.path.exists():
                    users -= Counter(entry.shared)
                    unused = not all(digest in users for digest in entry.shared)
                    excess -= entry.size + (self.shared.delete_unused(users) if unused else 0)
        return deleted

    def _sizes(self) -> dict[Path, int]:
        sizes = {}
        with suppress(OSError):
            for path in sorted(self.folder.glob("*.mcap")):
                with suppress(OSError):
                    sizes[path] = path.stat().st_size
        return sizes

    def _entry(self, path: Path, size: int) -> Entry:
        kept = os.path.lexists(_marker(path))
        try:
            return Entry(path, size, kept, read_summary(path))
        except InputError as error:
            return Entry(path, size, kept, None, str(error))


def best_runs(entries: Iterable[Entry]) -> list[Entry]:
    """The best in each gym, with the best of all last. A rewound run is never among them."""
    fair = [(e.summary, e) for e in entries if e.summary and not e.summary.rewound]
    fair.sort(key=lambda pair: _merit(pair[0]))
    best = {summary.gym: entry for summary, entry in fair}
    return [entry for summary, entry in fair if best[summary.gym] is entry]


def _merit(run: Summary) -> tuple[bool, float, float, float]:
    return not run.driver, run.score, -(run.best_lap_s or math.inf), run.distance_m


def _marker(path: Path) -> Path:
    return path.with_suffix(".keep")


def _is_disposable(entry: Entry) -> bool:
    """A file that the user renamed, or that this version can't read, is never deleted."""
    if entry.summary is None or not _AUTOMATIC.match(entry.path.name):
        return False
    recent = time.time() - entry.path.stat().st_mtime < IN_USE_S
    return not (
        os.path.lexists(_marker(entry.path)) or (entry.summary.ending == CUT_OFF and recent)
    )
