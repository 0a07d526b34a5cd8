"""A tick on the road with streaming and the autopilot, beside a tick on `flat`; then 200 km."""

import gc
import os
import time
from pathlib import Path

import numpy as np

from benchmarks.timing import best_us, row
from carsim import Controls, Simulation, Start
from carsim.drivers.built_in import make_driver
from carsim.play.drive import Drive

TICKS = 12_000


def measure() -> None:
    moving = Start(velocity=(30, 0, 0))
    with Simulation("flat", start=moving) as flat, Simulation("road") as road:
        drive, held = Drive(road, driver=make_driver("autopilot")), Controls(0.3, steer=0.1)

        def on_flat() -> None:
            for _ in range(TICKS):
                flat.step(held)

        def on_road() -> None:
            for _ in range(TICKS):
                drive.tick()

        times = best_us({"flat": on_flat, "road": on_road}, TICKS, rounds=6)
    row("flat, controls held", times["flat"], "µs a tick", 1.0)
    row("road, autopilot", times["road"], "µs a tick", times["road"] / times["flat"])
    _long_drive()


def _long_drive() -> None:
    with Simulation("road", seed=1) as sim:
        drive, car = Drive(sim, driver=make_driver("autopilot")), sim.cars[0]
        drive.tick()
        gc.collect()
        costs_us, slowest_s, early_mb = [], 0.0, 0.0
        for km in range(1, 201):
            total_s, ticks = 0.0, 0
            while car["road_m"] < 1000 * km:
                began = time.thread_time()
                drive.tick()
                spent_s = time.thread_time() - began
                total_s, ticks, slowest_s = total_s + spent_s, ticks + 1, max(slowest_s, spent_s)
            costs_us.append(total_s / ticks * 1e6)
            early_mb = _resident_mb() if km == 10 else early_mb
        first, last = float(np.median(costs_us[:5])), float(np.median(costs_us[-5:]))
        row("the first 5 km, median", first, "µs a tick", 1.0)
        row("the last 5 km of 200, median", last, "µs a tick", last / first)
        row("the slowest tick, CPU time", slowest_s * 1e3, "ms")
        row("memory growth from 10 km to 200 km", _resident_mb() - early_mb, "MB")
        row("crashes on the way", car["resets"], "")
        _crashes(sim)


def _crashes(sim: Simulation) -> None:
    """The dearest ticks: a hull first touches the road, and PyBullet has to load it."""
    slowest_s, early_mb = 0.0, _resident_mb()
    assert sim.road is not None
    for station in sim.road.stations(0, 60_000)[::80]:
        x, y, z = station["position"].tolist()
        sim.restart(Start(at=(x, y, z + 1.5), rpy=(170, 0, 0), velocity=(40, 0, 0)))
        for _ in range(240):
            began = time.thread_time()
            sim.step()
            slowest_s = max(slowest_s, time.thread_time() - began)
    row("the slowest tick in 300 crashes, CPU time", slowest_s * 1e3, "ms")
    row("memory growth over them", _resident_mb() - early_mb, "MB")


def _resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6
