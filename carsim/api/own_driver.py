"""A script's own driver, as a function or an object."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from carsim.car.controls import Controls
from carsim.drivers.built_in import make_driver
from carsim.drivers.driver import Driver
from carsim.errors import InputError

if TYPE_CHECKING:
    from carsim.sim.simulation import Simulation

ControlsOf = Callable[["Simulation"], Controls]
OnTick = Callable[["Simulation"], object]
"""Called after each tick. If it returns False, the drive ends."""


class OwnDriver:
    """Makes a `Driver` of a function, or of an object that has at least `controls(sim)`."""

    def __init__(self, given: Any) -> None:
        self._given, self._controls = given, getattr(given, "controls", given)
        self.number: int = getattr(given, "number", 0)
        self._rewinds = hasattr(given, "snapshot") and hasattr(given, "restore")

    @property
    def stuck(self) -> bool:
        return bool(getattr(self._given, "stuck", False))

    def controls(self, sim: "Simulation") -> Controls:
        controls = self._controls(sim)
        if not isinstance(controls, tuple) or len(controls) != len(Controls._fields):
            raise InputError(f"A driver must return carsim.Controls, not {controls!r:.60}.")
        return Controls._make(controls)

    def snapshot(self) -> bytes:
        return bytes(self._given.snapshot()) if self._rewinds else b""

    def restore(self, snapshot: bytes) -> None:
        if self._rewinds:
            self._given.restore(snapshot)


def driver_of(given: str | Driver | ControlsOf) -> Driver:
    if isinstance(given, str):
        return make_driver(given)
    if isinstance(given, type) or not callable(getattr(given, "controls", given)):
        raise InputError(
            "--driver: give a driver's name, a function that takes the simulation and returns "
            f"Controls, or an object with such a method `controls`, not {given!r:.60}."
        )
    members = ("number", "stuck", "controls", "snapshot", "restore")
    whole: Any = given
    return whole if all(hasattr(given, name) for name in members) else OwnDriver(given)
