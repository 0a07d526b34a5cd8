"""A tick on the road with streaming and the autopilot, beside a tick on `flat`; then 200 km."""

import gc
import os
import time
from functools import partial
from pathlib import Path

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

        times = best_us({"flat": on_flat, "road": partial(_drive_on, drive)}, TICKS, rounds=6)
    row("flat, controls held", times["flat"], "µs a tick", 1.0)
    row("road, autopilot", times["road"], "µs a tick", times["road"] / times["flat"])
    _long_drive()


def _long_drive() -> None:
    with Simulation("road", seed=1) as sim:
        drive, car = Drive(sim, driver=make_driver("autopilot")), sim.cars[0]
        drive.tick()
        gc.collect()
        slowest_s, early_mb = 0.0, 0.0
        for km in range(1, 201):
            while car["road_m"] < 1000 * km:
                began = time.thread_time()
                drive.tick()
                slowest_s = max(slowest_s, time.thread_time() - began)
            early_mb = _resident_mb() if km == 10 else early_mb
        row("the slowest tick, CPU time", slowest_s * 1e3, "ms")
        row("memory growth from 10 km to 200 km", _resident_mb() - early_mb, "MB")
        row("crashes on the way", car["resets"], "")
        _beside_a_new_drive(drive)
        _crashes(sim)


def _beside_a_new_drive(old: Drive) -> None:
    """By turns, since a machine's speed drifts over the time that 200 km take."""
    with Simulation("road", seed=old.sim.seed) as sim:
        new = Drive(sim, driver=make_driver("autopilot"))
        jobs = {"the first kilometres": new, "the kilometres after 200": old}
        times = best_us({name: partial(_drive_on, d) for name, d in jobs.items()}, TICKS, rounds=4)
    for name, time_us in times.items():
        row(name, time_us, "µs a tick", time_us / times["the first kilometres"])


def _drive_on(drive: Drive) -> None:
    for _ in range(TICKS):
        drive.tick()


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
