"""The tightest turn, at three speeds."""

from dataclasses import replace
from functools import partial

import numpy as np

from carsim.lab.charts import PATH
from carsim.lab.manoeuvre import Manoeuvre, Readings, RunLog
from carsim.lab.manoeuvres.skidpad import SPUN_DEG
from carsim.lab.manoeuvres.step_steer import step_steer
from carsim.lab.measurement import AtSpeed, Measurement, Metric, MetricGroup, too_slow_or_rollover
from carsim.units import KMH_PER_MPS

SECONDS = 3.0
FASTEST_KMH = 80


def turning_radius(name: str, speed_mps: float) -> Manoeuvre:
    """Full left lock at a held speed."""

    def measure(run: RunLog) -> Readings:
        speed = run.during(run["speed_mps"], SECONDS - 1.0).mean()
        bend_mps2 = run.during(run.turning_mps2, SECONDS - 1.0).mean()
        if speed < 0.8 * speed_mps and np.abs(run["slip_deg"]).max() > SPUN_DEG:
            return {name: "It spins at full lock."}
        if speed < 0.1 * speed_mps:
            return {name: "It comes to a stop at full lock."}
        if bend_mps2 < 1e-4 * speed:
            return {name: "It does not turn the way it is steered."}
        return {name: speed * speed / bend_mps2}

    return replace(step_steer(speed_mps), seconds=SECONDS, measure=measure)


# fmt: off
def _radius(
    speed_kmh: int, turn: str, meaning: str, falls_with: str, *rises_with: str
) -> Measurement:
    metric = Metric(
        f"radius_{speed_kmh}_m", f"Radius at {speed_kmh} km/h", "m", meaning,
        rises_with, (falls_with,), ("steering.radius_curve",), label_with_speed="Radius at {speed}",
    )
    chart = replace(PATH, title=f"{turn}, m to the left")
    make = partial(turning_radius, metric.name)
    manoeuvre = AtSpeed(make, FASTEST_KMH / KMH_PER_MPS, speed_kmh / FASTEST_KMH)
    return Measurement(manoeuvre, (metric,), (chart,), too_slow_or_rollover)


GROUP = MetricGroup(
    "Turning radius",
    "Full left lock at a held {speed}, at half of that speed, and at a quarter. "
    "The figure is the radius of the path after 2 s. A weak engine may have lost speed by then.",
    (
        _radius(
            20, "U-turn", "The room for turning round.", "steering.lock_deg", "body.wheelbase_m"
        ),
        _radius(40, "Hairpin", "The tightest hairpin.", "steering.cornering_mps2"),
        _radius(80, "Fast bend", "The tightest fast bend.", "steering.cornering_mps2"),
    ),
)
