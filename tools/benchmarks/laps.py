"""What lap timing adds to a tick, and what a race costs by the number of cars."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from benchmarks.timing import best_us, paired_us, row
from carsim import Controls, Drive, Simulation, Start, make_driver, make_rivals
from carsim.units import TICK_HZ
from carsim.world.gym_file import load_gym

TICKS = TICK_HZ
COUNTS = (4, 16, 64)


def measure() -> None:
    track = load_gym("kart-track")
    untimed, (x, y, z) = replace(track, course=None, waypoints=()), track.spawns[0].position
    for place, start in (("on", Start()), ("far off", Start(at=(x - 40, y - 60, z + 1)))):
        with Simulation(untimed, start=start) as plain, Simulation(track, start=start) as timed:
            time_us, ratio = paired_us(_steps(plain), _steps(timed), TICKS, rounds=60)
        row(f"a timed tick {place} the track, beside an untimed one", time_us * ratio, "µs", ratio)
    with ExitStack() as stack:
        sims = (stack.enter_context(Simulation("speedway", cars=count)) for count in COUNTS)
        times = best_us({f"a race of {len(sim.cars)} cars": _race(sim) for sim in sims}, TICKS, 5)
    each_us = [time_us / count for time_us, count in zip(times.values(), COUNTS, strict=True)]
    for (name, time_us), car_us in zip(times.items(), each_us, strict=True):
        row(name, time_us, "µs a tick", car_us / each_us[COUNTS.index(16)])
    print("  A race's ratio is the cost of each car, beside that among 16. Linear is 1.")


def _steps(sim: Simulation) -> Callable[[], None]:
    start, controls = sim.snapshot(), Controls(throttle=1)

    def job() -> None:
        sim.restore(start)
        for _ in range(TICKS):
            sim.step(controls)

    return job


def _race(sim: Simulation) -> Callable[[], None]:
    drive = Drive(sim, driver=make_driver("autopilot"), rivals=make_rivals(len(sim.cars) - 1))
    for _ in range(5 * TICK_HZ):
        drive.tick()
    start = drive.snapshot()

    def job() -> None:
        drive.restore(start)
        for _ in range(TICKS):
            drive.tick()

    return job
