"""How smooth a track is at 60 m/s, and how long one takes to build."""

import math
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import row
from carsim import Simulation, Start
from carsim.drivers.autopilot import Autopilot
from carsim.drivers.line import line_through
from carsim.units import TICK_HZ
from carsim.world.gym import Gym
from carsim.world.gym_file import load_gym

CIRCUIT = """
[[piece]]
type = "track"
closed = true
points = [
    [0, 0, 0], [300, 0, 6], [550, 200, 10], [500, 520, 2],
    [150, 600, 8], [-250, 520, 0], [-420, 250, 5], [-260, 20, 0],
]
width_m = [12, 14, 18, 16, 12, 14, 18, 12]
bank_deg = [0, 8, 20, 18, 4, 12, 22, 10]
roughness = "{}"

[[piece.stretch]]
from_m = 400
length_m = 20
width_m = 3
left_m = 3
surface = "asphalt"
"""
SPEED_MPS = 60.0
SETTLE_S, LAP_S = 3, 46
MEAN_TICKS = 25


def measure() -> None:
    with TemporaryDirectory() as name:
        path = Path(name) / "track.toml"
        for roughness, label in (("none", "a track"), ("A", "a class A road")):
            path.write_text(CIRCUIT.format(roughness), "utf-8")
            shake = shake_mps2(load_gym(path))
            row(f"shake on {label}, RMS", 1000 * float(shake.std()), "mm/s²")
            row(f"shake on {label}, peak", 1000 * float(np.abs(shake).max()), "mm/s²")
        times_s = [_build_s(path, points) for points in (1000, 10_000)]
    row("building 5 km from 1,000 points", 1000 * times_s[0], "ms")
    row("building 50 km from 10,000", 1000 * times_s[1], "ms", times_s[1] / times_s[0])


def shake_mps2(gym: Gym) -> np.ndarray:
    """For each tick of a lap, the vertical acceleration less its mean over 0.2 s."""
    assert gym.course
    line = line_through(gym.course.points, np.full(len(gym.course.points), SPEED_MPS), closed=True)
    driver, velocities = Autopilot(line=line, lane_m=3.0), []
    with Simulation(gym, "stunt", start=Start(velocity=(SPEED_MPS, 0, 0))) as sim:
        for _ in range((SETTLE_S + LAP_S) * TICK_HZ):
            sim.step(driver.controls(sim))
            velocities.append(sim.cars["velocity"][0].copy())
    lap = np.array(velocities[SETTLE_S * TICK_HZ :])
    if np.linalg.norm(lap, axis=1).min() < 0.98 * SPEED_MPS:
        raise RuntimeError("The car did not hold its speed.")
    rising = np.diff(lap[:, 2]) * TICK_HZ
    means = np.convolve(rising, np.ones(MEAN_TICKS) / MEAN_TICKS, "valid")
    shake: np.ndarray = rising[MEAN_TICKS // 2 : -(MEAN_TICKS // 2)] - means
    return shake


def _build_s(path: Path, count: int) -> float:
    """A winding road over hills, with a point every 5 m."""
    rows = (f"{4.5 * n},{40 * math.sin(n / 14)},{5 * math.sin(n / 50)}" for n in range(count))
    path.with_suffix(".csv").write_text("x,y,z\n" + "\n".join(rows), "utf-8")
    path.write_text('[[piece]]\ntype = "track"\nfile = "track.csv"\nland = "grass"\n', "utf-8")
    start_s = time.process_time()
    load_gym(path)
    return time.process_time() - start_s
