"""Small courses, and a way to move a car along any path without steering it."""

import math
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from carsim.units import TICK_HZ
from carsim.world.course import TrackCourse
from carsim.world.gym import Spawn
from carsim.world.gym_file import load_gym

SQUARE = [(0, 0), (60, 0), (60, 60), (-60, 60), (-60, 0)]
"""A lap of 360 m."""


@cache
def flat():
    return load_gym("flat")


def on_flat(**fields):
    return replace(flat(), **fields)


def level(points):
    return tuple((float(x), float(y), 0.0) for x, y in points)


def dense(corners, step_m=2.0):
    legs = [
        np.linspace(one, other, max(round(math.dist(one, other) / step_m), 1), endpoint=False)
        for one, other in pairwise(corners)
    ]
    return np.vstack(legs)


def track_on_flat(corners, closed=True, width_m=10.0, gates_m=None, spawn=(-6, 0), gaps=()):
    """A track's course without its road. An open one begins 20 m before its start."""
    points = np.array(level(dense([*corners, corners[0]] if closed else corners)))
    count = len(points)
    missing = np.isin(np.arange(count), gaps)
    up, widths_m = np.tile((0.0, 0.0, 1.0), (count, 1)), np.full(count, width_m)
    length_m = TrackCourse(points, up, widths_m, missing, closed, ()).along_m[-1]
    thirds = (0.0, length_m / 3, 2 * length_m / 3)
    gates_m = gates_m or (thirds if closed else (20.0, *thirds[1:], length_m - 20.0))
    course = TrackCourse(points, up, widths_m, missing, closed, gates_m)
    return on_flat(course=course, spawns=(Spawn("start", (*spawn, 0.0)),))


def glide(stepper, corners, speed_mps=60.0):
    """Carries the first car from where it is through the corners, a tick at a time.

    `stepper` is a Simulation, a Drive, or a simulation and a function that takes one tick.
    """
    sim, step = stepper if isinstance(stepper, tuple) else _parts(stepper)
    car, step_m = sim.cars[0], speed_mps / TICK_HZ
    path = np.array([car["position"][:2], *corners], float)
    along_m = np.append(0.0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum())
    at_m = np.arange(0.0, along_m[-1] + 1e-9, step_m)
    places = np.column_stack([np.interp(at_m, along_m, axis) for axis in path.T])
    for here, there in pairwise(places):
        x, y = there - here
        yaw = math.atan2(y, x)
        car["position"], car["velocity"] = (*here, 2.0), (x * TICK_HZ, y * TICK_HZ, 0.0)
        car["orientation"], car["spin"] = (0, 0, math.sin(yaw / 2), math.cos(yaw / 2)), 0.0
        step()


def _parts(stepper):
    return (stepper.sim, stepper.tick) if hasattr(stepper, "sim") else (stepper, stepper.step)


@cache
def _ring_points():
    turn = np.linspace(0.0, math.tau, 60, endpoint=False)
    return np.column_stack([20 * np.sin(turn), 20 - 20 * np.cos(turn)]).tolist()


def ring(**options):
    """A circuit of 126 m that the autopilot laps in about 7 s."""
    return track_on_flat(_ring_points(), spawn=(-3, 0.2), **options)
