"""What a built-in driver adds to a tick, planning the road included."""

from collections.abc import Callable

from benchmarks.timing import best_us, row
from carsim import Controls, Simulation
from carsim.drivers.built_in import make_driver

TICKS = 6000


def measure() -> None:
    with Simulation("road") as sim:
        start = sim.snapshot()

        def driven(name: str) -> Callable[[], list[Controls]]:
            def job() -> list[Controls]:
                sim.restore(start)
                driver, given = make_driver(name), []
                for _ in range(TICKS):
                    given.append(controls := driver.controls(sim))
                    sim.step(controls)
                return given

            return job

        given = driven("autopilot")()

        def replayed() -> None:
            sim.restore(start)
            for controls in given:
                sim.step(controls)

        jobs = {name: driven(name) for name in ("autopilot", "human")}
        times = best_us({"the autopilot's controls, replayed": replayed, **jobs}, TICKS, rounds=9)
    for name, time_us in times.items():
        row(name, time_us, "µs a tick", time_us / next(iter(times.values())))
