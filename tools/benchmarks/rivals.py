"""A whole tick, drivers included, by the number of driven cars. The aim is 16 in under 1 ms."""

from collections.abc import Callable
from contextlib import ExitStack

from benchmarks.timing import best_us, row
from carsim import Drive, Simulation, make_driver, make_rivals
from carsim.units import TICK_HZ

COUNTS = (4, 16, 32, 64)
CASES = (
    ("flat", "flock"),
    ("playground", "flock"),
    ("playground", "chasers"),
    ("road", "racers"),
)
SPREADING_TICKS = 10 * TICK_HZ
TICKS = 3 * TICK_HZ


def measure() -> None:
    for gym, kind in CASES:
        with ExitStack() as stack:
            jobs = {
                f"{gym}, {kind}, {count} cars": _job(
                    stack.enter_context(Simulation(gym, cars=count)), kind
                )
                for count in COUNTS
            }
            times = best_us(jobs, TICKS, rounds=5)
        each_us = [time_us / count for time_us, count in zip(times.values(), COUNTS, strict=True)]
        for (name, time_us), car_us in zip(times.items(), each_us, strict=True):
            row(name, time_us, "µs a tick", car_us / each_us[COUNTS.index(16)])
    print("  The ratio is the cost of each car, beside that among 16. Linear is 1.")


def _job(sim: Simulation, kind: str) -> Callable[[], None]:
    rivals = make_rivals(len(sim.cars) - 1, "flock" if sim.road else kind)
    drive = Drive(sim, driver=make_driver("autopilot" if sim.road else "roam"), rivals=rivals)
    for _ in range(SPREADING_TICKS):
        drive.tick()
    start = drive.snapshot()

    def job() -> None:
        drive.restore(start)
        for _ in range(TICKS):
            drive.tick()

    return job
