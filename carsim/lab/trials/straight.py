"""Pulling away, stopping and standing."""

from dataclasses import replace

import numpy as np

from carsim.lab.manoeuvres import straight
from carsim.lab.trial import Chart, Metric, Topic, Trial
from carsim.lab.trials.charts import HEADING, PATH, SPEED

# fmt: off

ACCELERATION = Topic("Acceleration", "Full throttle from a standstill, for two minutes.", (
    Trial(
        replace(straight.acceleration(120.0), until=straight.past_hundred),
        (Metric(
            "zero_to_100_s", "0 to 100 km/h", "s", "How eagerly it pulls away.",
            rises_with=("drivetrain.shift_s",),
            falls_with=("drivetrain.power_wpkg", "grip.traction_mps2"),
        ),),
        (replace(SPEED, title="Speed up to 100 km/h"),),
    ),
    Trial(
        straight.acceleration(120.0),
        (Metric(
            "top_speed_mps", "Top speed", "m/s", "Where drag or the top gear ends the climb.",
            rises_with=("drivetrain.power_wpkg", "drivetrain.top_gear_mps"),
            falls_with=("aero.drag",), decimals=1,
        ),),
        (replace(SPEED, until_s=60.0),),
    ),
))

BRAKING = Topic("Braking", "Full brake from 100 km/h.", (
    Trial(
        straight.braking(),
        (Metric(
            "braking_100_m", "Stopping distance", "m", "How late you can brake for a corner.",
            falls_with=("brakes.strength_mps2", "grip.traction_mps2", "tire.static_friction"),
            decimals=1,
        ),),
        (
            replace(SPEED, x_label="distance, m", x=lambda run: run["distance_m"]),
            Chart("Dive, deg", lambda run: run["pitch_deg"]),
        ),
    ),
))

SPLIT = Topic("Split surface", "Full brake from 108 km/h, with the left wheels on ice.", (
    Trial(
        straight.split_braking(),
        (Metric(
            "split_yaw_deg", "Pull on split ice", "deg",
            "How far the nose swings. Averaged grip does not pull at all.",
            depends_on=("grip.model",), decimals=1,
        ),),
        (HEADING, replace(PATH, is_map=False)),
    ),
))

SLOPE = Topic("Slope hold", "Parked for 10 s with the brake on, facing up a slope of 20°.", (
    Trial(
        straight.slope_hold(seconds=10.0),
        (Metric(
            "slope_creep_m", "Creep on a slope", "m",
            "How far it moves. Up to a centimetre or so is the body settling on its springs.",
            depends_on=("grip.hold",), decimals=3,
        ),),
        (Chart(
            "Distance from the start, mm",
            lambda run: 1000 * np.linalg.norm(run["position"] - run["position"][0], axis=1),
        ),),
    ),
))

TOPICS = (ACCELERATION, BRAKING, SPLIT, SLOPE)
