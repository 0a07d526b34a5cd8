"""Swinging from side to side."""

import math

import numpy as np

from carsim.car.controls import Controls
from carsim.compiler import Record
from carsim.lab.charts import SLIP
from carsim.lab.manoeuvre import Manoeuvre, Readings, RunLog, cruising
from carsim.lab.measurement import (
    AtSpeed,
    Measurement,
    Metric,
    MetricGroup,
    RunChart,
    too_slow_or_rollover,
)
from carsim.sim.start import Start


def slalom(speed_mps: float = 20.0, period_s: float = 2.0) -> Manoeuvre:
    """From lock to lock, at a held speed."""

    def measure(run: RunLog) -> Readings:
        return {
            "slalom_tilt_deg": run.tilt_deg.max(),
            "slalom_slip_deg": np.abs(run["slip_deg"]).max(),
        }

    def driver(time_s: float, car: Record) -> Controls:
        steer = math.copysign(1.0, math.cos(math.tau * time_s / period_s))
        return Controls(throttle=cruising(car, speed_mps), steer=steer)

    return Manoeuvre(Start(velocity=(speed_mps, 0, 0)), 8.0, driver, measure)


# fmt: off
GROUP = MetricGroup("Slalom", "From lock to lock once a second, at a held {speed}.", (
    Measurement(
        AtSpeed(slalom, 20.0),
        (
            Metric(
                "slalom_slip_deg", "Tail swing", "deg", "The widest angle between nose and path.",
                rises_with=("grip.bias", "steering.cornering_mps2"), falls_with=("grip.gripping",),
                decimals=1,
            ),
            Metric(
                "slalom_tilt_deg", "Rocking", "deg",
                "How far the body tilts, until its bump stops hold it.",
                rises_with=("grip.roll_lever",),
                falls_with=("suspension.frequency_hz", "suspension.anti_roll"), decimals=1,
            ),
        ),
        (SLIP, RunChart("Roll, deg", lambda run: run["roll_deg"])),
        too_slow_or_rollover,
        cost=10.0,
    ),
))
