"""Boost: how fast it gets, and how long a tank lasts."""

from dataclasses import replace

from carsim.car.controls import Controls
from carsim.car.parameters import PARAMETERS
from carsim.car.tune import Tune
from carsim.compiler import Record
from carsim.lab.charts import SPEED
from carsim.lab.manoeuvre import Manoeuvre, Readings, RunLog, or_else, steps
from carsim.lab.manoeuvres.acceleration import has_stopped_gaining
from carsim.lab.measurement import Measurement, Metric, MetricGroup, RunChart
from carsim.sim.start import Start

LONGEST_TANK_S = PARAMETERS["boost.tank_s"].high
FLAT_OUT = steps((0, Controls(throttle=1, boost=1)))
NEAR_TOP = 0.99


def boosted_top_speed(seconds: float = 30.0) -> Manoeuvre:
    """From a standstill, with a tank that outlasts the run."""

    def measure(run: RunLog) -> Readings:
        speed, names = run["speed_mps"], ("boost_top_speed_mps", "boost_to_top_s")
        top_s = run.first_s(speed >= NEAR_TOP * speed.max())
        if top_s > seconds - 5.0:
            return dict.fromkeys(names, f"It is still gaining speed after {seconds:g} s.")
        return dict(zip(names, (speed.max(), top_s), strict=True))

    endless = {"boost.tank_s": LONGEST_TANK_S}
    return Manoeuvre(Start(), seconds, FLAT_OUT, measure, endless, is_settled=has_stopped_gaining)


def emptied_tank() -> Manoeuvre:
    def is_empty(car: Record) -> bool:
        return bool(car["boost_left"] < 1e-9)

    def measure(run: RunLog) -> Readings:
        empty_s = run.first_s(run["boost_left"] < 1e-9)
        return {"boost_tank_s": or_else(empty_s, "The tank does not run dry.")}

    return Manoeuvre(Start(), LONGEST_TANK_S + 1.0, FLAT_OUT, measure, until=is_empty)


def _has_none(tune: Tune) -> str | None:
    return None if tune.number("boost.strength_mps2") else "It has no boost."


# fmt: off
GROUP = MetricGroup(
    "Boost",
    "Full throttle and boost from a standstill. For the speed, the tank does not run dry.",
    (
        Measurement(
            boosted_top_speed(),
            (
                Metric(
                    "boost_top_speed_mps", "Top speed with boost", "m/s",
                    "Where drag or the boost's own limit ends the climb.",
                    rises_with=("boost.top_speed_mps",), decimals=1,
                ),
                Metric(
                    "boost_to_top_s", "Time to that speed", "s", "Until it is within 1% of it.",
                    rises_with=("boost.top_speed_mps",), falls_with=("boost.strength_mps2",),
                ),
            ),
            (replace(SPEED, until_s=15.0),),
            why_not_run=_has_none,
        ),
        Measurement(
            emptied_tank(),
            (Metric(
                "boost_tank_s", "Tank", "s", "How long a full tank lasts.",
                rises_with=("boost.tank_s",),
            ),),
            (RunChart("Left in the tank, %", lambda run: 100 * run["boost_left"]),),
            why_not_run=_has_none,
        ),
    ),
)
