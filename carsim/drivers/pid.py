"""A PID controller, as a record that a driver keeps inside its own state."""

from typing import NamedTuple

from carsim.compiler import kernel
from carsim.records import Struct
from carsim.units import TICK_S
from carsim.vector import clamp


class PidState(Struct):
    """A new controller is all zeros."""

    wait_s: float  # until the next update
    started: bool
    integral: float  # in the output's unit
    measured: float  # at the last update
    slope: float  # of the measurement, filtered
    output: float


PID = PidState.dtype


class Gains(NamedTuple):
    proportional: float
    integral: float = 0.0
    derivative: float = 0.0
    filter_s: float = 0.0
    """The time constant of the derivative's low-pass filter."""
    period_s: float = TICK_S
    """The time between updates, rounded to whole ticks. The output holds in between."""


@kernel
def control(
    pid: PidState, gains: Gains, target: float, measured: float, low: float, high: float
) -> float:
    """The output, from `low` to `high`. Call it on every tick; the limits may change."""
    if pid.wait_s < 0.5 * TICK_S:
        pid.wait_s = max(round(gains.period_s / TICK_S), 1) * TICK_S
        _update(pid, gains, target - measured, measured, low, high)
    pid.wait_s -= TICK_S
    return clamp(pid.output, low, high)


@kernel
def reset(pid: PidState) -> None:
    pid.started = False
    pid.wait_s = pid.integral = pid.measured = pid.slope = pid.output = 0.0


@kernel
def _update(
    pid: PidState, gains: Gains, error: float, measured: float, low: float, high: float
) -> None:
    period_s = pid.wait_s
    # Differentiate the measurement, not the error, so that a new target causes no kick.
    slope = (measured - pid.measured) / period_s if pid.started else 0.0
    pid.slope += (slope - pid.slope) * period_s / (gains.filter_s + period_s)
    pid.measured, pid.started = measured, True
    direct = gains.proportional * error - gains.derivative * pid.slope
    # Anti-windup: the integral may bring the output up to a limit, and never push it past.
    least, most = min(low - direct, pid.integral), max(high - direct, pid.integral)
    pid.integral = clamp(pid.integral + gains.integral * error * period_s, least, most)
    pid.output = direct + pid.integral
