"""Letting go of the steering."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from carsim.car.controls import Controls
from carsim.compiler import Record
from carsim.lab.charts import YAW_RATE
from carsim.lab.manoeuvre import (
    COASTING,
    Manoeuvre,
    Readings,
    RunLog,
    or_else,
    steps,
)
from carsim.lab.measurement import AtSpeed, Measurement, Metric, MetricGroup, RunChart
from carsim.sim.start import Start


def steering_release(speed_mps: float = 20.0) -> Manoeuvre:
    """Full left lock, let go after 1 s."""

    def measure(run: RunLog) -> Readings:
        angle = run["steer_rad"] / run.at(run["steer_rad"], 1.0)
        centred_s = run.for_good_s(np.abs(angle) < 0.05, after_s=1.0) - 1.0
        return {
            "release_s": or_else(centred_s, "The wheels are not centred after 3 s."),
            "release_overshoot": max(-run.during(angle, 1.0).min(), 0.0),
        }

    driver = steps((0, Controls(steer=-1)), (1, Controls()))
    start = Start(velocity=(speed_mps, 0, 0))
    return Manoeuvre(start, 4.0, driver, measure, COASTING, is_settled=_is_centred)


def _is_centred(samples: Sequence[Record]) -> bool:
    return len(samples) > 5 and all(abs(car["steer_rad"]) < 1e-7 for car in samples[-2:])


# fmt: off
GROUP = MetricGroup("Steering release", "Full left lock at {speed}, let go after 1 s.", (
    Measurement(
        AtSpeed(steering_release, 20.0),
        (
            Metric(
                "release_s", "Return to centre", "s",
                "Until the front wheels stay within 5% of straight. A wobble delays that too.",
                rises_with=("steering.damping_ratio",), falls_with=("steering.frequency_hz",),
            ),
            Metric(
                "release_overshoot", "Wobble", "share",
                "How far the wheels swing past the centre, as a share of the lock.",
                falls_with=("steering.damping_ratio",),
            ),
        ),
        (
            RunChart("Front wheels, deg", lambda run: np.degrees(run["steer_rad"]), until_s=2.5),
            replace(YAW_RATE, until_s=2.5),
        ),
    ),
))
