"""An arcade car-physics sandbox. The names exported here are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from carsim.errors import CarsimError, DeviceError, InputError

if TYPE_CHECKING:
    from carsim.api.drive import drive
    from carsim.api.fit import fit
    from carsim.api.fitted import FitResult
    from carsim.api.recorded import RecordedRun, load_run
    from carsim.api.report import HandlingReport, report
    from carsim.api.sweep import SweepRows, sweep
    from carsim.car.controls import Controls
    from carsim.drivers.built_in import make_driver
    from carsim.drivers.driver import Driver
    from carsim.drivers.steering import behaviours
    from carsim.drivers.steering.steered import Steered
    from carsim.play.drive import Drive
    from carsim.play.rivals import make_rivals
    from carsim.sim.simulation import Simulation
    from carsim.sim.snapshot import Snapshot
    from carsim.sim.start import Start
    from carsim.sim.telemetry import CarState
    from carsim.sim.vehicle import Vehicle

__all__ = [
    "CarState",
    "CarsimError",
    "Controls",
    "DeviceError",
    "Drive",
    "Driver",
    "FitResult",
    "HandlingReport",
    "InputError",
    "RecordedRun",
    "Simulation",
    "Snapshot",
    "Start",
    "Steered",
    "SweepRows",
    "Vehicle",
    "behaviours",
    "drive",
    "fit",
    "load_run",
    "make_driver",
    "make_rivals",
    "report",
    "sweep",
]

# Loaded on first use, so that `carsim --help` doesn't wait for Numba and PyBullet.
_MODULES = {
    "CarState": "carsim.sim.telemetry",
    "Controls": "carsim.car.controls",
    "Drive": "carsim.play.drive",
    "Driver": "carsim.drivers.driver",
    "FitResult": "carsim.api.fitted",
    "HandlingReport": "carsim.api.report",
    "RecordedRun": "carsim.api.recorded",
    "Simulation": "carsim.sim.simulation",
    "Snapshot": "carsim.sim.snapshot",
    "Start": "carsim.sim.start",
    "Steered": "carsim.drivers.steering.steered",
    "SweepRows": "carsim.api.sweep",
    "Vehicle": "carsim.sim.vehicle",
    "behaviours": "carsim.drivers.steering.behaviours",
    "drive": "carsim.api.drive",
    "fit": "carsim.api.fit",
    "load_run": "carsim.api.recorded",
    "make_driver": "carsim.drivers.built_in",
    "make_rivals": "carsim.play.rivals",
    "report": "carsim.api.report",
    "sweep": "carsim.api.sweep",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'carsim' has no attribute {name!r}")
    module = import_module(_MODULES[name])
    globals()[name] = value = module if name == "behaviours" else getattr(module, name)
    return value


def __dir__() -> list[str]:
    return list(__all__)
