"""Turning in suddenly."""

from dataclasses import replace

import numpy as np

from carsim.car.controls import Controls
from carsim.compiler import Record
from carsim.lab.charts import PATH, SLIP, YAW_RATE
from carsim.lab.manoeuvre import (
    Manoeuvre,
    Readings,
    RunLog,
    cruising,
)
from carsim.lab.measurement import AtSpeed, Measurement, Metric, MetricGroup, too_slow_or_rollover
from carsim.sim.start import Start


def step_steer(speed_mps: float = 30.0, spawn: str = "asphalt") -> Manoeuvre:
    """Full left lock at once, at a held speed."""

    def measure(run: RunLog) -> Readings:
        rate = run["yaw_rate_dps"]
        steady = run.during(rate, 1.0, 1.4).mean()
        bend_mps2 = run.during(run.turning_mps2, 1.0, 1.4).mean()
        turns, straight = min(steady, bend_mps2) > 0.01, "It does not turn the way it is steered."
        return {
            "step_rise_s": run.first_s(rate >= 0.9 * steady) if turns else straight,
            "step_radius_m": run.at(run["speed_mps"], 1.2) ** 2 / bend_mps2 if turns else straight,
            "step_slip_deg": np.abs(run["slip_deg"]).max(),
            "step_tilt_deg": run.tilt_deg.max(),
        }

    def driver(_: float, car: Record) -> Controls:
        return Controls(cruising(car, speed_mps), 0.0, 0.0, -1.0)

    return Manoeuvre(Start(spawn, velocity=(speed_mps, 0, 0)), 5.0, driver, measure)


# fmt: off
GROUP = MetricGroup("Step steer", "Full left lock at once, at a held {speed}.", (
    Measurement(
        AtSpeed(step_steer, 30.0),
        (
            Metric(
                "step_rise_s", "Turn-in time", "s",
                "Until it yaws at 90% of the rate that it has after a second. Less is sharper.",
                rises_with=("inertia.yaw",), falls_with=("steering.frequency_hz",),
            ),
            Metric(
                "step_radius_m", "Turning radius", "m", "The radius of its path after a second.",
                falls_with=("steering.cornering_mps2", "grip.bias"),
                depends_on=("steering.radius_curve",), decimals=1,
            ),
            Metric(
                "step_slip_deg", "Slip at full lock", "deg",
                "The widest angle between nose and path. Past 10° it slides; past 90° it has spun.",
                rises_with=("grip.bias", "steering.cornering_mps2"), falls_with=("grip.gripping",),
                decimals=1,
            ),
            Metric(
                "step_tilt_deg", "Lean", "deg",
                "How far the body tilts, until its bump stops hold it.",
                rises_with=("grip.roll_lever",),
                falls_with=("suspension.frequency_hz", "suspension.anti_roll"), decimals=1,
            ),
        ),
        (replace(YAW_RATE, until_s=2.5), SLIP, PATH),
        too_slow_or_rollover,
    ),
))
