"""The best score for each road, seed and saved car, in `scores.json` in the user's folder."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Self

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
"""Room for about 100,000 scores."""
LOCK_WAIT_S = 2.0

_LARGEST = 1e15


@dataclass(frozen=True)
class Contest:
    """What two runs must share for their scores to be compared."""

    gym: str
    seed: int
    car: str
    terms: str
    """A hash of what the gym's and the car's files held, since a name outlasts an edit."""
    former_terms: str | None = field(default=None, compare=False)
    """The same as the first release hashed it."""

    @classmethod
    def of(cls, gym: Gym, seed: int, tune: Tune) -> Self:
        former = first_release.score_terms(gym, tune)
        if former and not gym.digest:  # a gym out of the first release's recordings has none
            return cls(gym.name, seed, tune.name, former)
        ground = gym.digest or first_release.score_terms(gym, Tune("", PARAMETERS.defaults()))
        terms = hashlib.blake2b(json.dumps([ground, tune.handling]).encode(), digest_size=8)
        return cls(gym.name, seed, tune.name, terms.hexdigest(), former)


@dataclass(frozen=True)
class Score:
    score: float
    distance_m: float


ScoreTable = dict[Contest, Score]


class BestScores:
    """Reads the file afresh under a lock each time, so that several windows can share it."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        """`warn` is told when a damaged file was set aside."""
        self.path = user_folder() / "scores.json"
        self._backup = self.path.with_name("scores.backup.json")
        self._warn = warn

    def best(self, contest: Contest) -> Score | None:
        if not os.path.lexists(self.path):
            return None
        with suppress(InputError):  # a sound file needs no lock, nor a folder that can be written
            if (table := _read(self.path)) is not None:
                return _best(table, contest)
        with self._locked():
            return _best(self._table(), contest)

    def submit(self, contest: Contest, score: Score) -> Score | None:
        """Keeps the score if it is the best. Returns the best before it."""
        with self._locked():
            table = self._table()
            before = _best(table, contest)
            best = score if before is None or score.score > before.score else before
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

    def _table(self) -> ScoreTable:
        if not os.path.lexists(self.path):
            return {}
        table = _read(self.path)
        return self._salvage() if table is None else table

    def _salvage(self) -> ScoreTable:
        table = (_read(self._backup) if self._backup.is_file() else None) or {}
        names = (self.path.with_name(f"scores.damaged-{number}.json") for number in count(1))
        aside = next(path for path in names if not os.path.lexists(path))
        aside.write_bytes(self.path.read_bytes())
        self._write(table)
        self._warn(
            f"{self.path} was damaged, and is kept as {aside.name}. "
            f"Scores restored from the backup: {len(table)}."
        )
        return table

    def _write(self, table: ScoreTable) -> None:
        rows = ",\n".join(_row(contest, best) for contest, best in table.items())
        for path in (self.path, self._backup):
            write_text(path, f'{{"version": {VERSION}, "scores": [\n{rows}\n]}}\n')


def _best(table: ScoreTable, contest: Contest) -> Score | None:
    """The first release's row stays in the file, since that version may still be in use."""
    keys = (contest, replace(contest, terms=contest.former_terms or contest.terms))
    return max((table[key] for key in keys if key in table), key=lambda s: s.score, default=None)


def _row(contest: Contest, best: Score) -> str:
    key = {"gym": contest.gym, "seed": contest.seed, "car": contest.car, "terms": contest.terms}
    return json.dumps(key | asdict(best))


def _read(path: Path) -> ScoreTable | None:
    """None if the file is damaged. One that is out of reach, too large or too new raises."""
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
        case {"version": int(version), "scores": list(rows)} if version == VERSION:
            entries = [entry for entry in map(_entry, rows) if entry]
            return dict(entries) if len(entries) == len(rows) else None
    return None


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _entry(row: object) -> tuple[Contest, Score] | None:
    match row:
        case {
            "gym": str(gym), "seed": int(seed), "car": str(car), "terms": str(terms),
            "score": int(score) | float(score), "distance_m": int(metres) | float(metres),
        } if 0 <= score < _LARGEST and 0 <= metres < _LARGEST:  # fmt: skip
            return Contest(gym, seed, car, terms), Score(float(score), float(metres))
    return None
