"""A manoeuvre is declared once: ground, start, driver and metrics. Tests and reports share it."""

import math
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carsim.car.controls import Controls
from carsim.car.tune import DEFAULT_PRESET, Tune, load_tune
from carsim.compiler import Record, Records
from carsim.drivers.built_in import make_driver
from carsim.lab.ground import built_in_gym, proving_ground
from carsim.lab.worlds import simulation
from carsim.sim.simulation import Simulation
from carsim.sim.start import Start
from carsim.sim.state import CAR
from carsim.units import TICK_HZ, TICK_S
from carsim.world.gym import Gym
from carsim.world.surfaces import Surface

Series = NDArray[np.float64]
Reading = float | str
"""A metric's number, or the reason why it has none."""
Readings = Mapping[str, Reading]
Drive = Callable[[float, Record], Controls]
"""Gives the controls, from the time and the car."""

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
SAMPLE_TICKS = TICK_HZ // 2


@dataclass(frozen=True)
class Manoeuvre:
    start: Start
    seconds: float
    driver: Drive
    measure: Callable[["RunLog"], Readings]
    conditions: Mapping[str, object] = field(default_factory=dict)
    """Parameters that it sets, whatever the tune."""
    until: Callable[[Record], bool] | None = None
    """Ends it early. It is asked at each row of the track."""
    is_settled: Callable[[Sequence[Record]], bool] | None = None
    """Ends it once the rest would change no metric. It gets the car's record of every 0.5 s."""
    gym: Gym | str | None = None
    """By default, the proving ground."""
    surface: Surface | None = None
    """In place of the proving ground's asphalt."""
    make_driver: Callable[[Simulation], Drive] | None = None
    """In place of `driver`, for one that needs to see the whole simulation."""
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
    poll: Callable[[], object] = lambda: None,
) -> RunLog:
    """`poll` is called twice in each simulated second. It may raise, to abandon the run."""
    tune = car if isinstance(car, Tune) else load_tune(car)
    if changes := {**(overrides or {}), **manoeuvre.conditions}:
        tune = tune.changed(changes)
    if manoeuvre.fitted is not None:
        manoeuvre = manoeuvre.fitted(manoeuvre, tune)
    gym = manoeuvre.gym or proving_ground(manoeuvre.surface)
    gym = built_in_gym(gym) if isinstance(gym, str) else gym
    with simulation(gym, tune, seed, manoeuvre.start) as sim:
        return RunLog(manoeuvre, tune, np.frombuffer(_driven(manoeuvre, sim, poll), CAR), gym)


def _driven(manoeuvre: Manoeuvre, sim: Simulation, poll: Callable[[], object]) -> bytearray:
    """The rows of its track."""
    car, live, step = sim.cars[0], sim.cars.view(np.uint8).data, sim.step
    driver = manoeuvre.make_driver(sim) if manoeuvre.make_driver else manoeuvre.driver
    until, row_ticks, ticks = manoeuvre.until, manoeuvre.row_ticks, manoeuvre.seconds * TICK_HZ
    rows, samples = bytearray(live), []
    for first in range(0, round(ticks), SAMPLE_TICKS):
        poll()
        if manoeuvre.is_settled is not None:
            samples.append(np.frombuffer(bytes(live), CAR)[0])
            if manoeuvre.is_settled(samples):
                break
        for tick in range(first, min(first + SAMPLE_TICKS, round(ticks))):
            step(driver(tick * TICK_S, car))
            if (tick + 1) % row_ticks == 0:
                rows += live
                if until is not None and until(car):
                    return rows
    return rows


def rig_for(tune: Tune, spawn: str) -> tuple[str, float]:
    """The spawn of the ramp or pipe that suits the car, and its scale."""
    length_m = tune.number("body.length_m")
    if length_m < USUAL_LENGTHS_M[0]:
        return f"small-{spawn}", 0.25
    return (f"large-{spawn}", 3.0) if length_m > USUAL_LENGTHS_M[1] else (spawn, 1.0)


def or_else(value: float, reason: str) -> Reading:
    """The value, or the reason if it is NaN."""
    return reason if math.isnan(value) else value


def is_steady(samples: Sequence[Record], name: str, within: float, count: int = 3) -> bool:
    """Whether a field of the last few samples stays within a margin."""
    values = [car[name] for car in samples[-count:]]
    return len(values) == count and bool(max(values) - min(values) <= within)


def steps(*timed: tuple[float, Controls]) -> Drive:
    """A driver who takes up each set of controls at its time."""
    times_s = [at_s - 1e-9 for at_s, _ in timed]
    held = [Controls(), *(controls for _, controls in timed)]
    return lambda time_s, _: held[bisect_right(times_s, time_s)]


def cruising(car: Record, speed_mps: float) -> float:
    """The throttle that holds a speed."""
    throttle = 0.2 + 2.0 * (speed_mps - float(car["speed_mps"]))
    return 0.0 if throttle < 0.0 else 1.0 if throttle > 1.0 else throttle


def built_in(name: str) -> Callable[[Simulation], Drive]:
    """One of carsim's drivers. Whenever it is stuck, its car is put back."""

    def make(sim: Simulation) -> Drive:
        pilot = make_driver(name)

        def driver(_time_s: float, _car: Record) -> Controls:
            if pilot.stuck:
                sim.put_back()
            return pilot.controls(sim)

        return driver

    return make
