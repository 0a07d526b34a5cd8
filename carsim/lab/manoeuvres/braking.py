"""Stopping in a straight line."""

from dataclasses import replace

import numpy as np

from carsim.car.controls import Controls
from carsim.lab.charts import SPEED
from carsim.lab.manoeuvre import Manoeuvre, Readings, RunLog, or_else, steps
from carsim.lab.manoeuvres.acceleration import HUNDRED_MPS
from carsim.lab.measurement import AtSpeed, Measurement, Metric, MetricGroup, RunChart
from carsim.sim.start import Start

STOPPED_MPS = 0.05


def braking(speed_mps: float = HUNDRED_MPS) -> Manoeuvre:
    def measure(run: RunLog) -> Readings:
        stopped_s = run.first_s(run["speed_mps"] < STOPPED_MPS)
        distance_m = run.at(run["distance_m"], stopped_s)
        return {"braking_100_m": or_else(distance_m, "It is still moving after 40 s.")}

    start = Start(velocity=(speed_mps, 0, 0))
    return Manoeuvre(start, 40.0, steps((0, Controls(brake=1))), measure, until=stopped)


def stopped(car: np.void) -> bool:
    return bool(car["speed_mps"] < STOPPED_MPS)


# fmt: off
GROUP = MetricGroup("Braking", "Full brake from {speed}.", (
    Measurement(
        AtSpeed(braking, HUNDRED_MPS),
        (Metric(
            "braking_100_m", "Stopping distance", "m", "How late you can brake for a corner.",
            falls_with=("brakes.strength_mps2", "grip.traction_mps2", "tire.static_friction"),
            decimals=1, label_with_speed="Stopping distance from {speed}",
        ),),
        (
            replace(SPEED, x_label="distance, m", x=lambda run: run["distance_m"]),
            RunChart("Dive, deg", lambda run: run["pitch_deg"]),
        ),
    ),
))
