"""The state that a frame's graphics, sound and rumble all come from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from carsim.render.ghosts import GhostCar
from carsim.render.interpolation import Cars, Props
from carsim.sim.simulation import Simulation

SIGNALS = ("count", "go", "lap", "best", "void")

_PLACEMENTS_PER_CUT = 2**20
"""Larger than any drop in `placements` that a jump in time could cause."""


@dataclass(frozen=True, eq=False)
class FrameState:
    world: Simulation
    """For its gym, seed, tune and rays. Its own cars may be at another tick."""
    before: Cars
    cars: Cars
    """One tick after `before`."""
    props: Props
    """At the tick of `cars`."""
    share: float = 1.0
    """How far to draw from `before` to `cars`."""
    rate: float = 1.0
    """Simulated seconds per real second, when not paused."""
    paused: bool = False
    ended: bool = False
    """A crash has ended the run."""
    ghosts: Sequence[GhostCar] = ()
    signals: tuple[int, ...] = (0,) * len(SIGNALS)
    """How often each of SIGNALS was given."""


class FrameSource(Protocol):
    """A drive or a replay."""

    @property
    def frame_state(self) -> FrameState: ...


def after_cuts(cars: Cars, cuts: int) -> Cars:
    """A copy in which each jump in time counts as a teleport (`placements`).

    The camera then cuts, and sound and rumble don't mistake a changed counter for an impact.
    """
    copy = np.frombuffer(bytearray(cars.tobytes()), cars.dtype)
    copy["placements"] += cuts * _PLACEMENTS_PER_CUT
    return copy
