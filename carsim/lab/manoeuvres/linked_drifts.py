"""Holding a drift, and changing its side."""

from dataclasses import replace

import numpy as np

from carsim.car.controls import Controls
from carsim.car.tune import Tune
from carsim.lab.charts import PATH, SLIP, SPEED
from carsim.lab.manoeuvre import Manoeuvre, Reading, Readings, RunLog, or_else, steps
from carsim.lab.measurement import AtSpeed, Measurement, Metric, MetricGroup, too_slow_or_rollover
from carsim.sim.start import Start

TAP_S = 0.4
HOLD_S = 5.6


def linked_drifts(speed_mps: float = 30.0) -> Manoeuvre:
    """A tap, full throttle and right lock; and the same to the left."""

    def measure(run: RunLog) -> Readings:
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
            "drift_speed_kept": run.during(run["speed_mps"], 0, turn_s).min() / speed_mps,
            "drift_link_s": link,
        }

    driver = steps(
        (0, Controls(handbrake=1, steer=1)),
        (TAP_S, Controls(throttle=1, steer=1)),
        (TAP_S + HOLD_S, Controls(handbrake=1, steer=-1)),
        (2 * TAP_S + HOLD_S, Controls(throttle=1, steer=-1)),
    )
    start = Start(velocity=(speed_mps, 0, 0))
    return Manoeuvre(start, 10.0, driver, measure, fitted=_held_if_needed)


def _held_if_needed(manoeuvre: Manoeuvre, tune: Tune) -> Manoeuvre:
    """In hold mode the handbrake stays down, but for a moment between the two drifts."""
    if tune.values["drift.mode"] != "hold":
        return manoeuvre
    driver = steps(
        (0, Controls(throttle=1, handbrake=1, steer=1)),
        (TAP_S + HOLD_S, Controls(throttle=1, steer=-1)),
        (TAP_S + HOLD_S + 0.05, Controls(throttle=1, handbrake=1, steer=-1)),
    )
    return replace(manoeuvre, driver=driver)


# fmt: off
GROUP = MetricGroup(
    "Linked drifts",
    "From {speed}: a tap of the handbrake, then full throttle and right lock. "
    "After 6 s, the same to the left. In hold mode the handbrake stays down.",
    (Measurement(
        AtSpeed(linked_drifts, 30.0),
        (
            Metric(
                "drift_angle_deg", "Drift angle", "deg",
                "The mean angle between nose and path, over five seconds. Past 90° it has spun.",
                rises_with=("drift.angle_deg",), decimals=1,
            ),
            Metric(
                "drift_speed_kept", "Speed through a drift", "share",
                "The lowest speed in the first drift, as a share of the speed going in.",
                rises_with=("drift.carry", "drivetrain.power_wpkg"),
                falls_with=("drift.angle_deg",),
            ),
            Metric(
                "drift_link_s", "Change of sides", "s",
                "From the second tap until it is 20° out the other way.",
                falls_with=("drift.control", "drift.kick"),
            ),
        ),
        (SLIP, SPEED, PATH),
        too_slow_or_rollover,
        cost=12.0,
    ),),
)
