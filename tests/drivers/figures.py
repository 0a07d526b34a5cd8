"""Drives the road for the tests. Run as a script, it prints the tables in docs/drivers.md."""

from typing import NamedTuple

import numpy as np

from carsim import Simulation
from carsim.car.tune import load_tune
from carsim.drivers.autopilot import Autopilot
from carsim.drivers.human import Human
from carsim.units import TICK_HZ

PRESETS = ("arcade", "realistic", "drift", "stunt")


class Trip(NamedTuple):
    speed_mps: float
    crashes: int
    """Times put back, whether crashed or stuck."""
    widest_m: float


def trip(driver, car, seed, km, overrides=None):
    with Simulation("road", car, overrides, seed) as sim:
        widest_m, offsets = 0.0, sim.cars["road_offset_m"]
        while driver.along_m < km * 1000 and sim.tick < km * 300 * TICK_HZ:
            for _ in range(12):
                sim.step(driver.controls(sim))
            widest_m = max(widest_m, abs(offsets[0]))
            if driver.stuck:
                sim.put_back()
        return Trip(driver.along_m * TICK_HZ / sim.tick, int(sim.cars["resets"][0]), widest_m)


def humans(car, pace, paced_by, seeds, km):
    """The mean speed, and the crashes in all."""
    plan = load_tune(paced_by)
    trips = [trip(Human(pace=pace, paced_by=plan), car, seed, km) for seed in range(seeds)]
    return seeds / sum(1 / one.speed_mps for one in trips), sum(one.crashes for one in trips)


def main():
    for car in PRESETS:
        speeds, crashes, widest = np.array([trip(Autopilot(), car, n, 5) for n in range(10)]).T
        means = f"{speeds.min():.1f} to {speeds.max():.1f} m/s"
        print(f"| `{car}` | {means} | {crashes.sum():.0f} | {widest.max():.1f} m |")
    for pace in (1.0, 1.1, 1.2, 1.3):
        cases = (("realistic", "realistic"), ("arcade", "realistic"), ("arcade", "arcade"))
        cells = [humans(car, pace, paced_by, 20, 10) for car, paced_by in cases]
        print(f"| {pace} |", *(f"{count} at {speed:.1f} m/s |" for speed, count in cells))


if __name__ == "__main__":
    main()
