"""What props cost: at rest, in motion, in a recording, and when a car goes through a wall."""

import statistics
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.tick import STEERING, TICKS
from benchmarks.timing import paired_us, row
from carsim import Controls, Simulation, Start
from carsim.play.drive import Drive
from carsim.units import TICK_HZ
from carsim.world.gym import Gym
from carsim.world.gym_file import load_gym

FLOOR = '[[piece]]\ntype = "plane"\nsize = [20000, 20000]\n'
CRATES = '[[prop]]\ntype = "box"\nmass_kg = 15\nposition = {}\nrepeat = {}\nstep = {}\n'
CRASHES = 5


def measure() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        _at_rest(folder)
        _moving(folder)
        for speed in (15, 40, 80):
            _wall(folder, speed)


def _gym(folder: Path, *rows: tuple[list[float], int, list[float]]) -> Gym:
    path = folder / "props.toml"
    path.write_text(FLOOR + "".join(CRATES.format(*each) for each in rows), "utf-8")
    return load_gym(path)


def _at_rest(folder: Path) -> None:
    bare = _gym(folder)
    with Simulation(bare, start=Start(velocity=(20, 0, 0))) as sim:
        for steer in STEERING:
            sim.step(Controls(0.3, steer=steer))
        x, y = sim.state.x_m, sim.state.y_m
    step = [x / 100, y / 100, 0]
    for label, aside_m in (("beside the path", 12), ("far away", 500)):
        gym = _gym(folder, ([0, aside_m, 0.5], 100, step), ([0, -aside_m, 0.5], 100, step))
        for record in (False, True):
            with ExitStack() as stack:
                jobs = [_slalom(each, folder if record else None, stack) for each in (bare, gym)]
                time_us, ratio = paired_us(jobs[0], jobs[1], TICKS, rounds=60)
            name = f"200 at rest, {label}{', recorded' * record}"
            row(name, time_us * ratio, "µs a tick", ratio)
    sizes = []
    for each in (bare, gym):
        with ExitStack() as stack:
            job = _slalom(each, folder, stack)
            for _ in range(6):
                job()
        sizes.append((folder / f"{len(each.props)}.mcap").stat().st_size)
    row("a minute's recording with them", sizes[1] / 1000, "kB", sizes[1] / sizes[0])


def _slalom(gym: Gym, folder: Path | None, stack: ExitStack) -> Callable[[], None]:
    sim = stack.enter_context(Simulation(gym, start=Start(velocity=(20, 0, 0))))
    drive = stack.enter_context(Drive(sim, record=folder and folder / f"{len(gym.props)}.mcap"))

    def job() -> None:
        sim.restart()
        for steer in STEERING:
            drive.tick(Controls(0.3, steer=steer))
        assert not any(sim.moved_props)

    return job


def _moving(folder: Path) -> None:
    for count in (1, 10, 50, 200):
        dropped = ([0.0, 20, 1], count, [3.0, 0, 0])
        with Simulation(_gym(folder, dropped, ([0, 40, 0.5], 201 - count, [3, 0, 0]))) as sim:
            times = _timed_us(sim, TICK_HZ * 2 // 3)
        row(f"{count} of 201 falling and landing", statistics.median(times), "µs a tick")


def _wall(folder: Path, speed: float) -> None:
    """Each frame has its best time of several like crashes, each in a new simulation."""
    gym = _gym(folder, *(([100, -4.5, level + 0.5], 10, [0.0, 1, 0]) for level in range(5)))
    rounds, hit = [], round(95 / speed * TICK_HZ)
    for _ in range(CRASHES):
        with Simulation(gym, start=Start(velocity=(speed, 0, 0))) as sim:
            times = []
            for _ in range(hit // 2 + 2 * TICK_HZ):
                times.append((sum(_timed_us(sim, 2)), len(sim.moved_props.moving)))
            rounds.append(times)
    frames, moving = np.min(rounds, axis=0).T
    worst, during, plain = (
        frames.max(),
        np.median(frames[moving > 0]),
        np.median(frames[moving == 0]),
    )
    row(f"50 crates at {speed} m/s: usual frame in the crash", during, "µs", during / plain)
    row("  worst frame, beside that", worst, "µs", worst / during)
    row("  worst frame, beside plain driving", worst, "µs", worst / plain)


def _timed_us(sim: Simulation, ticks: int) -> list[float]:
    times, controls = [], Controls(throttle=0.3)
    for _ in range(ticks):
        began = time.perf_counter()
        sim.step(controls)
        times.append((time.perf_counter() - began) * 1e6)
    return times
