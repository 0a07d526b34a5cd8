"""Cruise control."""

from typing import TYPE_CHECKING

from carsim.car.controls import Controls
from carsim.car.model import Model
from carsim.compiler import Records, bound, entry
from carsim.drivers import pid
from carsim.drivers.driver import check_number
from carsim.drivers.memory import Memory
from carsim.drivers.pedals import pedals
from carsim.errors import InputError
from carsim.records import Array, Struct
from carsim.sim.state import Car

if TYPE_CHECKING:
    from carsim.sim.simulation import Simulation

MAX_SPEED_MPS = 500.0


class CruiseState(Struct):
    speed_mps: float
    placements: int
    pid: pid.PidState


class Cruise(Memory):
    """Holds a speed. When used as a Driver, it steers straight ahead."""

    stuck = False

    def __init__(self, speed_mps: float, number: int = 0) -> None:
        super().__init__(CruiseState.dtype)
        self.number = number
        self.speed_mps = speed_mps
        self._models: Records = None

    @property
    def speed_mps(self) -> float:
        return float(self._state["speed_mps"][0])

    @speed_mps.setter
    def speed_mps(self, value: float) -> None:
        if not 0.0 <= value <= MAX_SPEED_MPS:
            rule = f"from 0 to {MAX_SPEED_MPS:g} m/s"
            raise InputError(f"The cruising speed must be {rule}, not {value:g}.")
        self._state["speed_mps"] = value

    def hold(self, sim: "Simulation", controls: Controls) -> Controls:
        """The player's controls, with throttle and brake replaced. Call it once a tick."""
        arguments = (self._state, sim.cars, self.number, sim.models)
        if sim.models is not self._models:
            check_number(self.number, sim)
            self._models = sim.models
            self._hold = bound(_hold, *arguments)
        throttle, brake = self._hold(*arguments)
        return controls._replace(throttle=throttle, brake=brake)

    def controls(self, sim: "Simulation") -> Controls:
        return self.hold(sim, Controls())


@entry
def _hold(
    states: Array[CruiseState], cars: Array[Car], number: int, models: Array[Model]
) -> tuple[float, float]:
    state, car = states[0], cars[number]
    if car.placements != state.placements:
        state.placements = car.placements
        pid.reset(state.pid)
    return pedals(state.pid, car, models[number].tune, state.speed_mps)
