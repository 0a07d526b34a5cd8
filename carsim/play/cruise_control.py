"""Cruise control as a switch: it holds the speed at which it was set, until the brake."""

from carsim.car.controls import Controls
from carsim.drivers.cruise import Cruise
from carsim.play.speed_units import SpeedUnit
from carsim.sim.simulation import Simulation
from carsim.units import KMH_PER_MPS

SLOWEST_KMH = 10


class CruiseControl:
    def __init__(self, sim: Simulation) -> None:
        self.kmh: int | None = None
        """The speed that it holds. None is off."""
        self._sim = sim
        self._cruise = Cruise(0.0)
        self._cruise.controls(sim)  # compiles it now, and not in the middle of a turn
        self._placements = 0

    def toggle(self, unit: SpeedUnit) -> str:
        """Switches it on or off. Returns a message for the player."""
        if self.kmh is not None:
            self.kmh = None
            return "Cruise control off"
        car = self._sim.cars[0]
        kmh = round(float(car["forward_mps"]) * KMH_PER_MPS)
        if kmh < SLOWEST_KMH:
            return f"Cruise control needs {unit.words(SLOWEST_KMH / KMH_PER_MPS)} or more"
        self.kmh, self._cruise = kmh, Cruise(kmh / KMH_PER_MPS)
        self._placements = int(car["placements"])
        return f"Cruise control at {unit.words(kmh / KMH_PER_MPS)}. Brake to cancel."

    def applied(self, controls: Controls) -> Controls:
        """The player's controls for a tick.

        It works the pedals, unless the player asks for more.
        """
        if self.kmh is None:
            return controls
        moved = self._sim.cars[0]["placements"] != self._placements
        if moved or controls.brake > 0.0 or controls.throttle < 0.0:
            self.kmh = None
            return controls
        if self._sim.cars[0]["boosting"]:  # or it would brake against the boost
            return controls
        held = self._cruise.hold(self._sim, controls)
        return controls if controls.throttle > max(held.throttle, 0.0) else held
