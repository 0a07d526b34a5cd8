"""How the car answers its controls in the air."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from carsim.car.controls import Controls
from carsim.car.step import MAX_SPIN
from carsim.car.tune import Tune
from carsim.compiler import Record
from carsim.lab.manoeuvre import COASTING, Manoeuvre, Readings, RunLog, is_steady, steps
from carsim.lab.measurement import Measurement, Metric, MetricGroup, RunChart, never
from carsim.sim.start import Start

AXES = ("roll", "pitch", "yaw")


def air_response(axis: str, seconds: float = 6.0) -> Manoeuvre:
    """Full input on one axis, far from the ground."""

    def measure(run: RunLog) -> Readings:
        rate = run[f"{axis}_rate_dps"]
        k, t = f"air_{axis}_k_dps", f"air_{axis}_t_s"
        if rate[-1] < 1e-6:
            return {k: 0.0, t: "It has no control on this axis."}
        if rate[-1] > 0.999 * math.degrees(MAX_SPIN):
            return dict.fromkeys((k, t), "The rate grows until the simulation's limit stops it.")
        if abs(rate[-1] - run.at(rate, seconds / 2)) > 0.05 * rate[-1]:
            return dict.fromkeys((k, t), f"The rate does not settle within {seconds:g} s.")
        return {k: rate[-1], t: float(np.interp((1 - 1 / math.e) * rate[-1], rate, run.time_s))}

    def is_settled(samples: Sequence[Record]) -> bool:
        rate_dps = abs(samples[-1][f"{axis}_rate_dps"])
        return rate_dps > 0.0 and is_steady(samples, f"{axis}_rate_dps", 1e-9 * rate_dps, 2)

    driver = steps((0, Controls(**{f"air_{axis}": 1.0})))
    return Manoeuvre(
        Start(), seconds, driver, measure, COASTING, is_settled=is_settled, fitted=_high_enough
    )


def _high_enough(manoeuvre: Manoeuvre, tune: Tune) -> Manoeuvre:
    return replace(manoeuvre, start=Start(at=(0, 0, 1000 * tune.number("body.gravity_scale"))))


# fmt: off
def _air(axis: str) -> Measurement:
    efficiency, damping = f"air.{axis}.efficiency", f"air.{axis}.damping"
    k = Metric(
        f"air_{axis}_k_dps", f"{axis.capitalize()} rate k", "deg/s",
        f"The {axis} rate that full input settles at.",
        rises_with=(efficiency,), falls_with=(damping,), decimals=1,
    )
    t = Metric(
        f"air_{axis}_t_s", f"{axis.capitalize()} time T", "s",
        "The time to 63% of that rate. More is floatier.", falls_with=(damping,),
    )
    title = f"{axis.capitalize()} rate, deg/s"
    chart = RunChart(title, lambda run: run[f"{axis}_rate_dps"], until_s=3.0)
    return Measurement(air_response(axis, seconds=12.0), (k, t), (chart,), never)


GROUP = MetricGroup(
    "Air response", "Full input on one axis, far from the ground.",
    tuple(_air(axis) for axis in AXES), shared_scale=True,
)
