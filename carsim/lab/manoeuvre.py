"""A manoeuvre is declared once: ground, start, driver and metrics. Tests and reports share it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carsim.car.controls import Controls
from carsim.car.drivetrain import top_speed_mps
from carsim.car.model import Model, build_model, model_at
from carsim.car.tune import DEFAULT_PRESET, Tune, load_tune
from carsim.compiler import Record, Records
from carsim.sim.simulation import Simulation
from carsim.sim.start import Start
from carsim.sim.state import CAR
from carsim.units import TICK_HZ, TICK_S
from carsim.world.gym import Gym
from carsim.world.gym_file import load_gym

Series = NDArray[np.float64]
Reading = float | str
"""A metric's number, or the reason why it has none."""
Readings = Mapping[str, Reading]

COASTING: Mapping[str, object] = {
    "aero.drag": 0.0,
    "aero.downforce": 0.0,
    "boost.fade_mps2": 0.0,
    "drivetrain.engine_braking": 0.0,
    "drivetrain.rolling_resistance": 0.0,
}
"""Nothing slows the car but what the manoeuvre is about."""
USUAL_LENGTHS_M = (1.0, 7.0)
"""A shorter or longer vehicle gets a ramp and a pipe of another size."""


@dataclass(frozen=True)
class Manoeuvre:
    start: Start
    seconds: float
    driver: Callable[[float, Record], Controls] | str
    """Of the time and the car, or the name of a built-in driver."""
    measure: Callable[["RunLog"], Readings]
    conditions: Mapping[str, object] = field(default_factory=dict)
    """Parameters that it sets, whatever the tune."""
    until: Callable[[Record], bool] | None = None
    """Ends it early."""
    gym: str | None = None
    """By default, `manoeuvres/ground.toml`."""
    row_ticks: int = 1
    """Ticks from one row of the track to the next. A long run can do with fewer rows."""
    fitted: Callable[["Manoeuvre", Tune], "Manoeuvre"] | None = None
    """Suits it to a car's size, gravity or moves. It is called afresh for each run."""


@dataclass(frozen=True)
class RunLog:
    manoeuvre: Manoeuvre
    tune: Tune
    track: Records
    """The car's record at the start, and then a row every `row_s`."""
    gym: Gym

    def __getitem__(self, name: str) -> Any:
        return self.track[name]

    @property
    def metrics(self) -> dict[str, float]:
        """A metric that the run didn't get far enough to give is NaN."""
        return {
            name: math.nan if isinstance(value, str) else float(value)
            for name, value in self.manoeuvre.measure(self).items()
        }

    @property
    def row_s(self) -> float:
        return self.manoeuvre.row_ticks * TICK_S

    @property
    def time_s(self) -> Series:
        return np.arange(len(self.track), dtype=np.float64) * self.row_s

    @property
    def heading_deg(self) -> Series:
        """Yaw since the start, through any number of turns."""
        yaw: Series = np.unwrap(self["yaw_deg"], period=360.0)
        return yaw - float(yaw[0])

    @property
    def tilt_deg(self) -> Series:
        """From upright."""
        x, y = self["orientation"][:, 0], self["orientation"][:, 1]
        return np.asarray(np.degrees(np.arccos(np.clip(1 - 2 * (x * x + y * y), -1, 1))))

    @property
    def turning_mps2(self) -> Series:
        """Level acceleration across the path, whichever way the nose points. Positive is left."""
        x, y = self["velocity"][:, 0], self["velocity"][:, 1]
        across = x * np.gradient(y, self.row_s) - y * np.gradient(x, self.row_s)
        return np.asarray(across / np.maximum(np.hypot(x, y), 1e-6))

    def first_s(self, condition: NDArray[np.bool_], after_s: float = 0.0) -> float:
        """When the condition first holds, or NaN."""
        rows = np.flatnonzero(condition & (self.time_s >= after_s - 1e-9))
        return float(rows[0] * self.row_s) if len(rows) else np.nan

    def for_good_s(self, condition: NDArray[np.bool_], after_s: float = 0.0) -> float:
        """From when the condition holds to the end, or NaN."""
        return self.first_s(np.minimum.accumulate(condition[::-1])[::-1], after_s)

    def at(self, series: Series, time_s: float) -> float:
        """The value at a time, or NaN if the run doesn't include it."""
        inside = 0.0 <= time_s <= (len(series) - 0.5) * self.row_s
        return float(series[round(time_s / self.row_s)]) if inside else np.nan

    def during(self, series: Series, from_s: float, to_s: float = np.inf) -> Series:
        """The values between two times, or one NaN if there are none."""
        values = series[(self.time_s >= from_s - 1e-9) & (self.time_s <= to_s + 1e-9)]
        return values if len(values) else np.array([np.nan])


def perform(
    manoeuvre: Manoeuvre,
    car: str | Tune = DEFAULT_PRESET,
    overrides: Mapping[str, object] | None = None,
    seed: int = 0,
) -> RunLog:
    tune = car if isinstance(car, Tune) else load_tune(car)
    tune = tune.changed({**(overrides or {}), **manoeuvre.conditions})
    if manoeuvre.fitted is not None:
        manoeuvre = manoeuvre.fitted(manoeuvre, tune)
    with Simulation(_gym(manoeuvre.gym), tune, seed=seed, start=manoeuvre.start) as sim:
        record, live = sim.cars[0], sim.cars.view(np.uint8).data
        rows = bytearray(live)
        driver = manoeuvre.driver
        driver = _built_in(driver, sim) if isinstance(driver, str) else driver
        for tick in range(round(manoeuvre.seconds * TICK_HZ)):
            sim.step(driver(tick * TICK_S, record))
            if (tick + 1) % manoeuvre.row_ticks == 0:
                rows += live
            if manoeuvre.until is not None and manoeuvre.until(record):
                break
        return RunLog(manoeuvre, sim.tune, np.frombuffer(rows, CAR), sim.gym)


def model_of(tune: Tune) -> Model:
    return model_at(build_model(tune.values))


def top_speed_of(tune: Tune) -> float:
    """Where its engine stops pushing. Drag may hold it below that."""
    return float(top_speed_mps(model_of(tune).tune.drivetrain))


def rig_for(tune: Tune, spawn: str) -> tuple[str, float]:
    """The spawn of the ramp or pipe that suits the car, and its scale."""
    length_m = tune.number("body.length_m")
    if length_m < USUAL_LENGTHS_M[0]:
        return f"small-{spawn}", 0.25
    return (f"large-{spawn}", 3.0) if length_m > USUAL_LENGTHS_M[1] else (spawn, 1.0)


def or_else(value: float, reason: str) -> Reading:
    """The value, or the reason if it is NaN."""
    return reason if math.isnan(value) else value


def steps(*timed: tuple[float, Controls]) -> Callable[[float, Record], Controls]:
    """A driver who takes up each set of controls at its time."""

    def driver(time_s: float, _: Record) -> Controls:
        return next((held for at_s, held in reversed(timed) if time_s >= at_s - 1e-9), Controls())

    return driver


def cruising(car: Record, speed_mps: float) -> float:
    """The throttle that holds a speed."""
    return min(max(0.2 + 2.0 * (speed_mps - float(car["speed_mps"])), 0.0), 1.0)


def _built_in(name: str, sim: Simulation) -> Callable[[float, Record], Controls]:
    from carsim.drivers.built_in import make_driver

    built_in = make_driver(name)

    def driver(_time_s: float, _car: Record) -> Controls:
        if built_in.stuck:
            sim.put_back()
        return built_in.controls(sim)

    return driver


@cache
def _gym(name: str | None) -> Gym:
    return load_gym(name or Path(__file__).parent / "manoeuvres/ground.toml")
