"""What each plot shows, taken from the first car's records at successive ticks."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.car.size import WHEEL_NAMES
from carsim.car.tune import Tune
from carsim.compiler import Records
from carsim.play.moves import has_boost, holds_drift
from carsim.play.speed_units import KMH, SpeedUnit
from carsim.units import TICK_HZ

Series = NDArray[np.float64]
Source = Callable[[Records], Series]


class PlotSpec(NamedTuple):
    title: str
    unit: str
    least: tuple[float, float]
    """Its axis spans at least this, so that noise doesn't fill it."""
    lead: Source | None
    """The main line. A comparison shows only this, or else the size of all the parts together."""
    parts: Mapping[str, Source] = {}
    marks: Callable[[Records], NDArray[np.bool_]] | None = None
    """The ticks at which the main line gets a mark."""

    def summary(self, cars: Records) -> Series:
        if self.lead is not None:
            return self.lead(cars)
        total: Series = np.abs([part(cars) for part in self.parts.values()]).sum(axis=0)
        return total


def _field(name: str, scale: float = 1.0) -> Source:
    return lambda cars: cars[name] * scale


def _wheels(name: str, scale: float = 1.0) -> dict[str, Source]:
    def of(index: int) -> Source:
        return lambda cars: cars["wheels"][name][:, index] * scale

    return {wheel.upper(): of(index) for index, wheel in enumerate(WHEEL_NAMES)}


def _rate(name: str) -> Source:
    """How fast a running sum grows. A car that is put somewhere starts its sums again."""

    def rate(cars: Records) -> Series:
        grown = np.where(np.diff(cars["placements"]) == 0, np.diff(cars[name]), 0.0)
        return np.append(0.0, grown * TICK_HZ)

    return rate


def _deepest_cm(cars: Records) -> Series:
    deepest: Series = 100.0 * cars["wheels"]["compression_m"].max(axis=1)
    return deepest


def _mean_cm(cars: Records) -> Series:
    mean: Series = 100.0 * cars["wheels"]["compression_m"].mean(axis=1)
    return mean


def _bottomed(cars: Records) -> NDArray[np.bool_]:
    return np.asarray(cars["wheels"]["bottomed"].any(axis=1))


def speed_in(unit: SpeedUnit) -> PlotSpec:
    return PlotSpec("Speed", unit.name, (0, 20), _field("speed_mps", unit.per_mps))


def move_plots(tune: Tune) -> tuple[PlotSpec, ...]:
    """The tank, or else a drift's charge. A row has room for one."""
    if has_boost(tune):
        return (PlotSpec("Boost", "%", (0, 100), _field("boost_left", 100.0)),)
    return (PlotSpec("Charge", "s", (0, 1), _field("drift_charge_s")),) * holds_drift(tune)


SPEED = speed_in(KMH)
BOUNCE = PlotSpec("Springs", "cm", (0, 5), _mean_cm)
"""For a what-if of a jump."""
MOTION = (
    SPEED,
    PlotSpec("Slip", "°", (-5, 5), _field("slip_deg")),
    PlotSpec("Yaw rate", "°/s", (-10, 10), _field("yaw_rate_dps")),
    PlotSpec("Pitch rate", "°/s", (-10, 10), _field("pitch_rate_dps")),
)
CHASSIS = (
    PlotSpec("Grip", "/s", (0, 5), _field("grip"), _wheels("grip")),
    PlotSpec("Travel", "cm", (0, 5), _deepest_cm, _wheels("compression_m", 100.0), _bottomed),
    PlotSpec(
        "Assists", "°/s²", (-20, 20), None,
        {name: _rate(f"{name}_dps") for name in ("kick", "control", "leveling")},
    ),
    PlotSpec("Carry", "m/s²", (0, 2), _rate("carry_mps")),
)  # fmt: skip
