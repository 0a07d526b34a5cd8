"""A car's record in a Simulation: its state, and how it is doing by the gym's rules."""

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
    """The gym's rules and respawning write it. The laws never read it."""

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
    placements: int  # times moved by any means but driving: don't interpolate across one


class LapProgress(Struct):
    """Only sim/laps/ and respawning write it. All 0 means that the car is yet to be found."""

    lap_course: int  # the key of the course that the other fields are about
    lap_placements: int  # the car's `placements` when it was last looked for on that course
    lap_m: float  # from the start line. On the way to the first lap it is negative
    on_lap: bool  # a lap has begun and not ended
    lap_s: float
    lap_void: int  # index into VOIDS
    sector: int  # from 0
    # On the lap's clock, at the end of each sector. From `sector` on they are the last lap's.
    splits_s: Annotated[Array[float], MAX_SECTORS]
    laps: int  # those that count in a race: all but the ones with a long cut
    lap_ends: int  # all of them
    lap_ended_s: float  # the last one, on the simulation's clock
    last_lap_s: float
    last_void: int
    best_lap_s: float  # 0 until there is one
    wrong_way_s: float
    skipped_m: float  # of the course, since the car left it
    strayed_m: float  # driven since then
    elsewhere_s: float  # driving along another part of the course
    cut_m: float  # gained in this lap, before that
    parked_ticks: int  # before the car first set off


class Car(State, Progress, LapProgress):
    stands_on: Annotated[Array[int], 4]  # for each wheel, a Footing's `solid`


CAR = Car.dtype
