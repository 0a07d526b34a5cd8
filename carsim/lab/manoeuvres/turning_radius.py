"""The tightest turn, at three speeds."""

from dataclasses import replace

from carsim.lab.charts import PATH
from carsim.lab.manoeuvre import Manoeuvre, Readings, RunLog
from carsim.lab.manoeuvres.step_steer import step_steer
from carsim.lab.measurement import Measurement, Metric, MetricGroup, too_slow_or_rollover
from carsim.units import KMH_PER_MPS

SECONDS = 3.0


def turning_radius(speed_kmh: int) -> Manoeuvre:
    """Full left lock at a held speed."""
    name, speed_mps = f"radius_{speed_kmh}_m", speed_kmh / KMH_PER_MPS

    def measure(run: RunLog) -> Readings:
        speed = run.during(run["speed_mps"], SECONDS - 1.0).mean()
        bend_mps2 = run.during(run.turning_mps2, SECONDS - 1.0).mean()
        if speed < 0.8 * speed_mps:
            return {name: "It cannot hold the speed at full lock."}
        if bend_mps2 < 0.01:
            return {name: "It does not turn the way it is steered."}
        return {name: speed * speed / bend_mps2}

    return replace(step_steer(speed_mps), seconds=SECONDS, measure=measure)


# fmt: off
def _radius(speed_kmh: int, meaning: str, falls_with: str, *rises_with: str) -> Measurement:
    metric = Metric(
        f"radius_{speed_kmh}_m", f"Radius at {speed_kmh} km/h", "m", meaning,
        rises_with, (falls_with,), ("steering.radius_curve",),
    )
    chart = replace(PATH, title=f"At {speed_kmh} km/h, m to the left")
    return Measurement(turning_radius(speed_kmh), (metric,), (chart,), too_slow_or_rollover)


GROUP = MetricGroup(
    "Turning radius", "Full left lock at a held speed. The radius is the path's, after 2 s.",
    (
        _radius(20, "The room for turning round.", "steering.lock_deg", "body.wheelbase_m"),
        _radius(40, "The tightest hairpin.", "steering.cornering_mps2"),
        _radius(80, "The tightest fast bend.", "steering.cornering_mps2"),
    ),
)
