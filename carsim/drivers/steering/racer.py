"""A rival for the road or a lap."""

import math
from typing import TYPE_CHECKING

from carsim.drivers.autopilot import Autopilot

if TYPE_CHECKING:
    from carsim.sim.simulation import Simulation

PACES = (0.8, 0.98)
GOLDEN = (math.sqrt(5.0) - 1.0) / 2.0


class Racer(Autopilot):
    """Has a pace of its own, overtakes where there is room, and on a road waits when far ahead."""

    def __init__(self, number: int) -> None:
        super().__init__(number, pace=PACES[0] + (PACES[1] - PACES[0]) * (number * GOLDEN % 1.0))

    def _minds_others(self, sim: "Simulation") -> bool:
        return True
