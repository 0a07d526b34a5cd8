"""Braking with ice under one side."""

from dataclasses import replace

import numpy as np

from carsim.car.controls import Controls
from carsim.lab.charts import HEADING, PATH
from carsim.lab.manoeuvre import COASTING, Manoeuvre, Readings, RunLog, steps
from carsim.lab.manoeuvres.braking import stopped
from carsim.lab.measurement import AtSpeed, Measurement, Metric, MetricGroup
from carsim.sim.start import Start


def split_braking(speed_mps: float = 30.0) -> Manoeuvre:
    """Full brake, with the left wheels on ice."""

    def measure(run: RunLog) -> Readings:
        return {"split_yaw_deg": np.abs(run.heading_deg).max()}

    start = Start("split", velocity=(speed_mps, 0, 0))
    return Manoeuvre(start, 15.0, steps((0, Controls(brake=1))), measure, COASTING, stopped)


# fmt: off
GROUP = MetricGroup("Split surface", "Full brake from {speed}, with the left wheels on ice.", (
    Measurement(
        AtSpeed(split_braking, 30.0),
        (Metric(
            "split_yaw_deg", "Pull on split ice", "deg",
            "How far the nose swings. Averaged grip does not pull at all.",
            depends_on=("grip.model",), decimals=1,
        ),),
        (HEADING, replace(PATH, is_map=False)),
    ),
))
