"""Everything at once, with a driver who has a person's faults."""

from dataclasses import replace

from carsim.lab.manoeuvre import Run, Series
from carsim.lab.manoeuvres import touring
from carsim.lab.trial import Chart, Metric, Topic, Trial, never
from carsim.lab.trials.charts import SPEED

# fmt: off


def _along_km(run: Run) -> Series:
    along_m: Series = run["road_best_m"]
    return along_m / 1000


TRIP = Topic(
    "Road trip",
    "The human driver, who is a model with a person's delay and unsteadiness, "
    "drives the road for four minutes.",
    (Trial(
        touring.road_trip(),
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
            Chart(
                "Left of the centre line, m", lambda run: run["road_offset_m"],
                "km along the road", _along_km,
            ),
        ),
        never,
    ),),
)

TOPICS = (TRIP,)
