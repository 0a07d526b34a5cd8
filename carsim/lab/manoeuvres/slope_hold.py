"""Standing on a slope."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from carsim.car.controls import Controls
from carsim.compiler import Record
from carsim.lab.manoeuvre import COASTING, Manoeuvre, Readings, RunLog, steps
from carsim.lab.measurement import Measurement, Metric, MetricGroup, RunChart
from carsim.sim.start import Start


def slope_hold(yaw_deg: float = 0.0, seconds: float = 30.0) -> Manoeuvre:
    """Braked on a slope of 20°. A yaw of 0 faces up it."""

    def measure(run: RunLog) -> Readings:
        moved = np.linalg.norm(run["position"] - run["position"][0], axis=1)
        return {"slope_creep_m": moved.max(), "slope_creep_mps": run["speed_mps"][-1]}

    start = Start("slope", rpy=(0, 0, yaw_deg))
    return Manoeuvre(start, seconds, steps((0, Controls(brake=1))), measure, COASTING)


def _stands_still(samples: Sequence[Record]) -> bool:
    return len(samples) > 4 and all(car["speed_mps"] < 1e-8 for car in samples[-2:])


# fmt: off
GROUP = MetricGroup("Slope hold", "Parked for 10 s with the brake on, facing up a slope of 20°.", (
    Measurement(
        replace(slope_hold(seconds=10.0), is_settled=_stands_still),
        (Metric(
            "slope_creep_m", "Creep on a slope", "m",
            "How far it moves. Up to a centimetre or so is the body settling on its springs.",
            depends_on=("grip.hold",), decimals=3,
        ),),
        (RunChart(
            "Distance from the start, mm",
            lambda run: 1000 * np.linalg.norm(run["position"] - run["position"][0], axis=1),
        ),),
    ),
))
