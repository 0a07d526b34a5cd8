"""Slides, whether the driver wants them or not."""

from dataclasses import replace

from carsim.lab.manoeuvres import cornering, drifting
from carsim.lab.trial import Metric, Topic, Trial, too_slow_or_rollover
from carsim.lab.trials.charts import PATH, SLIP, SPEED

# fmt: off

RECOVERY = Topic("Drift recovery", "Full lock and handbrake for 1 s at 108 km/h, then hands off.", (
    Trial(
        drifting.drift_recovery(),
        (
            Metric(
                "handbrake_slip_deg", "Handbrake angle", "deg",
                "How far the tail comes out. Past 90° the car has spun.",
                rises_with=("drift.kick",), falls_with=("grip.sliding",), decimals=1,
            ),
            Metric(
                "drift_recovery_s", "Drift recovery", "s",
                "From letting go until the slide is over. After a spin it may be rolling backward.",
                falls_with=("drift.control", "grip.sliding"),
            ),
        ),
        (replace(SLIP, until_s=4.0), replace(PATH, until_s=4.0)),
    ),
))

LINKED = Topic(
    "Linked drifts",
    "From 108 km/h: a tap of the handbrake, then full throttle and right lock. "
    "After 6 s, the same to the left.",
    (Trial(
        drifting.linked_drifts(),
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
    ),),
)

PATCH = Topic("Ice in mid-corner", "Full left lock at 108 km/h, across a strip of ice 10 m wide.", (
    Trial(
        cornering.ice_patch(),
        (Metric(
            "patch_slip_deg", "Slip after ice", "deg",
            "The widest angle between nose and path from the ice on. Past 90° it has spun.",
            rises_with=("grip.bias",), falls_with=("surface.ice.grip", "grip.gripping"),
            depends_on=("drift.control",), decimals=1,
        ),),
        (SLIP, PATH),
        too_slow_or_rollover,
    ),
))

TOPICS = (RECOVERY, LINKED, PATCH)
