"""Hold mode: charging each level of a drift, and what it pays."""

from dataclasses import replace

from carsim.car.controls import Controls
from carsim.car.tune import Tune
from carsim.compiler import Record
from carsim.lab.charts import SPEED
from carsim.lab.manoeuvre import Manoeuvre, Readings, RunLog, steps
from carsim.lab.measurement import Measurement, Metric, MetricGroup
from carsim.lab.top_speed import engine_limit_mps
from carsim.sim.start import Start

LEVELS = (1, 2, 3)
SECONDS = 25.0


def held_drift(level: int) -> Manoeuvre:
    """From the top speed: a drift until it has this level, and then straight on."""
    names = (f"drift_level{level}_s", f"drift_bonus{level}_mps")

    def measure(run: RunLog) -> Readings:
        earned_s = run.first_s(run["drift_level"] >= level)
        if not earned_s >= 0.0:
            return dict.fromkeys(names, f"It does not reach level {level} in {SECONDS:g} s.")
        bonus_mps = run.during(run["speed_mps"], earned_s).max() - run["speed_mps"][0]
        return dict(zip(names, (earned_s, bonus_mps), strict=True))

    def fitted(manoeuvre: Manoeuvre, tune: Tune) -> Manoeuvre:
        is_earned = False

        def driver(_: float, car: Record) -> Controls:
            nonlocal is_earned
            is_earned = is_earned or car["drift_level"] >= level
            if is_earned:
                return Controls(throttle=1)
            return Controls(throttle=1, handbrake=1, steer=0 if car["drifting"] else -1)

        def is_spent(car: Record) -> bool:
            return bool(is_earned and car["burst_s"] == 0.0)

        start = Start(velocity=(engine_limit_mps(tune), 0, 0))
        return replace(manoeuvre, start=start, driver=driver, until=is_spent)

    return Manoeuvre(Start(), SECONDS, steps(), measure, fitted=fitted)


# fmt: off
def _level(level: int) -> Measurement:
    key = f"drift.level{level}"

    def has_none(tune: Tune) -> str | None:
        if tune.values["drift.mode"] != "hold":
            return "It has no hold-to-drift."
        return None if tune.number(f"{key}.after_s") else f"Its drift has no level {level}."

    metrics = (
        Metric(
            f"drift_level{level}_s", f"Time to level {level}", "s",
            "From the press of the handbrake.", rises_with=(f"{key}.after_s",),
        ),
        Metric(
            f"drift_bonus{level}_mps", f"Bonus of level {level}", "m/s",
            "How far the burst takes it past its top speed.",
            rises_with=(f"{key}.speed_mps",), decimals=1,
        ),
    )
    chart = replace(SPEED, title=f"Level {level}: speed, km/h")
    return Measurement(held_drift(level), metrics, (chart,), why_not_run=has_none)


GROUP = MetricGroup(
    "Held drift",
    "At the engine's top speed and full throttle: a drift until it has the level, "
    "and then straight on.",
    tuple(map(_level, LEVELS)),
    shared_scale=True,
)
