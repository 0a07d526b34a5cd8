"""The hardest steady cornering, on each surface."""

from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from carsim.car.controls import Controls
from carsim.compiler import Record
from carsim.lab.manoeuvre import Manoeuvre, Readings, RunLog, Series, cruising, or_else
from carsim.lab.measurement import (
    AtSpeed,
    Measurement,
    Metric,
    MetricGroup,
    RunChart,
    too_slow_or_rollover,
)
from carsim.sim.start import Start
from carsim.units import TICK_HZ

SKIDPAD_MPS = 20.0
WIND_ON_S = 12.0
SPUN_DEG = 90.0


def skidpad_metric(surface: str) -> str:
    return "skidpad_mps2" if surface == "asphalt" else f"skidpad_{surface}_mps2"


def spun(car: Record) -> bool:
    return bool(abs(car["slip_deg"]) > SPUN_DEG)


def skidpad(surface: str = "asphalt", speed_mps: float = SKIDPAD_MPS) -> Manoeuvre:
    """At a held speed, winds on left lock until it is full or the car spins.

    A driver who followed a painted circle would be measured along with the car.
    """
    name = skidpad_metric(surface)

    def measure(run: RunLog) -> Readings:
        held = np.where(run["speed_mps"] > 0.8 * speed_mps, run.turning_mps2, np.nan)
        means = sliding_window_view(held, min(TICK_HZ, len(held))).mean(axis=1)
        return {name: or_else(np.fmax.reduce(means), "It cannot hold the speed for a second.")}

    def driver(time_s: float, car: Record) -> Controls:
        # Slowly at first: on ice the limit comes at a tenth of the lock.
        steer = -(min(time_s / WIND_ON_S, 1.0) ** 2)
        return Controls(cruising(car, speed_mps), 0.0, 0.0, steer)

    start = Start(surface, velocity=(speed_mps, 0, 0))
    return Manoeuvre(start, WIND_ON_S + 2.0, driver, measure, until=spun)


# fmt: off
def _smoothed_turning(run: RunLog) -> Series:
    """Over a quarter of a second, or bumps would hide the curve."""
    rows = TICK_HZ // 8
    padded = np.pad(run.turning_mps2, rows, "edge")
    return np.convolve(padded, np.full(2 * rows + 1, 1 / (2 * rows + 1)), "valid")


def _skidpad(surface: str, meaning: str, *rises_with: str) -> Measurement:
    metric = Metric(
        skidpad_metric(surface), f"Skidpad, {surface}", "m/s²", meaning,
        rises_with=(*rises_with, f"surface.{surface}.grip", "tire.static_friction"), decimals=1,
    )
    chart = RunChart(
        f"{surface.capitalize()}, m/s²", _smoothed_turning,
        "lock, %", lambda run: -100 * run["steer"], WIND_ON_S,
    )
    manoeuvre = AtSpeed(partial(skidpad, surface), SKIDPAD_MPS)
    return Measurement(manoeuvre, (metric,), (chart,), too_slow_or_rollover, cost=18.0)


GROUP = MetricGroup(
    "Skidpad",
    "At {speed}, the steering is turned slowly over 12 s, until full lock or a spin. "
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
