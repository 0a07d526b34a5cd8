"""How a car bounces after a landing, and when it has stopped."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.car.tune import Tune
from carsim.compiler import Records
from carsim.units import TICK_HZ, TICK_S

MAX_SETTLING_TICKS = 8 * TICK_HZ
CALM_SHARE = 0.03
"""Of the speed of the fall. The car is calm while no corner of its body bobs faster than this."""
LEAST_CALM_MPS = 0.1
LEAST_CALM_S = 0.4


class Settling(NamedTuple):
    rebound: float
    """The fastest that the car rises again, as a share of the speed of its fall."""
    time_s: float | None
    """From touchdown until it is calm on four wheels. None if it was not seen to get there."""
    is_final: bool
    """Driving on would not change the answer."""


def settling_of(cars: Records, landing: int, tune: Tune) -> Settling:
    """`landing` is the index of the touchdown in `cars`, which has a record for each tick."""
    # A bounce is slow at its top and bottom too, so the calm must last for half a swing or more.
    calm_ticks = round(TICK_HZ * max(0.6 / tune.number("suspension.frequency_hz"), LEAST_CALM_S))
    most = MAX_SETTLING_TICKS + calm_ticks
    after = cars[landing : landing + most]
    driven = int(np.count_nonzero(after["placements"] == after["placements"][0]))
    is_over = driven < len(after) or driven == most
    after = after[:driven]

    fall_mps = max(float(after["landing_mps"][0]), LEAST_CALM_MPS)
    rising_mps, corners_mps = _rising_mps(after)
    calm = np.abs(corners_mps).max(axis=1) <= max(CALM_SHARE * fall_mps, LEAST_CALM_MPS)
    count = np.append(0, np.cumsum(calm & (after["grounded"] == 4)))
    starts = np.flatnonzero(count[calm_ticks:] - count[:-calm_ticks] == calm_ticks)
    end = int(starts[0]) + calm_ticks if len(starts) else driven
    rebound = max(float(rising_mps[:end].max()), 0.0) / fall_mps
    if len(starts):
        return Settling(rebound, int(starts[0]) * TICK_S, True)
    return Settling(rebound, None, is_over)


def _rising_mps(cars: Records) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """How fast the body leaves the ground under it: at its middle, and above each wheel."""
    normal = cars["ground_normal"]
    middle = np.einsum("ti,ti->t", cars["velocity"] - cars["ground_velocity"], normal)
    # (spin × arm) · normal = arm · (normal × spin)
    tipping = np.cross(normal, cars["spin"] - cars["ground_spin"])
    arms = cars["wheels"]["point"] - cars["position"][:, None]
    return middle, middle[:, None] + np.einsum("twi,ti->tw", arms, tipping)
