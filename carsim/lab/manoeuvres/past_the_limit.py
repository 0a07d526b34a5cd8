"""Whether more lock still turns the car more, once the tires have let go."""

from functools import partial

import numpy as np

from carsim.car.controls import Controls
from carsim.compiler import Record
from carsim.lab.manoeuvre import Manoeuvre, Readings, RunLog, Series, cruising
from carsim.lab.manoeuvres.skidpad import spun
from carsim.lab.measurement import (
    AtSpeed,
    Measurement,
    Metric,
    MetricGroup,
    RunChart,
    too_slow_or_rollover,
)
from carsim.sim.start import Start

LOCKS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0)
STEP_S = 2.5
SETTLED_S = 1.0
"""The end of each step, over which the turn is averaged."""
SPEED_MPS = 25.0
LEAST_DPS = 0.05


def past_the_limit(surface: str, name: str, speed_mps: float = SPEED_MPS) -> Manoeuvre:
    """Holds each lock in turn, until the last or a spin."""

    def measure(run: RunLog) -> Readings:
        ends_s = [STEP_S * (step + 1) for step in range(len(LOCKS))]
        ends_s = [end_s for end_s in ends_s if end_s <= run.time_s[-1] + 1e-9]
        if len(ends_s) < 2:
            return {name: f"It spins at {LOCKS[len(ends_s)]:.0%} of the lock."}
        rate = _path_rate_dps(run)
        rates = np.array([run.during(rate, end_s - SETTLED_S, end_s).mean() for end_s in ends_s])
        if rates[0] < LEAST_DPS:
            return {name: "It does not turn the way it is steered."}
        return {name: (rates[1:] / np.maximum.accumulate(rates)[:-1]).min()}

    def driver(time_s: float, car: Record) -> Controls:
        return Controls(cruising(car, speed_mps), 0.0, 0.0, -LOCKS[int(time_s / STEP_S)])

    start = Start(surface, velocity=(speed_mps, 0, 0))
    return Manoeuvre(start, STEP_S * len(LOCKS), driver, measure, until=spun)


def _path_rate_dps(run: RunLog) -> Series:
    return np.asarray(np.degrees(run.turning_mps2 / np.maximum(run["speed_mps"], 0.1)))


# fmt: off
def _on(surface: str, meaning: str) -> Measurement:
    name = "more_lock_ratio" if surface == "asphalt" else f"more_lock_{surface}_ratio"
    metric = Metric(
        name, f"More lock, {surface}", "share", meaning,
        rises_with=() if surface == "ice" else ("grip.let_go_mps",),
        depends_on=("grip.let_go_mps",) if surface == "ice" else ("grip.model",),
    )
    chart = RunChart(f"{surface.capitalize()}: turn of the path, deg/s", _path_rate_dps)
    manoeuvre = AtSpeed(partial(past_the_limit, surface, name), SPEED_MPS)
    return Measurement(manoeuvre, (metric,), (chart,), too_slow_or_rollover, cost=25.0)


GROUP = MetricGroup(
    "Past the limit",
    "At {speed}, the steering is held for 2.5 s at each of eight steps, from 5% to full lock, or "
    "until the car spins. Each step's rate of turn is divided by the best of the steps before it. "
    "The figure is the lowest of those ratios.",
    (
        _on("asphalt", "Below 1, steering harder turns the car less. The skidpad hides that."),
        _on("dirt", "The same where the tires let go sooner."),
        _on("ice", "The same where nearly every turn is a slide."),
    ),
)
