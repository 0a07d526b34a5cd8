"""Turning round above a half-pipe."""

import math
from dataclasses import replace

from carsim.car.controls import Controls
from carsim.car.tune import Tune
from carsim.compiler import Record
from carsim.lab.charts import HEIGHT, SPEED
from carsim.lab.manoeuvre import COASTING, Manoeuvre, Readings, RunLog, or_else, rig_for
from carsim.lab.measurement import Measurement, Metric, MetricGroup
from carsim.sim.start import Start

ON_ITS_ROOF_DEG = 120.0


def half_pipe_turn(speed_mps: float = 21.0) -> Manoeuvre:
    """Flies out of a half-pipe, yaws until the nose points down, and drops back in.

    The speed is for the usual pipe and gravity. With others, the car flies as high for its pipe.
    """

    def measure(run: RunLog) -> Readings:
        down_s = run.first_s(run["jumps"] > 0)
        on_floor = run["position"][:, 0] < 10.0 * rig_for(run.tune, "half-pipe")[1]
        back_s = run.first_s(on_floor, after_s=down_s)
        tilt = run.at(run["landing_tilt_deg"], down_s)
        kept = run.at(run["forward_mps"], back_s) / run["speed_mps"][0]
        away = "It does not come back to the pipe's floor."
        return {
            "half_pipe_tilt_deg": or_else(tilt, "It never lands on its wheels."),
            "half_pipe_turn_deg": or_else(abs(run.at(run["yaw_deg"], back_s)), away),
            "half_pipe_speed_kept": or_else(kept, away),
        }

    def driver(_: float, car: Record) -> Controls:
        if car["grounded"] or car["jumps"]:
            return Controls()
        x, y, z, w = car["orientation"]
        nose_left, nose_up = 2 * (x * y + z * w), 2 * (x * z - y * w)
        turned_deg = math.degrees(math.atan2(nose_left, nose_up) + 0.5) % 360 - math.degrees(0.5)
        return Controls(air_yaw=(180 - turned_deg - 0.2 * car["yaw_rate_dps"]) / 20)

    def fitted(manoeuvre: Manoeuvre, tune: Tune) -> Manoeuvre:
        (spawn, scale), gravity = rig_for(tune, "half-pipe"), tune.number("body.gravity_scale")
        start = Start(spawn, velocity=(speed_mps * math.sqrt(scale * gravity), 0, 0))
        # A car that sticks loses less speed on the wall, and so flies for longer.
        slower = math.sqrt(scale / gravity) * (1.0 + 0.5 * tune.number("body.stick"))
        return replace(manoeuvre, start=start, seconds=manoeuvre.seconds * slower)

    return Manoeuvre(Start(), 8.0, driver, measure, COASTING, fitted=fitted)


# fmt: off
def _on_its_roof(run: RunLog) -> str | None:
    """In a pipe a car stands on its tail, which is no rollover."""
    hit_s = run.first_s((run.tilt_deg > ON_ITS_ROOF_DEG) & (run["scraping"] > 0))
    return f"It comes down on its roof after {hit_s:.1f} s." if hit_s >= 0.0 else None


GROUP = MetricGroup(
    "Half-pipe",
    "Coasts up a wall of 10 m radius, yaws until the nose points down, and drops back in. "
    "The pipe sets the speed, which is 76 km/h for the usual size and gravity.",
    (Measurement(
        half_pipe_turn(),
        (
            Metric(
                "half_pipe_turn_deg", "Turn in the air", "deg",
                "Its heading back on the floor: 180° is nose first, and 0° is tail first.",
                rises_with=("air.yaw.efficiency",), decimals=0,
            ),
            Metric(
                "half_pipe_tilt_deg", "Tilt at touchdown", "deg",
                "The angle between the car's floor and the wall.",
                falls_with=("air.leveling",), decimals=1,
            ),
            Metric(
                "half_pipe_speed_kept", "Speed out of the pipe", "share",
                "Forward speed on the floor, as a share of that going in. Negative is tail first.",
                rises_with=("air.lip_catch",),
            ),
        ),
        (replace(HEIGHT, until_s=6.5), replace(SPEED, until_s=6.5)),
        _on_its_roof,
        cost=15.0,
    ),),
)
