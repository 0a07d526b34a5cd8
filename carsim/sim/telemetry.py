"""A car's state under the names that users know."""

import struct
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from carsim.car.controls import NAMES, Controls
from carsim.car.size import WHEEL_NAMES
from carsim.car.state import Wheel
from carsim.errors import suggestion
from carsim.sim.state import CAR
from carsim.units import TICK_HZ
from carsim.world.surfaces import Surface

_WHEEL_COLUMNS = (
    *("contact", "surface", "compression_m", "load_n", "sliding", "grip", "bottomed"),
    *("steer_deg", "ground_z_m"),
)
_RELEASED_COLUMNS = (
    *("tick", "time_s", "x_m", "y_m", "z_m", "roll_deg", "pitch_deg", "yaw_deg"),
    *("vx_mps", "vy_mps", "vz_mps", "speed_mps"),
    *("roll_rate_dps", "pitch_rate_dps", "yaw_rate_dps", "slip_deg"),
    *("throttle", "brake", "handbrake", "steer", "air_roll", "air_pitch", "air_yaw"),
    *("rpm", "gear", "grip", "distance_m", "score"),
    *("accel_long_mps2", "accel_lat_mps2", "steer_torque_nm"),
    *(f"{wheel}_{name}" for wheel in WHEEL_NAMES for name in _WHEEL_COLUMNS),
)
COLUMNS = (*_RELEASED_COLUMNS, "boost", "jump", "boost_left", "drift_level")
"""A new column goes at the end, so that the released ones keep their places."""

_PARTS = {
    **{f"{axis}_m": ("position", index) for index, axis in enumerate("xyz")},
    **{f"v{axis}_mps": ("velocity", index) for index, axis in enumerate("xyz")},
    "time_s": ("tick", 0),
    "ground_z_m": ("point", 2),
}
_EXTRAS = (
    "road_m",
    "road_offset_m",
    "crashed",
    "checkpoints",
    "forward_mps",
    "grounded",
    "drifting",
    "air_s",
    "jumps",
    "resets",
    "scraping",
    *("laps", "on_lap", "lap_m", "lap_s", "lap_void", "sector", "last_lap_s", "best_lap_s"),
)


def _locate(column: str) -> tuple[int, str]:
    """A column's byte offset in a CAR, and its `struct` code."""
    record, offset = CAR, 0
    if column[:2] in WHEEL_NAMES and column[2] == "_":
        offset = _field(CAR, "wheels")[1] + WHEEL_NAMES.index(column[:2]) * Wheel.dtype.itemsize
        record, column = Wheel.dtype, column[3:]
    name, part = _PARTS.get(column, (column, 0))
    kind, start = _field(record, name)
    return offset + start + 8 * part, "q" if kind.kind == "i" else "d"


def _field(record: np.dtype[Any], name: str) -> tuple[np.dtype[Any], int]:
    assert record.fields is not None
    return record.fields[name][:2]


_PLACES = {column: _locate(column) for column in (*COLUMNS, *_EXTRAS)}
_CODES = {offset // 8: code for offset, code in _PLACES.values()}
_read_all = struct.Struct("".join(_CODES.get(n, "q") for n in range(CAR.itemsize // 8))).unpack
_in_order = itemgetter(*(_PLACES[column][0] // 8 for column in COLUMNS))
_SURFACE_COLUMNS = [COLUMNS.index(f"{wheel}_surface") for wheel in WHEEL_NAMES]
_CONTROL_COLUMNS = [COLUMNS.index(name) for name in NAMES]


class CarState:
    """One car at one tick. It has an attribute for every telemetry column, and never changes.

    Its controls are those of the previous tick. A wheel's surface is a name, or "" in the air.
    """

    __slots__ = ("_record", "_surfaces", "_time_s")

    def __init__(
        self, record: bytes, surfaces: Sequence[Surface], time_s: float | None = None
    ) -> None:
        """Without `time_s`, the time is the car's tick count at 120 Hz."""
        self._record = record
        self._surfaces = surfaces
        self._time_s = time_s

    @property
    def time_s(self) -> float:
        time_s: float = self.tick / TICK_HZ if self._time_s is None else self._time_s
        return time_s

    def as_dict(self) -> dict[str, Any]:
        """Every attribute by its name, with the telemetry's columns first and in their order."""
        return {name: getattr(self, name) for name in _PLACES}

    def row(self, controls: Controls) -> list[Any]:
        """The values of COLUMNS, with the controls that are applied from now on."""
        row = list(_in_order(_read_all(self._record)))
        row[1] = self.time_s
        for index, value in zip(_CONTROL_COLUMNS, Controls._make(controls).row, strict=True):
            row[index] = value
        for index in _SURFACE_COLUMNS:
            row[index] = self._surface_name(row[index])
        return row

    def _surface_name(self, index: int) -> str:
        return self._surfaces[index].name if index >= 0 else ""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f'A car\'s state has no "{name}". {suggestion(name, _PLACES)}')

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CarState) and self._record == other._record

    def __hash__(self) -> int:
        return hash(self._record)

    def __repr__(self) -> str:
        shown = ("tick", "x_m", "y_m", "z_m", "yaw_deg", "speed_mps")
        return f"CarState({', '.join(f'{name}={getattr(self, name):.6g}' for name in shown)})"


def _getter(column: str) -> Callable[[CarState], Any]:
    offset, code = _PLACES[column]
    read = struct.Struct(code).unpack_from
    if column.endswith("_surface"):
        return lambda state: state._surface_name(read(state._record, offset)[0])
    return lambda state: read(state._record, offset)[0]


for _column in _PLACES.keys() - {"time_s"}:
    setattr(CarState, _column, property(_getter(_column)))
