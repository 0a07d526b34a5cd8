"""What every driver is."""

from typing import TYPE_CHECKING, Protocol

from carsim.car.controls import Controls

if TYPE_CHECKING:
    from carsim.sim.simulation import Simulation

MAX_RUN_S = 86_400
"""The longest that anything but a person is asked to drive: a day."""


class Driver(Protocol):
    def controls(self, sim: "Simulation") -> Controls:
        """The controls for the coming tick. Called once a tick; it only reads the simulation."""
        ...
