"""A handbrake slide, and how it ends by itself."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from carsim.car.controls import Controls
from carsim.compiler import Record
from carsim.lab.charts import PATH, SLIP
from carsim.lab.manoeuvre import COASTING, Manoeuvre, Readings, RunLog, or_else, steps
from carsim.lab.measurement import AtSpeed, Measurement, Metric, MetricGroup
from carsim.sim.start import Start

STRAIGHT_DEG = 2.0


def drift_recovery(speed_mps: float = 30.0) -> Manoeuvre:
    """Full lock and handbrake for 1 s, then hands off."""

    def measure(run: RunLog) -> Readings:
        slip = np.abs(run["slip_deg"])
        # A car that has spun is done sliding once it stops, or rolls straight backward.
        straight = (np.minimum(slip, 180.0 - slip) < STRAIGHT_DEG) | (run["speed_mps"] < 0.5)
        recovery_s = run.for_good_s(straight, after_s=1.0) - 1.0
        return {
            "handbrake_slip_deg": slip.max(),
            "drift_recovery_s": or_else(recovery_s, "It is still sliding after 15 s."),
        }

    driver = steps((0, Controls(handbrake=1, steer=1)), (1, Controls()))
    start = Start(velocity=(speed_mps, 0, 0))
    return Manoeuvre(start, 16.0, driver, measure, COASTING, is_settled=_rolls_straight)


def _rolls_straight(samples: Sequence[Record]) -> bool:
    """Nose first, since a car that rolls backward may yet swing round."""
    return len(samples) > 4 and all(
        abs(car["slip_deg"]) < 0.01 and abs(car["yaw_rate_dps"]) < 0.01 for car in samples[-2:]
    )


# fmt: off
GROUP = MetricGroup(
    "Drift recovery", "Full lock and handbrake for 1 s at {speed}, then hands off.",
    (Measurement(
        AtSpeed(drift_recovery, 30.0),
        (
            Metric(
                "handbrake_slip_deg", "Handbrake angle", "deg",
                "How far the tail comes out. Past 90° the car has spun.",
                rises_with=("drift.kick",), falls_with=("grip.sliding",), decimals=1,
            ),
            Metric(
                "drift_recovery_s", "Drift recovery", "s",
                "From letting go until the slide is over. After a spin it may be rolling backward.",
                falls_with=("drift.control", "grip.sliding"),
            ),
        ),
        (replace(SLIP, until_s=4.0), replace(PATH, until_s=4.0)),
    ),),
)
