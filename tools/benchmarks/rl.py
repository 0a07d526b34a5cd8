"""Simulated seconds for each real one in Gymnasium, beside CarRacing-v3 and highway-env.

Each environment has its default observation and step, takes random actions on one core, and pays
for its own resets. CarRacing observes pixels and racetrack has another car, so the tasks differ.
"""

import importlib
import os
import time
import warnings
from collections.abc import Iterator
from typing import Any

import gymnasium

from benchmarks.timing import row

ROUNDS = 4
ROUND_S = 1.0


def measure() -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    importlib.import_module("Box2D")  # so that a missing one is reported like any other

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        racetrack: Any = gymnasium.make("highway_env:racetrack-v0")
        road, checkpoints = "carsim.rl:carsim/Road-v0", "carsim.rl:carsim/Checkpoints-v0"
        contenders = {
            "carsim/Road-v0": (gymnasium.make(road), 30),
            "carsim/Checkpoints-v0 on handling": (gymnasium.make(checkpoints), 30),
            "CarRacing-v3": (gymnasium.make("CarRacing-v3"), 50),
            "highway-env racetrack-v0": (racetrack, racetrack.unwrapped.config["policy_frequency"]),
        }
    runs = {name: _steps(env) for name, (env, _) in contenders.items()}
    steps, spent_s = dict.fromkeys(runs, 0), dict.fromkeys(runs, 0.0)
    for run in runs.values():
        next(run)
    for _ in range(ROUNDS):  # in turns, so that they share any disturbance
        for name, run in runs.items():
            began = time.process_time()
            while time.process_time() - began < ROUND_S:
                next(run)
                steps[name] += 1
            spent_s[name] += time.process_time() - began
    speeds = {name: steps[name] / hz / spent_s[name] for name, (_, hz) in contenders.items()}
    for name, (env, hz) in contenders.items():
        ratio = speeds[name] / speeds["CarRacing-v3"]
        row(f"{name}, {hz} steps a second", speeds[name], "× real time", ratio)
        env.close()


def _steps(env: gymnasium.Env[Any, Any]) -> Iterator[None]:
    env.reset(seed=0)
    env.action_space.seed(0)
    while True:
        _, _, terminated, truncated, _ = env.step(env.action_space.sample())
        if terminated or truncated:
            env.reset()
        yield
