"""What a track gives its gym: the course with its gates, the spawn and the waypoints."""

import math

import numpy as np

from carsim.world.course import TrackCourse
from carsim.world.gym import Point, Spawn
from carsim.world.meshes import Points
from carsim.world.track.curves import Indices
from carsim.world.track.ribbon import Ribbon

SECTORS = 3
RUN_UP_M, RUN_OFF_M = 70.0, 60.0
"""The road before an open track's start and after its finish."""
MOST_SPARE = 0.15
"""Neither may take more than this share of the track."""
BEHIND_LINE_M = 6.0
COURSE_STEP_M, WAYPOINT_STEP_M = 2.0, 8.0
MAX_WAYPOINTS = 9000


def gates_of(ribbon: Ribbon) -> Indices:
    """The sample of each timing gate."""
    length_m = ribbon.length_m
    if ribbon.closed:
        return ribbon.sample_at(np.arange(SECTORS) * length_m / SECTORS)
    before_m, after_m = np.minimum(
        np.multiply((RUN_UP_M, RUN_OFF_M), ribbon.size), MOST_SPARE * length_m
    )
    return ribbon.sample_at(np.linspace(before_m, length_m - after_m, SECTORS + 1))


def course_of(ribbon: Ribbon, kerbs_m: Points) -> TrackCourse:
    """`kerbs_m` is what kerbs add to the width at each sample."""
    gates = gates_of(ribbon)
    lips = np.flatnonzero(np.diff(ribbon.gap)) + 1
    step_m = max(COURSE_STEP_M * ribbon.size, ribbon.length_m / 100_000)
    samples = ribbon.spaced(1 / step_m, np.append(gates, lips))
    steps_m = np.linalg.norm(np.diff(ribbon.middle[samples], axis=0), axis=1)
    gates_m = np.append(0.0, steps_m.cumsum())[np.searchsorted(samples, gates)]
    samples = samples[: len(samples) - ribbon.closed]
    return TrackCourse(
        points=ribbon.middle[samples],
        normals=ribbon.normal(samples),
        widths_m=(2 * ribbon.half_m + kerbs_m)[samples],
        gaps=ribbon.gap[samples],
        closed=ribbon.closed,
        gates_m=tuple(dict.fromkeys(gates_m.tolist())),
    )


def spawn_of(ribbon: Ribbon) -> Spawn:
    """Just behind the start line, or at the nearest place to that which is clear of gaps."""
    start_m, room_m = ribbon.along_m[gates_of(ribbon)[0]], BEHIND_LINE_M * ribbon.size
    wanted_m = (start_m - room_m) % ribbon.length_m if ribbon.closed else start_m - room_m
    wanted_m = max(wanted_m, start_m / 2)
    near_gap = ribbon.widened(ribbon.gap.astype(float), room_m / 2) + ribbon.gap
    sample = np.argmin(np.abs(ribbon.along_m - wanted_m) + near_gap * ribbon.length_m)
    x, y, z = ribbon.middle[sample].tolist()
    east, north, _ = ribbon.ahead[sample]
    return Spawn("start", (x, y, z), math.degrees(math.atan2(north, east)))


def waypoints_of(ribbon: Ribbon) -> tuple[Point, ...]:
    """Waypoints along the middle of the road. There are none in a gap."""
    step_m = max(WAYPOINT_STEP_M * ribbon.size, ribbon.length_m / MAX_WAYPOINTS)
    samples = ribbon.spaced(1 / min(step_m, ribbon.length_m / 8))[: -1 if ribbon.closed else None]
    return tuple(map(tuple, ribbon.middle[samples[~ribbon.gap[samples]]].tolist()))
