"""The line that the autopilot follows on a track."""

import math
from typing import TYPE_CHECKING

import numpy as np

from carsim.car.model import model_at
from carsim.compiler import Records
from carsim.drivers.footprint import width_m
from carsim.drivers.line import Line, line_through
from carsim.vector import DOWN, UP, Vector, along
from carsim.world.course import TrackCourse

if TYPE_CHECKING:
    from carsim.sim.simulation import Simulation

RUN_UP_M, LANDING_M = 40.0, 15.0
"""Within these distances before and after a gap, the car doesn't slow down for a crest."""
PASSING_GAP_M = 1.2
MAX_SHOULDER_M = 2.5
STEP_M = 0.4
"""Ground that is this much higher or lower than the road is no shoulder."""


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


def passing_needs_m(sim: "Simulation", number: int) -> float:
    """How far from the road's middle this car reaches, when it passes one that is parked there."""
    widths_m = [float(width_m(model_at(sim.models, each))) for each in range(len(sim.cars))]
    own_m = widths_m.pop(number)
    return own_m + max(widths_m) / 2 + PASSING_GAP_M if widths_m else 0.0


def add_shoulders(stations: Records, sim: "Simulation", needed_m: float) -> None:
    """Where the road is too narrow to pass on, allows the verges if both are clear and level."""
    lacking_m = needed_m - stations["width_m"] / 2
    for index in np.flatnonzero((lacking_m > 0) & (lacking_m <= MAX_SHOULDER_M)).tolist():
        heading, bank = float(stations["heading_rad"][index]), float(stations["bank_rad"][index])
        level = math.cos(bank)
        x, y, z = -math.sin(heading) * level, math.cos(heading) * level, math.sin(bank)
        eye = along(tuple(stations["position"][index].tolist()), UP, STEP_M)
        if all(_is_open(sim, eye, way, needed_m) for way in ((x, y, z), (-x, -y, -z))):
            stations["shoulder_m"][index] = lacking_m[index]


def _is_open(sim: "Simulation", eye: Vector, way: Vector, reach_m: float) -> bool:
    is_walled = sim.ray(eye, way, reach_m)
    return not is_walled and bool(sim.ray(along(eye, way, reach_m), DOWN, 2 * STEP_M))


def _nearest(track: TrackCourse, stations: Records) -> Records:
    """For each station, the track's point before it. Both are spread along the same curve."""
    level = track.points[:, :2]
    level = np.vstack([level, level[:1]]) if track.closed else level
    along_m = np.append(0.0, np.hypot(*np.diff(level, axis=0).T).cumsum())
    found = np.searchsorted(along_m, np.linspace(0.0, along_m[-1], len(stations)), "right") - 1
    return found % len(track.points)
