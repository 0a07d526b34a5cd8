"""Measures points of a grid, in whichever process is given them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from carsim.car.tune import Tune
from carsim.errors import CarsimError
from carsim.files.folders import PACKAGE, shipped_folder
from carsim.lab.catalogue import measure_changed
from carsim.lab.manoeuvre import Reading
from carsim.parameters import Value


@dataclass(frozen=True)
class Point:
    index: int
    readings: dict[str, Reading]
    failed: bool = False
    """Measuring raised an error, which is then every metric's reason."""


@dataclass(frozen=True)
class PointBatch:
    """All that a worker needs, so that it reads none of the user's files."""

    values: dict[str, Value]
    changes: dict[int, dict[str, Value]]
    metrics: Sequence[str]
    seed: int
    build: str


def measure_batch(batch: PointBatch) -> list[Point]:
    if batch.build != build():
        raise CarsimError("A worker has another version of carsim. Install this one on them all.")
    return [_measure_point(batch, index) for index in batch.changes]


@cache
def build() -> str:
    """A hash of all of carsim's code and built-in gyms. Another build may have other physics."""
    files = list(PACKAGE.rglob("*.py"))
    # Only from subpackages: a wheel has data folders in the package that a checkout has beside it.
    for marker in PACKAGE.glob("*/__init__.py"):
        files += marker.parent.rglob("*.toml")
    files += shipped_folder("gyms").glob("*.toml")
    texts = sorted(path.read_bytes().replace(b"\r\n", b"\n") for path in files if path.is_file())
    return hashlib.sha256(b"".join(texts)).hexdigest()[:16]


def _measure_point(batch: PointBatch, index: int) -> Point:
    try:
        base = Tune("sweep", batch.values)
        return Point(index, measure_changed(base, batch.changes[index], batch.metrics, batch.seed))
    except Exception as error:  # one bad point must not cost a night's sweep
        reason = f"Failed with {type(error).__name__}: {error}"
        return Point(index, dict.fromkeys(batch.metrics, reason), failed=True)
