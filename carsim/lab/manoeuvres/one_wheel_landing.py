"""A crooked landing."""

import math
from dataclasses import replace

from carsim.car.tune import Tune
from carsim.lab.charts import HEADING, HEIGHT
from carsim.lab.manoeuvre import COASTING, Manoeuvre, Readings, RunLog, or_else, steps
from carsim.lab.measurement import AtSpeed, Measurement, Metric, MetricGroup, RunChart
from carsim.lab.top_speed import model_of
from carsim.sim.start import Start
from carsim.units import GRAVITY
from carsim.vector import dot, load

TILT_DEG = 15.0
LEAST_GAP_M = 0.273
"""Under the lowest wheel at full compression."""
GIVE_M = 0.15
"""A long spring may begin compressed by this much."""


def one_wheel_landing(drop_m: float = 3.0, speed_mps: float = 20.0) -> Manoeuvre:
    """Meets the ground rolled and pitched by 15°, as if from a height."""
    falling_mps = math.sqrt(2 * GRAVITY * drop_m)

    def measure(run: RunLog) -> Readings:
        down_s, upward = run.first_s(run["grounded"] > 0), run["velocity"][:, 2]
        settle_s = run.for_good_s(run["grounded"] == 4) - down_s
        return {
            "landing_yaw_deg": abs(run.heading_deg[-1]),
            "landing_speed_kept": run["speed_mps"][-1] / speed_mps,
            "landing_rebound": upward.max() / -upward.min(),
            "landing_settle_s": or_else(settle_s, "It is not on four wheels after 4 s."),
        }

    start = Start(rpy=(TILT_DEG, TILT_DEG, 0), velocity=(speed_mps, 0, -falling_mps))
    return Manoeuvre(start, 4.0, steps(), measure, COASTING, fitted=_just_above_ground)


def _just_above_ground(manoeuvre: Manoeuvre, tune: Tune) -> Manoeuvre:
    model, tilt = model_of(tune), math.radians(TILT_DEG)
    sine, cosine = math.sin(tilt), math.cos(tilt)
    down = (sine, -sine * cosine, -cosine * cosine)
    wheel_m = max(
        dot(load(wheel.mount), down) + wheel.radius_m + max(LEAST_GAP_M, wheel.travel_m - GIVE_M)
        for wheel in model.wheels
    )
    hull_m = max(dot(load(ball.centre), down) + ball.radius_m for ball in model.hull.spheres)
    height_m = round(float(max(wheel_m, hull_m + LEAST_GAP_M)), 2)
    return replace(manoeuvre, start=replace(manoeuvre.start, at=(0, 0, height_m)))


# fmt: off
GROUP = MetricGroup(
    "One-wheel landing",
    "Comes down on one front wheel at {speed}, rolled and pitched by 15°, as if from 3 m.",
    (Measurement(
        AtSpeed(lambda speed_mps: one_wheel_landing(speed_mps=speed_mps), 20.0),
        (
            Metric(
                "landing_yaw_deg", "Thrown off line", "deg", "How far its heading has changed.",
                falls_with=("air.leveling",),
                depends_on=("suspension.bottom_out",), decimals=1,
            ),
            Metric(
                "landing_speed_kept", "Speed after landing", "share",
                "As a share of its speed over the ground before.",
                depends_on=("suspension.bottom_out",),
            ),
            Metric(
                "landing_rebound", "Bounce", "share",
                "The fastest that it rises again, as a share of the speed of its fall.",
                falls_with=("suspension.damping_ratio",),
            ),
            Metric(
                "landing_settle_s", "Time to settle", "s",
                "From first touch until all four wheels stay down.",
                falls_with=("air.leveling", "suspension.damping_ratio"),
            ),
        ),
        (
            replace(HEIGHT, until_s=2.0),
            RunChart("Tilt, deg", lambda run: run.tilt_deg, until_s=2.0),
            replace(HEADING, until_s=2.0),
        ),
    ),),
)
