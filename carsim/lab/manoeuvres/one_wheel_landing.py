"""A crooked landing."""

import math
from dataclasses import replace

from carsim.lab.charts import HEADING, HEIGHT
from carsim.lab.manoeuvre import COASTING, Manoeuvre, Readings, RunLog, or_else, steps
from carsim.lab.measurement import Measurement, Metric, MetricGroup, RunChart
from carsim.sim.start import Start
from carsim.units import GRAVITY


def one_wheel_landing(drop_m: float = 3.0) -> Manoeuvre:
    """Meets the ground at 20 m/s, rolled and pitched by 15°, as if from a height."""
    falling_mps = math.sqrt(2 * GRAVITY * drop_m)

    def measure(run: RunLog) -> Readings:
        down_s, upward = run.first_s(run["grounded"] > 0), run["velocity"][:, 2]
        settle_s = run.for_good_s(run["grounded"] == 4) - down_s
        return {
            "landing_yaw_deg": abs(run.heading_deg[-1]),
            "landing_speed_kept": run["speed_mps"][-1] / 20.0,
            "landing_rebound": upward.max() / -upward.min(),
            "landing_settle_s": or_else(settle_s, "It is not on four wheels after 4 s."),
        }

    start = Start(at=(0, 0, 1.15), rpy=(15, 15, 0), velocity=(20, 0, -falling_mps))
    return Manoeuvre(start, 4.0, steps(), measure, COASTING)


# fmt: off
GROUP = MetricGroup(
    "One-wheel landing",
    "Comes down on one front wheel at 72 km/h, rolled and pitched by 15°, as if from 3 m.",
    (Measurement(
        one_wheel_landing(),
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
