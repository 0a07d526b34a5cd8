"""Taking off from a ramp."""

import math
from dataclasses import replace

from carsim.lab.charts import HEIGHT
from carsim.lab.manoeuvre import COASTING, Manoeuvre, Readings, RunLog, or_else, steps
from carsim.lab.measurement import Measurement, Metric, MetricGroup, RunChart, never
from carsim.sim.start import Start


def ramp_exit() -> Manoeuvre:
    """Coasts off a ramp of 15°, at about 20 m/s as it leaves."""

    def measure(run: RunLog) -> Readings:
        off_s = run.first_s((run["grounded"] == 0) & (run["position"][:, 0] > 24.0))
        rate, pitch = run["pitch_rate_dps"], run["pitch_deg"]
        grounded = "It never leaves the ramp."
        return {
            "ramp_pitch_rate_dps": or_else(run.at(rate, off_s + 0.02), grounded),
            "ramp_pitch_deg": or_else(run.at(pitch, off_s + 1.0), grounded),
        }

    slope = math.radians(15)
    start = Start("ramp", velocity=(21.5 * math.cos(slope), 0, 21.5 * math.sin(slope)))
    return Manoeuvre(start, 4.0, steps(), measure, COASTING)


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
