"""Slides that the handbrake begins."""

import numpy as np

from carsim.car.controls import Controls
from carsim.lab.manoeuvre import COASTING, Manoeuvre, Run, steps
from carsim.sim.start import Start

STRAIGHT_DEG = 2.0
TAP_S = 0.4
HOLD_S = 5.6

_START = Start(velocity=(30, 0, 0))


def drift_recovery() -> Manoeuvre:
    """Full lock and handbrake for 1 s at 30 m/s, then hands off."""

    def measure(run: Run) -> dict[str, float]:
        slip = np.abs(run["slip_deg"])
        straight_from_here = np.maximum.accumulate(slip[::-1])[::-1] < STRAIGHT_DEG
        return {
            "handbrake_slip_deg": slip.max(),
            "drift_recovery_s": run.first_s(straight_from_here, after_s=1.0) - 1.0,
        }

    driver = steps((0, Controls(handbrake=1, steer=1)), (1, Controls()))
    return Manoeuvre(_START, 8.0, driver, measure, COASTING)


def linked_drifts() -> Manoeuvre:
    """From 30 m/s: a tap, full throttle and right lock; and the same to the left."""

    def measure(run: Run) -> dict[str, float]:
        turn_s = TAP_S + HOLD_S
        right = run.during(run["slip_deg"], turn_s - 5.0, turn_s)
        return {
            "drift_least_deg": right.min(),
            "drift_most_deg": right.max(),
            "drift_speed_kept": run.during(run["speed_mps"], 0, turn_s).min() / 30.0,
            "drift_link_s": run.first_s(run["slip_deg"] < -20, after_s=turn_s) - turn_s,
        }

    driver = steps(
        (0, Controls(handbrake=1, steer=1)),
        (TAP_S, Controls(throttle=1, steer=1)),
        (TAP_S + HOLD_S, Controls(handbrake=1, steer=-1)),
        (2 * TAP_S + HOLD_S, Controls(throttle=1, steer=-1)),
    )
    return Manoeuvre(_START, 10.0, driver, measure)
