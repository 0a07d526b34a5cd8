"""A car's record and its controls as named columns, so that a file outlives a change to either."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carsim.car.controls import NAMES
from carsim.compiler import Records, entry
from carsim.recording.messages import Header
from carsim.records import Array1D, Array3D
from carsim.sim.prop_state import PROP
from carsim.sim.state import CAR

Words = NDArray[np.int64]
"""Records as their eight-byte parts, whatever those mean, along the last axis."""

# Working state of the physics, which nothing shows or sounds. Any other field is tracked.
_UNTRACKED = {
    *("tick", "touching", "spin", "steer_rate", "drift_grace_s", "settle_s", "work_jpkg"),
    *("ground_normal", "ground_spin", "last_velocity", "aimed_velocity", *NAMES),
    *("ground_near", "mesh_normal", "bend", "reach_m", "roughness", "slide_blend", "patch_m"),
    *("tire_force_n", "slack_m", "was_near", "hull_friction", "ground_velocity", "hit_mps"),
    *("seated_hub_m", "seated_ride_m"),
    *("stands_on", "drift_asked", "pushing_s", "pad_s", "jump_down", "kick_s", "push_s"),
    *("lap_course", "skipped_m", "strayed_m", "elsewhere_s", "cut_m"),
}


def _parts(kind: np.dtype[Any], name: str) -> Iterator[tuple[str, bool]]:
    if kind.names:
        for field in kind.names:
            yield from _parts(kind[field], f"{name}.{field}")
    elif kind.subdtype:
        for index in range(int(np.prod(kind.shape))):
            yield from _parts(kind.base, f"{name}.{index}")
    else:
        yield name[1:], kind.kind == "i"


def field_of(column: str) -> str:
    """`point` for `wheels.0.point.2`."""
    return column.rstrip(".0123456789").rpartition(".")[2]


COLUMNS = tuple(name for name, _ in _parts(CAR, ""))
PROP_COLUMNS = tuple(name for name, _ in _parts(PROP, ""))
IS_WHOLE = np.array([whole for _, whole in _parts(CAR, "")])
_IS_TRACKED = np.array([field_of(name) not in _UNTRACKED for name in COLUMNS])
TRACKED = np.concatenate([np.flatnonzero(_IS_TRACKED & kind) for kind in (~IS_WHOLE, IS_WHOLE)])
"""The floats, then the integers."""


def digests(words: Words) -> NDArray[np.uint32]:
    """One for each tick along the first axis: the sum of its 32-bit halves."""
    sums = np.empty(len(words), np.uint32)
    _add_halves(np.ascontiguousarray(words), sums)
    return sums


@entry
def _add_halves(words: Array3D[np.int64], sums: Array1D[np.uint32]) -> None:
    for tick in range(len(words)):
        total = 0
        for car in range(words.shape[1]):
            for column in range(words.shape[2]):
                total += words[tick, car, column] + (words[tick, car, column] >> 32)
        sums[tick] = total & 0xFFFFFFFF


class Layout:
    """Translates between a file's columns and this build's. A column that it lacks is 0."""

    def __init__(self, header: Header) -> None:
        self.format, self.cars, self.width = header.format, header.cars, len(header.columns)
        self._prop_columns = header.prop_columns
        self.control_count = len(header.controls)
        self._controls = [
            (ours, header.controls.index(name))
            for ours, name in enumerate(NAMES)
            if name in header.controls
        ]
        if max(header.whole + header.tracked, default=0) >= self.width:
            raise ValueError("the header names a column that isn't there")
        self.tracked = np.array(header.tracked, np.intp)
        self.is_whole = np.isin(np.arange(self.width), header.whole)
        ours = {part: n for n, part in enumerate(zip(COLUMNS, IS_WHOLE.tolist(), strict=True))}
        theirs = list(zip(header.columns, self.is_whole.tolist(), strict=True))
        self.is_current = theirs == list(ours)
        self._theirs = np.array([n for n, part in enumerate(theirs) if part in ours], np.intp)
        self._ours = np.array([ours[part] for part in theirs if part in ours], np.intp)

    def controls(self, stored: NDArray[np.float64]) -> NDArray[np.float64]:
        """Rows of the file's controls, along the last axis, as rows of this build's."""
        rows = np.zeros((*stored.shape[:-1], len(NAMES)))
        for ours, theirs in self._controls:
            rows[..., ours] = stored[..., theirs]
        return rows

    def records(self, stored: Words) -> Records:
        words = np.zeros((*stored.shape[:-1], len(COLUMNS)), np.int64)
        words[..., self._ours] = stored[..., self._theirs]
        return words.view(CAR)[..., 0]

    def prop_records(self, data: bytes) -> Records:
        """Raises ValueError unless the data is whole rows."""
        stored = np.frombuffer(data, np.int64).reshape(-1, max(len(self._prop_columns), 1))
        words = np.zeros((len(stored), len(PROP_COLUMNS)), np.int64)
        for theirs, name in enumerate(self._prop_columns if data else ()):
            if name in PROP_COLUMNS:
                words[:, PROP_COLUMNS.index(name)] = stored[:, theirs]
        return words.view(PROP)[:, 0]

    def stored(self, cars: Records) -> Words:
        words: Words = cars.view(np.int64).reshape(*cars.shape, len(COLUMNS))
        if self.is_current:
            return words
        stored = np.zeros((*cars.shape, self.width), np.int64)
        stored[..., self._theirs] = words[..., self._ours]
        return stored
