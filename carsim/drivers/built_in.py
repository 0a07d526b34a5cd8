"""The drivers that `--driver` can name."""

from collections.abc import Callable, Mapping
from types import MappingProxyType

from carsim.drivers.autopilot import Autopilot
from carsim.drivers.demo import Demo
from carsim.drivers.driver import Driver
from carsim.drivers.human import Human
from carsim.drivers.steering.roam import Roam
from carsim.errors import unknown

DRIVERS: Mapping[str, Callable[[int], Driver]] = MappingProxyType(
    {"autopilot": Autopilot, "human": Human, "roam": Roam, "demo": Demo}
)


def make_driver(name: str, number: int = 0) -> Driver:
    """A driver for the car with this number."""
    if str(name).lower() not in DRIVERS:
        raise unknown("driver", str(name), DRIVERS, "--driver")
    return DRIVERS[name.lower()](number)
