"""Taking off from a ramp."""

import math
from dataclasses import replace

from carsim.car.tune import Tune
from carsim.lab.charts import HEIGHT
from carsim.lab.manoeuvre import COASTING, Manoeuvre, Readings, RunLog, or_else, rig_for, steps
from carsim.lab.measurement import Measurement, Metric, MetricGroup, RunChart, never
from carsim.sim.start import Start
from carsim.units import GRAVITY

SLOPE_RAD = math.radians(15)
CLIMB_M = 12.0 * math.tan(SLOPE_RAD)
"""From the spawn to the lip."""


def ramp_exit() -> Manoeuvre:
    """Coasts off a ramp of 15°, at about 20 m/s as it leaves."""

    def measure(run: RunLog) -> Readings:
        near_lip = run["position"][:, 0] > 24.0 * rig_for(run.tune, "ramp")[1]
        off_s = run.first_s((run["grounded"] == 0) & near_lip)
        rate, pitch = run["pitch_rate_dps"], run["pitch_deg"]
        grounded = "It never leaves the ramp."
        return {
            "ramp_pitch_rate_dps": or_else(run.at(rate, off_s + 0.02), grounded),
            "ramp_pitch_deg": or_else(run.at(pitch, off_s + 1.0), grounded),
        }

    return Manoeuvre(Start(), 4.0, steps(), measure, COASTING, fitted=_on_its_ramp)


def _on_its_ramp(manoeuvre: Manoeuvre, tune: Tune) -> Manoeuvre:
    spawn, scale = rig_for(tune, "ramp")
    harder = scale * tune.number("body.gravity_scale") - 1.0
    speed_mps = math.sqrt(21.5**2 + 2.0 * GRAVITY * CLIMB_M * harder)
    velocity = (speed_mps * math.cos(SLOPE_RAD), 0, speed_mps * math.sin(SLOPE_RAD))
    return replace(manoeuvre, start=Start(spawn, velocity=velocity))


# fmt: off
GROUP = MetricGroup("Ramp exit", "Coasts off a ramp of 15° at about 72 km/h, hands off.", (
    Measurement(
        ramp_exit(),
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
