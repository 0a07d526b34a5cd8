"""Pulling away, and top speed."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from carsim.car.controls import Controls
from carsim.car.tune import Tune
from carsim.compiler import Record
from carsim.lab.charts import SPEED
from carsim.lab.manoeuvre import (
    SAMPLE_TICKS,
    Manoeuvre,
    Readings,
    RunLog,
    is_steady,
    or_else,
    steps,
)
from carsim.lab.measurement import AtSpeed, Measurement, Metric, MetricGroup
from carsim.lab.top_speed import SHIFT_SHARE, engine_limit_mps
from carsim.sim.start import Start
from carsim.units import KMH_PER_MPS, TICK_S

HUNDRED_MPS = 100 / KMH_PER_MPS
LONGEST_S = 120.0
GAIN_SAMPLES = 4
LEAST_GAIN = 1e-7
TAIL_SHARE = 0.003
"""The last of the climb, as a share of the speed, which is calculated and not driven."""


def acceleration(seconds: float = 70.0, to_mps: float = HUNDRED_MPS) -> Manoeuvre:
    """Full throttle from a standstill."""

    def measure(run: RunLog) -> Readings:
        speed, top = run["speed_mps"], run["speed_mps"].max()
        settled = run.during(speed, 0.0, seconds - 5.0).max() > 0.995 * top
        short = f"It reaches only {top * KMH_PER_MPS:.0f} km/h in {seconds:g} s."
        return {
            "zero_to_100_s": or_else(run.first_s(speed >= to_mps), short),
            "top_speed_mps": top if settled else f"It is still gaining speed after {seconds:g} s.",
        }

    return Manoeuvre(Start(), seconds, steps((0, Controls(throttle=1))), measure)


def pulling_away(speed_mps: float = HUNDRED_MPS) -> Manoeuvre:
    whole = acceleration(LONGEST_S, speed_mps)
    return replace(whole, until=lambda car: car["speed_mps"] >= speed_mps)


def top_speed() -> Manoeuvre:
    """Near the end, drag makes each second's gain a fixed share of the gain before it.

    So the rest of the climb is a geometric series. The run ends once that is nearly nothing.
    """
    whole = acceleration(LONGEST_S)

    def fitted(manoeuvre: Manoeuvre, tune: Tune) -> Manoeuvre:
        limit_mps = engine_limit_mps(tune)
        has_curve = bool(tune.values["drivetrain.acceleration_curve"])

        def tail_mps(samples: Sequence[Record]) -> float | None:
            gain_mps, car = None if has_curve else _still_to_gain_mps(samples), samples[-1]
            if gain_mps is None or car["speed_mps"] + 1.1 * gain_mps > limit_mps:
                return None
            revs = (1.0 + TAIL_SHARE) * car["rpm"] / tune.number("drivetrain.redline_rpm")
            will_shift = revs > SHIFT_SHARE and car["gear"] < tune.number("drivetrain.gears")
            return None if will_shift else gain_mps

        def is_settled(samples: Sequence[Record]) -> bool:
            return has_stopped_gaining(samples) or tail_mps(samples) is not None

        def measure(run: RunLog) -> Readings:
            if (gain_mps := tail_mps(list(run.track[::SAMPLE_TICKS]))) is None:
                return whole.measure(run)
            return {"top_speed_mps": max(run["speed_mps"][-1] + gain_mps, run["speed_mps"].max())}

        return replace(manoeuvre, measure=measure, is_settled=is_settled)

    return replace(whole, fitted=fitted)


def _still_to_gain_mps(samples: Sequence[Record]) -> float | None:
    """By the end of the two minutes. None until that is small and sure."""
    speeds = [float(car["speed_mps"]) for car in samples[-3 * GAIN_SAMPLES - 1 :: GAIN_SAMPLES]]
    gains = [after - before for before, after in pairwise(speeds)]
    if len(samples) <= 3 * GAIN_SAMPLES or not gains[0] > gains[1] > gains[2] > 0.0:
        return None
    ratio, left_s = gains[2] / gains[1], LONGEST_S - samples[-1]["tick"] * TICK_S
    terms = left_s / (GAIN_SAMPLES * SAMPLE_TICKS * TICK_S)
    endless_mps = gains[2] * ratio / (1.0 - ratio)
    if abs(gains[1] / gains[0] - ratio) > 0.002 * ratio or endless_mps > TAIL_SHARE * speeds[-1]:
        return None
    return float(endless_mps * (1.0 - ratio**terms))


def has_stopped_gaining(samples: Sequence[Record]) -> bool:
    """Whether the last two seconds brought no higher speed, well after the last shift."""
    if not is_steady(samples, "gear", 0, 3 * GAIN_SAMPLES):
        return False
    speeds = [car["speed_mps"] for car in samples[-2 * GAIN_SAMPLES :]]
    before, lately = max(speeds[:GAIN_SAMPLES]), max(speeds[GAIN_SAMPLES:])
    return bool(lately <= (1.0 + LEAST_GAIN) * before)


# fmt: off
GROUP = MetricGroup("Acceleration", "Full throttle from a standstill, for up to two minutes.", (
    Measurement(
        AtSpeed(pulling_away, HUNDRED_MPS),
        (Metric(
            "zero_to_100_s", "0 to 100 km/h", "s", "How eagerly it pulls away.",
            rises_with=("drivetrain.shift_s",),
            falls_with=("drivetrain.power_wpkg", "grip.traction_mps2"),
            depends_on=("drivetrain.acceleration_curve",), label_with_speed="0 to {speed}",
        ),),
        (replace(SPEED, title="Pulling away: speed, km/h"),),
    ),
    Measurement(
        top_speed(),
        (Metric(
            "top_speed_mps", "Top speed", "m/s", "Where drag or the top gear ends the climb.",
            rises_with=("drivetrain.power_wpkg", "drivetrain.top_gear_mps"),
            falls_with=("aero.drag",), decimals=1,
        ),),
        (replace(SPEED, until_s=60.0),),
        cost=60.0,
    ),
))
