"""Drives one trial in clutter, and then sees whether the car can get away."""

import math
import shlex
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from carsim import Controls, Simulation
from carsim.units import TICK_HZ
from carsim.world.gym_file import load_gym
from soaking.checks import Findings, driven, inspect
from soaking.clutter import Trial

TRIAL_TICKS = 4 * TICK_HZ
ESCAPE_TICKS = 3 * TICK_HZ
FREE_LENGTHS = 0.5
"""A car that gets this many of its lengths away is free."""


def run_trial(trial: Trial, car: str) -> Findings:
    """Runs one trial.

    A car that ends on its roof, or with two wheels in the air, is not a fault.
    """
    with TemporaryDirectory() as folder:
        path = Path(folder, "clutter.toml")
        path.write_text(trial.gym, encoding="utf-8")
        gym = load_gym(path)
    with Simulation(gym, car, start=trial.start) as sim:
        found = inspect(sim, driven(sim, trial.controls, TRIAL_TICKS))
        end = sim.cars.copy()[0]
        if not can_drive_off(sim):
            if end["grounded"] >= 3:
                found.add("stuck", end, f"stuck with {end['grounded']} wheels down")
            sim.recover()
            if sim.state.grounded < 4 or not can_drive_off(sim):
                found.add("other", end, "recovery from here leaves it stuck")
        return found


def can_drive_off(sim: Simulation) -> bool:
    """Tries forward and reverse with each steering, then restores the simulation."""
    mark, place = sim.snapshot(), sim.cars["position"][0].tolist()
    free_m = FREE_LENGTHS * sim.models["dimensions"]["length_m"][0]
    for steer, throttle in product((0.0, 1.0, -1.0), (-1.0, 1.0)):
        is_free, controls = False, Controls(throttle=throttle, steer=steer)
        while not is_free and sim.tick < mark.tick + ESCAPE_TICKS:
            sim.step(controls)
            is_free = math.dist(sim.cars["position"][0], place) > free_m
        sim.restore(mark)
        if is_free:
            return True
    return False


def keep_trial(trial: Trial, car: str, stem: Path, ticks: int = TRIAL_TICKS) -> str:
    """Writes its gym and its inputs. Returns the command that drives it."""
    gym, inputs = stem.with_suffix(".toml"), stem.with_suffix(".csv")
    stem.parent.mkdir(parents=True, exist_ok=True)
    gym.write_text(trial.gym, encoding="utf-8")
    row = f"0,{trial.controls.throttle},{trial.controls.steer}"
    inputs.write_text(f"time_s,throttle,steer\n{row}\n", encoding="utf-8")
    starts = {name: getattr(trial.start, name) for name in ("at", "rpy", "velocity")}
    options = [f"--{name}={','.join(map(str, value))}" for name, value in starts.items()]
    options += ["--inputs", str(inputs), "--seconds", f"{ticks / TICK_HZ:g}"]
    return shlex.join(["carsim", "run", str(gym), "--car", car, *options])
