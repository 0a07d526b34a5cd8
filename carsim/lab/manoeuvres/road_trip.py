"""Everything at once: the endless road, with a driver who has a person's faults."""

from dataclasses import replace

from carsim.lab.charts import SPEED
from carsim.lab.manoeuvre import Manoeuvre, Readings, RunLog, Series, built_in, steps
from carsim.lab.measurement import Measurement, Metric, MetricGroup, RunChart, never
from carsim.lab.top_speed import reachable_mps
from carsim.sim.start import Start

LEAST_M = 500.0
LEAST_SHARE = 0.1
"""Crashes are counted over LEAST_M, or over this share of what a slow car could cover."""


def road_trip(seconds: float = 240.0) -> Manoeuvre:
    """The `human` driver. Whenever it crashes or gets stuck, it is put back and goes on."""

    def measure(run: RunLog) -> Readings:
        covered_m = run["road_best_m"][-1] - run["road_best_m"][0]
        little = f"It covers only {covered_m:.0f} m in {seconds:g} s."
        least_m = min(LEAST_M, max(LEAST_SHARE * reachable_mps(run.tune) * seconds, 10.0))
        per_km = 1000 * run["resets"][-1] / covered_m if covered_m >= least_m else little
        return {"crashes_per_km": per_km, "road_speed_mps": covered_m / seconds}

    return Manoeuvre(
        Start(), seconds, steps(), measure, gym="road", row_ticks=30, make_driver=built_in("human")
    )


# fmt: off
def _along_km(run: RunLog) -> Series:
    along_m: Series = run["road_best_m"]
    return along_m / 1000


GROUP = MetricGroup(
    "Road trip",
    "The human driver drives the endless road for four minutes. It is a model of a person, with "
    "a late and unsteady hand.",
    (Measurement(
        road_trip(),
        (
            Metric(
                "crashes_per_km", "Crashes", "per km",
                "How often it had to be put back. It is a small count, so try other seeds too.",
                falls_with=("grip.gripping",),
            ),
            Metric(
                "road_speed_mps", "Pace", "m/s",
                "Mean speed along the road. The driver slows down for a car that cannot turn.",
                rises_with=("drivetrain.power_wpkg", "steering.cornering_mps2", "grip.gripping"),
                decimals=1,
            ),
        ),
        (
            replace(SPEED, x_label="km along the road", x=_along_km),
            RunChart(
                "Left of the centre line, m", lambda run: run["road_offset_m"],
                "km along the road", _along_km,
            ),
        ),
        never,
        cost=400.0,
    ),),
)
