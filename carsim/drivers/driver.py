"""The interface of every driver."""

from typing import TYPE_CHECKING, Protocol

from carsim.car.controls import Controls
from carsim.errors import InputError, whole_number

if TYPE_CHECKING:
    from carsim.sim.simulation import Simulation

MAX_RUN_S = 86_400
"""The longest automatic run: a day."""
MAX_RIVALS = 64


class Driver(Protocol):
    @property
    def number(self) -> int:
        """Which of the simulation's cars it drives."""
        ...

    @property
    def stuck(self) -> bool:
        """Whether it makes no progress. The simulation's owner should then call `put_back`."""
        ...

    def controls(self, sim: "Simulation") -> Controls:
        """The controls for the coming tick. Called once a tick; it only reads the simulation."""
        ...

    def snapshot(self) -> bytes:
        """All its state. With the simulation's state, this determines all that it does next."""
        ...

    def restore(self, snapshot: bytes) -> None: ...


def check_number(number: int, sim: "Simulation") -> None:
    whole_number("A driver's car", number, 0, len(sim.cars) - 1)


def check_snapshot(snapshot: bytes, size: int) -> None:
    if not isinstance(snapshot, bytes) or len(snapshot) != size:
        raise InputError("restore needs a snapshot of the same kind of driver.")
