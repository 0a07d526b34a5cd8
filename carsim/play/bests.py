"""A file of best results in the user's folder, one for each gym, seed and saved car."""

import hashlib
import json
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import ClassVar, Generic, Protocol, Self, TypeVar

from filelock import FileLock, Timeout

from carsim.car.parameters import PARAMETERS
from carsim.car.tune import Tune
from carsim.errors import InputError
from carsim.files.folders import user_folder
from carsim.files.reading import read_bytes, read_text
from carsim.files.writing import write_text
from carsim.play import first_release
from carsim.world.gym import Gym

VERSION = 1
MAX_BYTES = 20_000_000
"""Room for about 100,000 results."""
LOCK_WAIT_S = 2.0
LARGEST = 1e15


@dataclass(frozen=True)
class Contest:
    """What two runs must share for their results to be compared."""

    gym: str
    seed: int
    car: str
    terms: str
    """A hash of the gym's and the car's contents, since a name stays the same after an edit."""
    former_terms: str | None = field(default=None, compare=False)
    """The same hash, as the first release computed it."""

    @classmethod
    def of(cls, gym: Gym, seed: int, tune: Tune, *, is_new: bool = False) -> Self:
        """`is_new` skips `former_terms`, for results that the first release didn't store."""
        former = None if is_new else first_release.score_terms(gym, tune)
        if former and not gym.digest:  # as in the first release's recordings
            return cls(gym.name, seed, tune.name, former)
        ground = gym.digest or first_release.score_terms(gym, Tune("", PARAMETERS.defaults()))
        terms = hashlib.blake2b(json.dumps([ground, tune.handling]).encode(), digest_size=8)
        return cls(gym.name, seed, tune.name, terms.hexdigest(), former)


class Ranked(Protocol):
    """A dataclass, whose fields are the keys of its row in the file."""

    @property
    def merit(self) -> float:
        """More is better."""
        ...


T = TypeVar("T", bound=Ranked)


class BestsFile(ABC, Generic[T]):
    """Reads the file again under a lock each time, so that several windows can share it."""

    _NAME: ClassVar[str]

    def __init__(self, warn: Callable[[str], None]) -> None:
        """`warn` is called when a damaged file has been set aside."""
        self.path = user_folder() / f"{self._NAME}.json"
        self._backup = self.path.with_name(f"{self._NAME}.backup.json")
        self._warn = warn

    def best(self, contest: Contest) -> T | None:
        if not os.path.lexists(self.path):
            return None
        with suppress(InputError):  # an intact file needs no lock or writable folder
            if (table := self._read(self.path)) is not None:
                return self._best(table, contest)
        with self._locked():
            return self._best(self._table(), contest)

    def submit(self, contest: Contest, result: T) -> T | None:
        """Keeps the result if it is the best. Returns the best before it."""
        with self._locked():
            table = self._table()
            before = self._best(table, contest)
            best = result if before is None or result.merit > before.merit else before
            if best != table.get(contest):
                self._write(table | {contest: best})
            return before

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_suffix(".lock"), timeout=LOCK_WAIT_S):
                yield
        except Timeout as error:
            raise InputError(f"{self.path}: another carsim holds it. Close that one.") from error
        except OSError as error:
            raise InputError(
                f"{self.path}: cannot write it ({error.strerror}). "
                "Set CARSIM_HOME to a folder that you can write to."
            ) from error

    def _table(self) -> dict[Contest, T]:
        if not os.path.lexists(self.path):
            return {}
        table = self._read(self.path)
        return self._salvage() if table is None else table

    def _salvage(self) -> dict[Contest, T]:
        table = (self._read(self._backup) if self._backup.is_file() else None) or {}
        names = (self.path.with_name(f"{self._NAME}.damaged-{number}.json") for number in count(1))
        aside = next(path for path in names if not os.path.lexists(path))
        aside.write_bytes(self.path.read_bytes())
        self._write(table)
        self._warn(
            f"{self.path} was damaged, and is kept as {aside.name}. "
            f"{self._NAME.capitalize()} restored from the backup: {len(table)}."
        )
        return table

    def _write(self, table: dict[Contest, T]) -> None:
        rows = ",\n".join(_row(contest, best) for contest, best in table.items())
        for path in (self.path, self._backup):
            write_text(path, f'{{"version": {VERSION}, "{self._NAME}": [\n{rows}\n]}}\n')

    @abstractmethod
    def _result(self, row: object) -> T | None:
        """Parses a row. None if it is not a valid result."""

    def _best(self, table: dict[Contest, T], contest: Contest) -> T | None:
        """The first release's row stays in the file, since that version may still be in use."""
        keys = (contest, replace(contest, terms=contest.former_terms or contest.terms))
        return max((table[key] for key in keys if key in table), key=_merit, default=None)

    def _read(self, path: Path) -> dict[Contest, T] | None:
        """None if the file is damaged. Raises if it cannot be read, is too large or is too new."""
        try:
            text = read_text(path, MAX_BYTES)
        except InputError:
            read_bytes(path, MAX_BYTES)  # raises again, unless it was only the encoding
            return None
        match _parsed(text):
            case {"version": int(version)} if version > VERSION:
                raise InputError(
                    f"{path}: a newer carsim wrote it (version {version}). "
                    "Update carsim, or move the file away."
                )
            case {"version": int(version), self._NAME: list(rows)} if version == VERSION:
                entries = [(_contest(row), self._result(row)) for row in rows]
                sound = [(key, result) for key, result in entries if key and result]
                return dict(sound) if len(sound) == len(rows) else None
        return None


def _merit(result: Ranked) -> float:
    return result.merit


def _row(contest: Contest, best: Ranked) -> str:
    key = {"gym": contest.gym, "seed": contest.seed, "car": contest.car, "terms": contest.terms}
    return json.dumps(key | vars(best))


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _contest(row: object) -> Contest | None:
    match row:
        case {"gym": str(gym), "seed": int(seed), "car": str(car), "terms": str(terms)}:
            return Contest(gym, seed, car, terms)
    return None
