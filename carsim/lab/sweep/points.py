"""Measures points of a grid, in whichever process is given them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from carsim.car.tune import Tune
from carsim.errors import CarsimError
from carsim.files.folders import PACKAGE, shipped_folder
from carsim.lab.catalogue import measure_changed, slowed_to_mps
from carsim.lab.manoeuvre import Reading
from carsim.lab.measurement import speed_text
from carsim.lab.scenario import USUAL, Scenario
from carsim.lab.worlds import kept_worlds
from carsim.parameters import Value


@dataclass(frozen=True)
class Point:
    index: int
    readings: dict[str, Reading]
    failed: bool = False
    """Measuring raised an error, which is then every metric's reason."""
    slowed_to_mps: float | None = None
    """The limit on the manoeuvres' speed, if the car was too slow for the usual ones."""

    @property
    def note(self) -> str:
        """Says why a metric has no number, and whether the manoeuvres were slowed."""
        notes = [f"{name}: {r}" for name, r in self.readings.items() if isinstance(r, str)]
        if self.slowed_to_mps is not None:
            notes.append(f"Driven at up to {speed_text([self.slowed_to_mps])}, to suit this car.")
        return " ".join(notes)


@dataclass(frozen=True)
class PointBatch:
    """All that a worker needs, so that it reads none of the user's files."""

    values: dict[str, Value]
    changes: dict[int, dict[str, Value]]
    metrics: Sequence[str]
    seed: int
    build: str
    scenario: Scenario = USUAL


def measure_batch(batch: PointBatch) -> list[Point]:
    if batch.build != build():
        raise CarsimError("A worker has another version of carsim. Install this one on them all.")
    with kept_worlds():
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
        base, changes = Tune("sweep", batch.values), batch.changes[index]
        readings = measure_changed(base, changes, batch.metrics, batch.seed, batch.scenario)
        if all(isinstance(reading, str) for reading in readings.values()):
            return Point(index, readings)
        slowed_mps = slowed_to_mps(base.changed(changes), batch.metrics, batch.scenario)
        return Point(index, readings, slowed_to_mps=slowed_mps)
    except Exception as error:  # one bad point must not cost a night's sweep
        reason = f"Failed with {type(error).__name__}: {error}"
        return Point(index, dict.fromkeys(batch.metrics, reason), failed=True)
