"""Pulling away, and top speed."""

from dataclasses import replace

import numpy as np

from carsim.car.controls import Controls
from carsim.lab.charts import SPEED
from carsim.lab.manoeuvre import Manoeuvre, Readings, RunLog, or_else, steps
from carsim.lab.measurement import Measurement, Metric, MetricGroup
from carsim.sim.start import Start
from carsim.units import KMH_PER_MPS

HUNDRED_MPS = 100 / KMH_PER_MPS


def acceleration(seconds: float = 70.0) -> Manoeuvre:
    """Full throttle from a standstill."""

    def measure(run: RunLog) -> Readings:
        speed, top = run["speed_mps"], run["speed_mps"].max()
        settled = run.during(speed, 0.0, seconds - 5.0).max() > 0.995 * top
        short = f"It reaches only {top * KMH_PER_MPS:.0f} km/h in {seconds:g} s."
        return {
            "zero_to_100_s": or_else(run.first_s(speed >= HUNDRED_MPS), short),
            "top_speed_mps": top if settled else f"It is still gaining speed after {seconds:g} s.",
        }

    return Manoeuvre(Start(), seconds, steps((0, Controls(throttle=1))), measure)


def past_hundred(car: np.void) -> bool:
    return bool(car["speed_mps"] >= HUNDRED_MPS)


# fmt: off
GROUP = MetricGroup("Acceleration", "Full throttle from a standstill, for two minutes.", (
    Measurement(
        replace(acceleration(120.0), until=past_hundred),
        (Metric(
            "zero_to_100_s", "0 to 100 km/h", "s", "How eagerly it pulls away.",
            rises_with=("drivetrain.shift_s",),
            falls_with=("drivetrain.power_wpkg", "grip.traction_mps2"),
            depends_on=("drivetrain.acceleration_curve",),
        ),),
        (replace(SPEED, title="Speed up to 100 km/h"),),
    ),
    Measurement(
        acceleration(120.0),
        (Metric(
            "top_speed_mps", "Top speed", "m/s", "Where drag or the top gear ends the climb.",
            rises_with=("drivetrain.power_wpkg", "drivetrain.top_gear_mps"),
            falls_with=("aero.drag",), decimals=1,
        ),),
        (replace(SPEED, until_s=60.0),),
    ),
))
