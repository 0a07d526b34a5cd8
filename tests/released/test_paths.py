"""Each released preset still drives the paths that it drove, to a centimetre.

A row of a file in `paths/` has a car's pose, and the controls that are held until the next row.
No path touches anything with the hull, leaves the road or spins, so none depends on collisions.
"""

import csv
from pathlib import Path

import numpy as np
import pytest

from carsim import Controls, Simulation, Start

FOLDER = Path(__file__).parent / "paths"
PRESETS = ("arcade", "drift", "realistic", "stunt")
CONTROLS = ("throttle", "brake", "handbrake", "steer", "air_roll", "air_pitch", "air_yaw")
POSE = ("x_m", "y_m", "z_m", "roll_deg", "pitch_deg", "yaw_deg")
TICKS_PER_ROW = 24
TOLERANCE_M = 0.01
TOLERANCE_DEG = 0.25
"""Turning by this much moves the nose by a centimetre."""

# The gym, the seed and the start of each path.
PATHS = {
    "start-brake-reverse": ("flat", 0, Start()),
    "slalom": ("flat", 0, Start(velocity=(20, 0, 0))),
    "drift": ("flat", 0, Start(velocity=(20, 0, 0))),
    "ramp": ("ramp", 0, Start(velocity=(22, 0, 0))),
    "pipe": ("pipe", 0, Start(rpy=(0, 0, 53.13), velocity=(13.5, 18, 0))),
    "road": ("road", 3, Start()),
}


def stored(name, car):
    with (FOLDER / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["car"] == car]
    controls = [Controls(**{key: float(row[key]) for key in CONTROLS}) for row in rows]
    return controls, np.array([[float(row[key]) for key in POSE] for row in rows])


def driven(name, car, controls):
    gym, seed, start = PATHS[name]
    poses = []
    with Simulation(FOLDER / f"{gym}.toml", car, seed=seed, start=start) as sim:
        for held in controls:
            poses.append([getattr(sim.state, key) for key in POSE])
            for _ in range(TICKS_PER_ROW):
                sim.step(held)
    return np.array(poses)


@pytest.mark.parametrize("car", PRESETS)
@pytest.mark.parametrize("name", PATHS)
def test_a_preset_drives_its_released_path(name, car):
    controls, released = stored(name, car)
    apart = driven(name, car, controls) - released
    apart_m = np.linalg.norm(apart[:, :3], axis=1)
    apart_deg = np.abs((apart[:, 3:] + 180) % 360 - 180)
    assert apart_m.max() <= TOLERANCE_M, f"first off in row {np.argmax(apart_m > TOLERANCE_M)}"
    assert apart_deg.max() <= TOLERANCE_DEG
