"""The line that the autopilot follows on a track."""

import numpy as np

from carsim.compiler import Records
from carsim.drivers.line import Line, line_through
from carsim.world.course import TrackCourse

RUN_UP_M, LANDING_M = 40.0, 15.0
"""Within these distances before and after a gap, the car doesn't slow down for a crest."""


def track_line(track: TrackCourse) -> Line:
    line = line_through(track.points, closed=track.closed)
    line.stations["width_m"] = track.widths_m[_nearest(track, line.stations)]
    return line


def level_gaps(stations: Records, track: TrackCourse) -> None:
    """Levels the stations in gaps.

    Rays find the bottom of a gap, which a jumping car never meets.
    """
    nearest, along_m = _nearest(track, stations), track.along_m
    for index in np.flatnonzero(track.gaps[nearest]).tolist():
        stations["bank_rad"][index] = stations["grade"][index] = 0.0
        stations["surface"][index] = stations["surface"][index - 1]
    for first_m in along_m[np.flatnonzero(track.gaps)].tolist():
        past_m = along_m[nearest] - first_m + RUN_UP_M
        past_m = past_m % along_m[-1] if track.closed else past_m
        stations["crest"][(past_m >= 0.0) & (past_m <= RUN_UP_M + LANDING_M)] = 0.0


def _nearest(track: TrackCourse, stations: Records) -> Records:
    """For each station, the track's point before it. Both are spread along the same curve."""
    level = track.points[:, :2]
    level = np.vstack([level, level[:1]]) if track.closed else level
    along_m = np.append(0.0, np.hypot(*np.diff(level, axis=0).T).cumsum())
    found = np.searchsorted(along_m, np.linspace(0.0, along_m[-1], len(stations)), "right") - 1
    return found % len(track.points)
