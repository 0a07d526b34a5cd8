"""An arcade car-physics sandbox. The names exported here are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from carsim.errors import CarsimError, DeviceError, InputError

if TYPE_CHECKING:
    from carsim.car.controls import Controls
    from carsim.sim.simulation import Simulation
    from carsim.sim.snapshot import Snapshot
    from carsim.sim.start import Start
    from carsim.sim.telemetry import CarState

__all__ = [
    "CarState",
    "CarsimError",
    "Controls",
    "DeviceError",
    "InputError",
    "Simulation",
    "Snapshot",
    "Start",
]

# Loaded on first use, so that `carsim --help` doesn't wait for Numba and PyBullet.
_MODULES = {
    "CarState": "carsim.sim.telemetry",
    "Controls": "carsim.car.controls",
    "Simulation": "carsim.sim.simulation",
    "Snapshot": "carsim.sim.snapshot",
    "Start": "carsim.sim.start",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'carsim' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(_MODULES[name]), name)
    return value


def __dir__() -> list[str]:
    return list(__all__)
