"""The props' state. Each has a record, and a snapshot keeps only those that have moved."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from carsim.compiler import Records
from carsim.records import Quaternion, Struct, Vector3
from carsim.vector import Vector, add, axes_of, sub, to_world
from carsim.world.gym import Prop


class PropRecord(Struct):
    position: Vector3  # of its centre of mass, which is the origin of its mesh
    orientation: Quaternion
    velocity: Vector3
    spin: Vector3  # rad/s
    impacts_mps: float  # a running sum of its changes of speed from impacts
    still_position: Vector3  # the pose that it has stayed close to
    still_orientation: Quaternion
    still_s: float  # and for how long
    moving: bool  # if not, it is asleep: held in place, and not simulated
    disturbed: bool  # it has moved since the start
    number: int  # in the gym's props


PROP = PropRecord.dtype


class MovedProps(NamedTuple):
    """The records of the disturbed props. Snapshots share the bytes that have not changed."""

    resting: bytes = b""
    moving: bytes = b""

    @classmethod
    def of(cls, records: Records) -> Self:
        words = records.view(np.int64).reshape(-1, PROP.itemsize // 8)  # quicker to copy
        moving, disturbed = records["moving"] != 0, records["disturbed"] != 0
        return cls(words[disturbed & ~moving].tobytes(), words[moving].tobytes())

    def laid_over(self, records: Records) -> Records:
        """A copy of `records`, in which the disturbed props' records are replaced by these."""
        moved, result = np.frombuffer(self.resting + self.moving, PROP), records.copy()
        moved = moved[(moved["number"] >= 0) & (moved["number"] < len(records))]
        result[moved["number"]] = moved
        return result


@dataclass(frozen=True)
class PropState:
    """A prop at one tick."""

    kind: str
    position: Vector
    """The position of its middle, as in the gym's file."""
    orientation: tuple[float, float, float, float]
    velocity: Vector
    spin: Vector
    moving: bool


def placed_records(props: Sequence[Prop]) -> Records:
    """Each prop at rest where the gym's file puts it."""
    records: Records = np.zeros(len(props), PROP)
    records["number"] = np.arange(len(props))
    if props:
        records["orientation"] = [prop.orientation for prop in props]
        records["position"] = [
            sub(prop.position, to_world(axes_of(prop.orientation), prop.middle)) for prop in props
        ]
    return records


def prop_state(prop: Prop, record: Records) -> PropState:
    position, turn, velocity, spin = (
        tuple(record[name].tolist()) for name in ("position", "orientation", "velocity", "spin")
    )
    middle = add(position, to_world(axes_of(turn), prop.middle))
    return PropState(prop.kind, middle, turn, velocity, spin, bool(record["moving"]))
