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


class Car(State, Progress):
    stands_on: Annotated[Array[int], 4]  # for each wheel, a Footing's `solid`


CAR = Car.dtype
