"""A line for the autopilot to follow: evenly spaced stations along a smooth curve."""

import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from carsim.compiler import Records
from carsim.errors import InputError
from carsim.records import Struct, Vector3


class LineStation(Struct):
    position: Vector3
    heading_rad: float
    curvature: float  # 1/m; positive is left
    bank_rad: float  # positive lifts the left edge
    grade: float
    crest: float  # 1/m; positive where the ground falls away
    width_m: float
    surface: int
    speed_mps: float
    shoulder_m: float  # how far past either edge a car may go, to pass a stopped one


STATION = LineStation.dtype

SPACING_M = 2.5
MAX_STATIONS = 400_000
"""A line of over 1,000 km has its stations further apart."""
MAX_REACH_M = 1e7
MAX_SPEED_MPS = 500.0
CRAWL_MPS = 1.5
"""The lowest speed on a line. Otherwise the car would stop for ever where a recording paused."""
_NEAREST_M = 1.5
_WIDTH_M = 16.0


@dataclass(frozen=True, eq=False)
class Line:
    stations: Records
    """A closed line's last station repeats its first."""
    spacing_m: float
    closed: bool = False
    has_speeds: bool = False
    key: int = 0
    """Identifies the line. It is the same in every process."""


def line_through(points: ArrayLike, speeds: ArrayLike | None = None, closed: bool = False) -> Line:
    """A line through (n, 3) points at any spacing. Without `speeds`, the autopilot plans them."""
    from scipy.interpolate import CubicSpline

    places, given = _checked(points, speeds)
    kept = _apart(places, closed)
    knots = places[kept]
    along = np.append(0.0, np.cumsum(np.hypot(*np.diff(knots[:, :2], axis=0).T)))
    curve = CubicSpline(along, knots[:, :2], bc_type="periodic" if closed else "natural")
    # The spline's parameter is only roughly its length, so measure it.
    count = int(np.clip(round(along[-1] / SPACING_M), 4, MAX_STATIONS))
    fine = np.linspace(0.0, along[-1], 4 * count + 1)
    lengths = np.append(0.0, np.cumsum(np.hypot(*np.diff(curve(fine), axis=0).T)))
    at = np.interp(np.linspace(0.0, lengths[-1], count + 1), lengths, fine)

    stations = np.zeros(count + 1, STATION)
    stations["position"] = np.column_stack([curve(at), np.interp(at, along, knots[:, 2])])
    (dx, dy), (ddx, ddy) = curve(at, 1).T, curve(at, 2).T
    stations["heading_rad"] = np.arctan2(dy, dx)
    stations["curvature"] = (dx * ddy - dy * ddx) / np.maximum(np.hypot(dx, dy), 1e-3) ** 3
    stations["width_m"] = _WIDTH_M
    if given is not None:
        # Interpolate the squares, so that the acceleration between two points is constant.
        squares = np.interp(at, along, given[kept] ** 2)
        stations["speed_mps"] = np.maximum(np.sqrt(squares), CRAWL_MPS)
    key = zlib.crc32(stations["position"].tobytes())
    return Line(stations, max(float(lengths[-1]) / count, 1e-3), closed, given is not None, key)


def has_length(points: ArrayLike) -> bool:
    """Whether a line can go through these points."""
    places = np.asarray(points, float)
    return len(places) > 1 and bool(np.hypot(*(places - places[0])[:, :2].T).max() >= _NEAREST_M)


def _checked(
    points: ArrayLike, speeds: ArrayLike | None
) -> tuple[NDArray[np.float64], NDArray[np.float64] | None]:
    try:
        places = np.asarray(points, float)
        given = None if speeds is None else np.asarray(speeds, float)
    except (TypeError, ValueError):
        raise InputError("A line's points and speeds must be numbers.") from None
    if places.ndim != 2 or places.shape[1] != 3 or not (np.abs(places) <= MAX_REACH_M).all():
        raise InputError(f"A line's points must be rows of x, y, z within {MAX_REACH_M:g} m.")
    if not has_length(places):
        raise InputError(f"A line needs two points at least {_NEAREST_M} m apart, seen from above.")
    if given is not None and (
        given.shape != (len(places),) or not ((given >= 0) & (given <= MAX_SPEED_MPS)).all()
    ):
        raise InputError(f"A line needs a speed from 0 to {MAX_SPEED_MPS:g} m/s for each point.")
    return places, given


def _apart(places: NDArray[np.float64], closed: bool) -> list[int]:
    """Which points to keep. Close ones would turn a recording's jitter into sharp bends."""
    spots = (places[:, 0] + 1j * places[:, 1]).tolist()
    kept = [0]
    for index, spot in enumerate(spots):
        if abs(spot - spots[kept[-1]]) >= _NEAREST_M:
            kept.append(index)
    while closed and abs(spots[kept[-1]] - spots[0]) < _NEAREST_M and len(kept) > 2:
        kept.pop()
    return [*kept, 0] if closed else kept
