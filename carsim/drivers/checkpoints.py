"""Turns any gym into a checkpoint race, and tells when an attempt is over."""

from dataclasses import replace

import numpy as np

from carsim.drivers.laps import gym_lap
from carsim.sim.simulation import Simulation
from carsim.sim.state import CRASHES
from carsim.world.gym import Gym
from carsim.world.road.road import STATION_M, Road

APART_M = 40.0
FEWEST = 4
FASTEST_MPS = 100.0
"""A road gets enough checkpoints for this speed."""
FELL = "Fell off the gym"


def with_checkpoints(gym: Gym, seed: int, seconds: float) -> Gym:
    """The gym, with checkpoints added along its road or the autopilot's lap if it has none."""
    if gym.checkpoints:
        return gym
    if gym.road is not None:
        road, every = Road(gym.road, gym.surfaces, seed), round(APART_M / STATION_M)
        length_m = max(seconds * FASTEST_MPS, FEWEST * APART_M)
        points = road.stations(APART_M, length_m)["position"][::every]
    else:
        with Simulation(gym) as sim:
            lap = gym_lap(sim)
        places = lap.stations["position"][:-1]
        first = np.linalg.norm(places - gym.spawns[0].position, axis=1).argmin()
        count = max(round(len(places) * lap.spacing_m / APART_M), FEWEST)
        points = places[(first + np.arange(1, count + 1) * len(places) // count) % len(places)]
    # On a small lap they would overlap, and a parked car would reach them all.
    nearest_m = float(np.linalg.norm(np.diff(points, axis=0), axis=1).min())
    radius_m = min(gym.rules.checkpoint_radius_m, max(nearest_m / 3, 1.0))
    return replace(
        gym,
        checkpoints=tuple((x, y, z) for x, y, z in points.tolist()),
        rules=replace(gym.rules, crash_on_roof=True, checkpoint_radius_m=radius_m),
    )


def crash_of(car: np.void) -> str:
    """Why the attempt has ended, or "". The car must have begun it with no resets."""
    return FELL if car["resets"] else CRASHES[int(car["crashed"])]
