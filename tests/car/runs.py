"""Drives a car on one surface, by a function of the time."""

from dataclasses import replace
from functools import cache

import numpy as np

from carsim import Controls, Simulation, Start
from carsim.world.surfaces import BUILT_IN_SURFACES
from tests.collision.courses import box, course

SURFACES = [surface.name for surface in BUILT_IN_SURFACES]


@cache
def field(surface="asphalt", pad_at_m=None):
    pads = (
        [] if pad_at_m is None else [box((pad_at_m, 0, 0), (4, 8, 0.002), SURFACES.index("boost"))]
    )
    return replace(course(*pads, surface=SURFACES.index(surface)), surfaces=BUILT_IN_SURFACES)


def run_in(sim, seconds, controls, speed_mps=0):
    """The car's records from the start. `controls` are constant, or a function of the time."""
    sim.restart(Start(velocity=(speed_mps, 0, 0)))
    rows = bytearray(sim.cars.data)
    for tick in range(round(seconds * 120)):
        sim.step(controls if isinstance(controls, Controls) else controls(tick / 120 + 1e-9))
        rows += sim.cars.data
    return np.frombuffer(rows, sim.cars.dtype)


def run(car, seconds, controls, speed_mps=0, overrides=None, gym=None):
    with Simulation(gym or field(), car, overrides) as sim:
        return run_in(sim, seconds, controls, speed_mps)


def turn_rate(cars):
    """Of the path, in rad/s to the left, between each tick and the next."""
    return np.diff(np.unwrap(np.arctan2(cars["velocity"][:, 1], cars["velocity"][:, 0]))) * 120


def radius_at(car, speed_mps, overrides=None):
    """At full lock, with the throttle and boost holding that speed."""
    with Simulation(field(), car, overrides) as sim:
        run_in(sim, 0, Controls(), speed_mps)
        for _ in range(360):
            sim.step(Controls(steer=1, throttle=0.3))
            sim.cars["velocity"] *= speed_mps / sim.state.speed_mps
        return speed_mps / abs(np.radians(sim.state.yaw_rate_dps))


def time_until(reached):
    assert reached.any()
    return np.argmax(reached) / 120
