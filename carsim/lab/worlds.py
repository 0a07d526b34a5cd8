"""Reuses simulations from one manoeuvre to the next.

Making one takes as long as 2,000 ticks, which is more than most manoeuvres last. A reused one
gives the same run as a new one, bit for bit.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from carsim.car.tune import Tune
from carsim.drivers.built_in import make_driver
from carsim.lab.ground import built_in_gym
from carsim.sim.simulation import Simulation
from carsim.sim.snapshot import Snapshot
from carsim.sim.start import Start
from carsim.world.gym import Gym

MAX_WORLDS = 5
"""Each takes 30 MB."""
MAX_RUNS = 2000
"""Then a world is made anew, since PyBullet frees the shapes of earlier cars only with it."""
KEPT_ROAD_M = 12_000.0
"""More than a road trip covers."""


@dataclass
class _World:
    sim: Simulation
    runs: int = 0


_kept: ContextVar[dict[str, _World] | None] = ContextVar("worlds", default=None)


def load_physics() -> None:
    """Before starting workers, so that it is compiled once, and forks have it loaded."""
    with Simulation(built_in_gym("road")) as sim:
        sim.step(make_driver("human").controls(sim))


@contextmanager
def kept_worlds() -> Iterator[None]:
    """Within this, a thread's manoeuvres share their simulations. It may be nested.

    They are closed at its end, so that no PyBullet client of ours is left in a user's program.
    """
    if _kept.get() is not None:
        yield
        return
    worlds: dict[str, _World] = {}
    token = _kept.set(worlds)
    try:
        yield
    finally:
        _kept.reset(token)
        for world in worlds.values():
            world.sim.close()


@contextmanager
def simulation(gym: Gym, tune: Tune, seed: int, start: Start) -> Iterator[Simulation]:
    """One car at its start, on tick 0."""
    with kept_worlds():
        worlds = _kept.get()
        assert worlds is not None
        world = worlds.pop(gym.name, None) or _World(Simulation(gym, tune, seed=seed))
        try:
            sim = world.sim
            sim.restore(Snapshot(0, seed, start, gym, tune, bytes(sim.cars.nbytes)))
            sim.keep_road(KEPT_ROAD_M)
            sim.restart()
            yield sim
        finally:
            world.runs += 1
            worlds[gym.name] = world
            if world.runs >= MAX_RUNS:
                worlds.pop(gym.name).sim.close()
            elif len(worlds) > MAX_WORLDS:
                worlds.pop(next(iter(worlds))).sim.close()
