"""Turning without the handbrake."""

from dataclasses import replace

import numpy as np

from carsim.lab.manoeuvre import Run, Series
from carsim.lab.manoeuvres import cornering
from carsim.lab.trial import Chart, Metric, Topic, Trial, too_slow_or_rollover
from carsim.lab.trials.charts import PATH, SLIP, YAW_RATE
from carsim.units import TICK_HZ

# fmt: off


def _smoothed_turning(run: Run) -> Series:
    """Over a quarter of a second, or bumps would hide the curve."""
    rows = TICK_HZ // 8
    padded = np.pad(run.turning_mps2, rows, "edge")
    return np.convolve(padded, np.full(2 * rows + 1, 1 / (2 * rows + 1)), "valid")


def _skidpad(surface: str, meaning: str, *rises_with: str) -> Trial:
    metric = Metric(
        cornering.skidpad_metric(surface), f"Skidpad, {surface}", "m/s²", meaning,
        rises_with=(*rises_with, f"surface.{surface}.grip", "tire.static_friction"), decimals=1,
    )
    chart = Chart(
        f"{surface.capitalize()}, m/s²", _smoothed_turning,
        "lock, %", lambda run: -100 * run["steer"], cornering.WIND_ON_S,
    )
    return Trial(cornering.skidpad(surface), (metric,), (chart,), too_slow_or_rollover)


SKIDPAD = Topic(
    "Skidpad",
    "At 72 km/h, lock is wound on over 12 s, until it is full or the car spins. "
    "The figure is the hardest cornering that lasted a second.",
    (
        _skidpad(
            "asphalt", "The limit of the tires, or of the lock if that ends first.",
            "steering.cornering_mps2", "grip.gripping",
        ),
        _skidpad(
            "dirt", "As high as on asphalt for as long as the tires don't let go.",
            "grip.gripping", "grip.let_go_mps",
        ),
        _skidpad("ice", "How well it can still be placed on ice.", "grip.gripping", "grip.sliding"),
        _skidpad(
            "bumpy", "What is left when bumps unload the wheels.",
            "steering.cornering_mps2", "grip.gripping",
        ),
    ),
    shared_scale=True,
)

STEP = Topic("Step steer", "Full left lock at once, at a held 108 km/h.", (
    Trial(
        cornering.step_steer(),
        (
            Metric(
                "step_rise_s", "Turn-in time", "s",
                "Until it yaws at 90% of the rate that it has after a second. Less is sharper.",
                rises_with=("inertia.yaw",), falls_with=("steering.frequency_hz",),
            ),
            Metric(
                "step_radius_m", "Turning radius", "m", "The radius of its path after a second.",
                falls_with=("steering.cornering_mps2", "grip.bias"), decimals=1,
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

RELEASE = Topic("Steering release", "Full left lock at 72 km/h, let go after 1 s.", (
    Trial(
        cornering.steering_release(),
        (
            Metric(
                "release_s", "Return to centre", "s",
                "Until the front wheels stay within 5% of straight. A wobble delays that too.",
                rises_with=("steering.damping_ratio",), falls_with=("steering.frequency_hz",),
            ),
            Metric(
                "release_overshoot", "Wobble", "share",
                "How far the wheels swing past the centre, as a share of the lock.",
                falls_with=("steering.damping_ratio",),
            ),
        ),
        (
            Chart("Front wheels, deg", lambda run: np.degrees(run["steer_rad"]), until_s=2.5),
            replace(YAW_RATE, until_s=2.5),
        ),
    ),
))

SLALOM = Topic("Slalom", "From lock to lock once a second, at a held 72 km/h.", (
    Trial(
        cornering.slalom(),
        (
            Metric(
                "slalom_slip_deg", "Tail swing", "deg", "The widest angle between nose and path.",
                rises_with=("grip.bias", "steering.cornering_mps2"), falls_with=("grip.gripping",),
                decimals=1,
            ),
            Metric(
                "slalom_tilt_deg", "Rocking", "deg",
                "How far the body tilts, until its bump stops hold it.",
                rises_with=("grip.roll_lever",),
                falls_with=("suspension.frequency_hz", "suspension.anti_roll"), decimals=1,
            ),
        ),
        (SLIP, Chart("Roll, deg", lambda run: run["roll_deg"])),
        too_slow_or_rollover,
    ),
))

TOPICS = (SKIDPAD, STEP, RELEASE, SLALOM)
