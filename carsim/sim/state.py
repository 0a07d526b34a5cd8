"""A car's record in a Simulation: its state, and its progress under the gym's rules."""

from typing import Annotated

from carsim.car.state import State
from carsim.records import Array, Struct

CRASHES = (
    "",
    "Left the road",
    "Ended on the roof",
    "Tilted too far",
    "Hit the ceiling",
    "Hit something by the road",
)
VOIDS = ("", "cut the course", "put back", "missed a checkpoint", "began past the line")
"""Why a lap has no time."""
MAX_SECTORS = 6


class Progress(Struct):
    """The gym's rules and respawning write it. The force laws never read it."""

    score: float
    checkpoints: int  # how many were reached, in order
    road_m: float  # along the road
    road_offset_m: float  # from its middle; positive is left
    road_best_m: float  # the furthest so far
    off_road_s: float
    overturned_s: float
    hit_mps: float  # speed lost to trees, rocks and posts just now; it fades
    crashed: int  # index into CRASHES; the next tick begins by putting the car back
    resets: int  # times put back automatically
    placements: int  # how often it was teleported; don't interpolate across a change


class LapProgress(Struct):
    """Only sim/laps/ and respawning write it. All zeros means not yet located on the course."""

    lap_course: int  # the key of the course that the other fields are about
    lap_placements: int  # the car's `placements` when it was last looked for on that course
    lap_m: float  # from the start line. On the way to the first lap it is negative
    on_lap: bool  # a lap has begun and not ended
    lap_s: float
    lap_void: int  # index into VOIDS
    sector: int  # from 0
    # The lap time at the end of each sector. Entries from `sector` on are from the last lap.
    splits_s: Annotated[Array[float], MAX_SECTORS]
    laps: int  # laps that count in a race: all except those with a long shortcut
    lap_ends: int  # all completed laps
    lap_ended_s: float  # when the last lap ended, on the simulation's clock
    last_lap_s: float
    last_void: int
    best_lap_s: float  # 0 until there is one
    wrong_way_s: float
    skipped_m: float  # length of course passed since the car left it
    strayed_m: float  # distance driven since the car left it
    elsewhere_s: float  # time spent driving along another part of the course
    cut_m: float  # distance saved by earlier shortcuts in this lap
    parked_ticks: int  # ticks before the car first moved


class Car(State, Progress, LapProgress):
    stands_on: Annotated[Array[int], 4]  # for each wheel, a Footing's `solid`


CAR = Car.dtype
