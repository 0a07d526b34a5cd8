"""The course that laps are timed on: a gym's track, or else its waypoints or its checkpoints."""

import zlib
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from carsim.compiler import Records
from carsim.records import Array, Struct, Vector3
from carsim.sim.state import MAX_SECTORS
from carsim.world.course import TrackCourse
from carsim.world.gym import Gym

Numbers = NDArray[np.float64]

SECTORS = 3
SHORTEST_M = 20.0
"""Waypoints that form a shorter lap than this don't count as a course."""
HALF_WIDTH_M = 8.0
"""Half the width of the course at a waypoint."""
WIDENING = 0.3
"""The route between two waypoints is unknown, so the course widens by this much per metre."""
LINE_AHEAD_M = 4.0
"""How far the start line is ahead of the first spawn.

If that spawn is not on the waypoints' course, the line is at the first waypoint.
"""
_APART_M = 0.01


class CourseStation(Struct):
    position: Vector3
    along_m: float  # horizontal distance from the first station
    forward: Vector3  # horizontal direction to the next station
    half_width_m: float
    can_be_cut: bool  # a car that reaches the checkpoint after next has skipped the next one


class CourseRules(Struct):
    key: int  # identifies the course; 0 means no course
    closed: bool
    is_track: bool  # its heights and widths are known
    radius_m: float  # 0 unless the stations are checkpoints
    start_m: float  # from the first station to the start line
    length_m: float
    sectors: int
    gates_m: Annotated[Array[float], MAX_SECTORS]  # from the start line to each sector's end


@dataclass(frozen=True, eq=False)
class LapCourse:
    stations: Records
    """On a closed course, the last station repeats the first."""
    rules: np.void

    @property
    def by_attribute(self) -> tuple[CourseRules, Array[CourseStation]]:
        """The rules and the stations, in the form that a kernel needs when called from Python."""
        return np.array([self.rules]).view(np.recarray)[0], self.stations.view(np.recarray)

    @property
    def key(self) -> int:
        return int(self.rules["key"])

    @property
    def closed(self) -> bool:
        return bool(self.rules["closed"])

    @property
    def is_track(self) -> bool:
        return bool(self.rules["is_track"])

    @property
    def length_m(self) -> float:
        return float(self.rules["length_m"])

    @property
    def gates_m(self) -> list[float]:
        """From the start line to the end of each sector."""
        return list(self.rules["gates_m"][: self.rules["sectors"]].tolist())

    def leg_at(self, lap_m: float) -> tuple[int, float]:
        """The station before a place on the lap, and the distance past that station."""
        along = self.stations["along_m"]
        along_m = float(self.rules["start_m"]) + lap_m
        along_m = along_m % along[-1] if self.closed else along_m
        index = int(np.clip(np.searchsorted(along, along_m, "right") - 1, 0, len(along) - 2))
        return index, float(along_m - along[index])

    def point_at(self, lap_m: float) -> Numbers:
        index, past_m = self.leg_at(lap_m)
        one, other = self.stations[index : index + 2]
        share = past_m / (other["along_m"] - one["along_m"])
        return np.asarray(one["position"] + share * (other["position"] - one["position"]))


NO_COURSE = LapCourse(np.zeros(0, CourseStation.dtype), np.zeros(1, CourseRules.dtype)[0])


def lap_course(gym: Gym) -> LapCourse | None:
    """The gym's course, or None. The endless road has no laps.

    Waypoints are used unless their course misses a checkpoint.
    """
    if gym.road is not None:
        return None
    if gym.course is not None:
        return _of_track(gym.course)
    by_waypoints = _of_waypoints(gym)
    if by_waypoints is None or not all(_passes(by_waypoints, point) for point in gym.checkpoints):
        return _of_checkpoints(gym) or by_waypoints
    return by_waypoints


def _of_track(track: TrackCourse) -> LapCourse | None:
    stations = _stations(track.points, track.widths_m / 2, closed=track.closed)
    if len(stations) < 2:
        return None
    # The track's own lengths include its hills. Convert them to horizontal lengths.
    along = np.append(0.0, np.cumsum(_level_lengths(np.diff(track.points, axis=0))))
    start_m, *gates_m = np.interp(track.gates_m, track.along_m[: len(along)], along).tolist()
    ends_m = [gate_m - start_m for gate_m in gates_m] + [stations["along_m"][-1]] * track.closed
    if not ends_m or ends_m[-1] <= 0.0:
        return None
    ends_m = [*ends_m[:-1][: MAX_SECTORS - 1], ends_m[-1]]
    return _course(stations, start_m, ends_m, track.points, closed=track.closed, is_track=True)


def _of_waypoints(gym: Gym) -> LapCourse | None:
    points = np.reshape(gym.waypoints, (-1, 3)).astype(np.float64)
    legs = np.roll(points, -1, axis=0) - points
    lengths_m = _level_lengths(legs)
    if (length_m := float(lengths_m.sum())) < SHORTEST_M:
        return None
    half_m = np.full(len(points), min(HALF_WIDTH_M, length_m / 16))
    with_middles = np.stack([points, points + legs / 2], axis=1).reshape(-1, 3)
    halves_m = np.stack([half_m, half_m + WIDENING * lengths_m / 2], axis=1).ravel()
    stations = _stations(with_middles, halves_m, closed=True)
    length_m, spawn = float(stations["along_m"][-1]), gym.spawns[0]
    along_m, beyond_m = _projected(stations, spawn.position)
    yaw = np.radians(spawn.yaw_deg)
    facing = stations["forward"][:-1] @ (np.cos(yaw), np.sin(yaw), 0.0)
    nearest = np.argmin(beyond_m + stations["half_width_m"][:-1] - facing)
    start_m = (along_m[nearest] + LINE_AHEAD_M) % length_m if beyond_m[nearest] < 0.0 else 0.0
    ends_m = np.linspace(0.0, length_m, SECTORS + 1)[1:].tolist()
    return _course(stations, start_m, ends_m, points)


def _of_checkpoints(gym: Gym) -> LapCourse | None:
    points, radius_m = np.reshape(gym.checkpoints, (-1, 3)), gym.rules.checkpoint_radius_m
    # If all checkpoints overlapped, a parked car would complete laps.
    if len(points) < 2 or np.linalg.norm(points - points[0], axis=1).max() <= 2 * radius_m:
        return None
    points = np.vstack([points, points[:1]]).astype(np.float64)
    legs = np.diff(points, axis=0)
    lengths_m = np.maximum(np.linalg.norm(legs, axis=1), _APART_M)
    stations = np.zeros(len(points), CourseStation.dtype)
    stations["position"], stations["half_width_m"] = points, radius_m
    stations["along_m"][1:] = np.cumsum(lengths_m)
    stations["forward"][:-1] = legs * (1, 1, 0) / _level_lengths(legs).clip(_APART_M)[:, None]
    to_after = legs + np.roll(legs, -1, axis=0)
    share = ((to_after * legs).sum(axis=1) / lengths_m**2).clip(0.0, 1.0)
    aside_m = np.linalg.norm(to_after - share[:, None] * legs, axis=1)
    stations["can_be_cut"][:-1] = aside_m > 2 * radius_m + WIDENING * lengths_m
    ends = sorted({round(len(legs) * sector / SECTORS) for sector in range(1, SECTORS + 1)} - {0})
    return _course(stations, 0.0, stations["along_m"][ends].tolist(), points, radius_m=radius_m)


def _stations(points: Numbers, halves_m: Numbers, *, closed: bool) -> Records:
    if closed:
        points, halves_m = np.vstack([points, points[:1]]), np.append(halves_m, halves_m[0])
    kept = np.append(_level_lengths(np.diff(points, axis=0)) > 1e-6, True)
    stations = np.zeros(kept.sum(), CourseStation.dtype)
    stations["position"], stations["half_width_m"] = points[kept], halves_m[kept]
    legs = np.diff(stations["position"], axis=0) * (1, 1, 0)
    lengths_m = _level_lengths(legs)
    stations["along_m"][1:] = np.cumsum(lengths_m)
    stations["forward"][:-1] = legs / np.maximum(lengths_m, 1e-9)[:, None]
    return stations


def _course(
    stations: Records,
    start_m: float,
    ends_m: list[float],
    given: Numbers,
    *,
    closed: bool = True,
    is_track: bool = False,
    radius_m: float = 0.0,
) -> LapCourse:
    gates_m = (ends_m + ends_m[-1:] * MAX_SECTORS)[:MAX_SECTORS]
    # Rounded, so that it is the same on every platform.
    told = np.round(np.append(given, [start_m, *ends_m, radius_m]), 2) + 0.0
    key = zlib.crc32(told.tobytes()) + 1
    values = (key, closed, is_track, radius_m, start_m, ends_m[-1], len(ends_m), gates_m)
    return LapCourse(stations, np.array([values], CourseRules.dtype)[0])


def _level_lengths(legs: Numbers) -> Numbers:
    return np.hypot(legs[:, 0], legs[:, 1])


def _projected(stations: Records, point: tuple[float, float, float]) -> tuple[Numbers, Numbers]:
    """Projects a point onto each leg. Returns the distances along the course and past its edge."""
    legs, lengths_m = stations[:-1], np.diff(stations["along_m"])
    gaps = np.asarray(point) - legs["position"]
    past_m = (gaps * legs["forward"]).sum(axis=1).clip(0.0, lengths_m)
    halves_m = legs["half_width_m"] + past_m / lengths_m * np.diff(stations["half_width_m"])
    apart_m = _level_lengths(gaps - past_m[:, None] * legs["forward"])
    return legs["along_m"] + past_m, apart_m - halves_m


def _passes(course: LapCourse, point: tuple[float, float, float]) -> bool:
    return bool(_projected(course.stations, point)[1].min() < 0.0)
