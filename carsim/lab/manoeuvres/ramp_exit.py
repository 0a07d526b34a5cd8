"""Taking off from a ramp."""

import math
from dataclasses import replace

from carsim.car.tune import Tune
from carsim.lab.charts import HEIGHT
from carsim.lab.manoeuvre import COASTING, Manoeuvre, Readings, RunLog, or_else, rig_for, steps
from carsim.lab.measurement import AtSpeed, Measurement, Metric, MetricGroup, RunChart, never
from carsim.sim.start import Start
from carsim.units import GRAVITY

SLOPE_RAD = math.radians(15)
CLIMB_M = 12.0 * math.tan(SLOPE_RAD)
"""From the spawn to the lip."""
FOOT_MPS, LIP_MPS = 21.5, 20.0
"""The speed at the spawn that gives this speed at the lip."""


def ramp_exit(speed_mps: float = LIP_MPS) -> Manoeuvre:
    """Coasts off a ramp of 15°, at about this speed as it leaves."""

    def measure(run: RunLog) -> Readings:
        near_lip = run["position"][:, 0] > 24.0 * rig_for(run.tune, "ramp")[1]
        off_s = run.first_s((run["grounded"] == 0) & near_lip)
        rate, pitch = run["pitch_rate_dps"], run["pitch_deg"]
        grounded = "It never leaves the ramp."
        return {
            "ramp_pitch_rate_dps": or_else(run.at(rate, off_s + 0.02), grounded),
            "ramp_pitch_deg": or_else(run.at(pitch, off_s + 1.0), grounded),
        }

    def on_its_ramp(manoeuvre: Manoeuvre, tune: Tune) -> Manoeuvre:
        spawn, scale = rig_for(tune, "ramp")
        harder, faster = scale * tune.number("body.gravity_scale") - 1.0, speed_mps**2 - LIP_MPS**2
        start_mps = math.sqrt(FOOT_MPS**2 + faster + 2.0 * GRAVITY * CLIMB_M * harder)
        velocity = (start_mps * math.cos(SLOPE_RAD), 0, start_mps * math.sin(SLOPE_RAD))
        seconds = 4.0 + max(24.0 * scale / start_mps - 2.0, 0.0)
        return replace(manoeuvre, start=Start(spawn, velocity=velocity), seconds=seconds)

    return Manoeuvre(Start(), 4.0, steps(), measure, COASTING, fitted=on_its_ramp)


def _least_mps(tune: Tune) -> float:
    """Any slower, and it could stop with its nose over the edge."""
    climb_m = math.sin(SLOPE_RAD) * tune.number("body.length_m")
    return min(math.sqrt(2.0 * GRAVITY * tune.number("body.gravity_scale") * climb_m), LIP_MPS)


# fmt: off
GROUP = MetricGroup("Ramp exit", "Coasts off a ramp of 15° at about {speed}, hands off.", (
    Measurement(
        AtSpeed(ramp_exit, LIP_MPS, least_mps=_least_mps),
        (
            Metric(
                "ramp_pitch_rate_dps", "Nose drop at the lip", "deg/s",
                "The pitch rate just after take-off. Positive is nose down.",
                falls_with=("inertia.pitch",), decimals=1,
            ),
            Metric(
                "ramp_pitch_deg", "Pitch in flight", "deg",
                "A second after take-off. Positive is nose down; the ramp itself is at −15°.",
                falls_with=("inertia.pitch", "air.pitch.damping"), decimals=1,
            ),
        ),
        (
            RunChart("Pitch, deg (positive is nose down)", lambda run: run["pitch_deg"]),
            replace(HEIGHT, x_label="m ahead", x=lambda run: run["position"][:, 0]),
        ),
        never,
    ),
))
