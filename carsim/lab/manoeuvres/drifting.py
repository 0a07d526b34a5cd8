"""Slides that the handbrake begins."""

import numpy as np

from carsim.car.controls import Controls
from carsim.lab.manoeuvre import COASTING, Manoeuvre, Reading, Readings, Run, or_else, steps
from carsim.sim.start import Start

STRAIGHT_DEG = 2.0
TAP_S = 0.4
HOLD_S = 5.6

_START = Start(velocity=(30, 0, 0))


def drift_recovery() -> Manoeuvre:
    """Full lock and handbrake for 1 s at 30 m/s, then hands off."""

    def measure(run: Run) -> Readings:
        slip = np.abs(run["slip_deg"])
        # A car that has spun is done sliding once it stops, or rolls straight backward.
        straight = (np.minimum(slip, 180.0 - slip) < STRAIGHT_DEG) | (run["speed_mps"] < 0.5)
        recovery_s = run.for_good_s(straight, after_s=1.0) - 1.0
        return {
            "handbrake_slip_deg": slip.max(),
            "drift_recovery_s": or_else(recovery_s, "It is still sliding after 15 s."),
        }

    driver = steps((0, Controls(handbrake=1, steer=1)), (1, Controls()))
    return Manoeuvre(_START, 16.0, driver, measure, COASTING)


def linked_drifts() -> Manoeuvre:
    """From 30 m/s: a tap, full throttle and right lock; and the same to the left."""

    def measure(run: Run) -> Readings:
        turn_s = TAP_S + HOLD_S
        right = run.during(run["slip_deg"], turn_s - 5.0, turn_s)
        link_s = run.first_s(run["slip_deg"] < -20, after_s=turn_s) - turn_s
        link: Reading
        if not 10.0 < run.at(run["slip_deg"], turn_s) < 90.0:
            link = "It holds no drift to swing out of."
        else:
            link = or_else(link_s, "It never reaches 20° the other way.")
        return {
            "drift_angle_deg": np.abs(right).mean(),
            "drift_least_deg": right.min(),
            "drift_most_deg": right.max(),
            "drift_speed_kept": run.during(run["speed_mps"], 0, turn_s).min() / 30.0,
            "drift_link_s": link,
        }

    driver = steps(
        (0, Controls(handbrake=1, steer=1)),
        (TAP_S, Controls(throttle=1, steer=1)),
        (TAP_S + HOLD_S, Controls(handbrake=1, steer=-1)),
        (2 * TAP_S + HOLD_S, Controls(throttle=1, steer=-1)),
    )
    return Manoeuvre(_START, 10.0, driver, measure)
