"""Small gyms, and what a car does in them."""

import math
from functools import cache
from itertools import product

import numpy as np
from scipy.spatial import ConvexHull

from carsim import Controls, Start
from carsim.car import placing
from carsim.car.model import model_at
from carsim.car.tune import presets
from carsim.vector import axes_of
from carsim.world import shapes
from carsim.world.gym import Gym, Mesh, Piece

PRESETS = tuple(presets())
COAST = Controls()


def piece(mesh, at, surface=0):
    return Piece("mesh", Mesh(mesh.vertices + at, mesh.normals, mesh.faces), surface)


def box(at, size, surface=0):
    return piece(shapes.box(*size), at, surface)


def cone(at):
    return piece(shapes.cone(0.3, 0.9), at)


def solid(points):
    """The convex shape around them."""
    hull = ConvexHull(points)
    vertices, normals = (
        hull.points[hull.simplices].reshape(-1, 3),
        hull.equations[:, :3].repeat(3, 0),
    )
    faces = np.arange(len(vertices), dtype=np.int32).reshape(-1, 3)
    return Piece("mesh", Mesh(vertices, normals, faces))


def course(*pieces, surface=0):
    return Gym("course", (box((0, 0, -1), (4000, 4000, 2), surface), *pieces))


def rolling(sim, x, y, speed_mps, heading_deg=0, yaw_deg=None):
    """Puts the car at its ride height, moving along a heading."""
    heading, yaw_deg = math.radians(heading_deg), heading_deg if yaw_deg is None else yaw_deg
    velocity = (speed_mps * math.cos(heading), speed_mps * math.sin(heading), 0)
    sim.restart(Start(at=(x, y, ride_height_m(sim)), rpy=(0, 0, yaw_deg), velocity=velocity))


def ride_height_m(sim):
    return float(placing.ride_height_m(model_at(sim.models), 9.81))


def half_size(sim):
    """Of the hull: along, across and up."""
    return sim.models["hull"]["box_half"][0]


def roof_m(sim):
    return ride_height_m(sim) + sim.models["hull"]["box_centre"][0, 2] + half_size(sim)[2]


def log(sim, seconds, controls=COAST):
    """The car's record before the first tick, and after each."""
    record = sim.cars.view(np.uint8).data  # NumPy is slow to describe a record's many fields
    rows = bytearray(record)
    for _ in range(round(seconds * 120)):
        sim.step(controls)
        rows += record
    return np.frombuffer(rows, sim.cars.dtype)


def energy_jpkg(sim, cars):
    """Of motion, springs and height, less the work of the engine and the assists."""
    spin = np.radians([cars[f"{axis}_rate_dps"] for axis in ("roll", "pitch", "yaw")])
    moving = 0.5 * ((cars["velocity"] ** 2).sum(axis=1) + sim.models["inertia"][0] @ spin**2)
    springs = 0.5 * cars["wheels"]["compression_m"] ** 2 @ sim.models["wheels"]["stiffness"][0]
    return (
        moving
        + springs
        + 9.81 * sim.tune.number("body.gravity_scale") * cars["position"][:, 2]
        - cars["work_jpkg"]
    )


def largest_gain_jpkg(sim, cars):
    energy = energy_jpkg(sim, cars)
    return (energy - np.minimum.accumulate(energy)).max()


def depth_m(sim, cars, points):
    """How far any of the points ever gets into the hull."""
    spheres, directions = sim.models["hull"]["spheres"][0], _directions()
    support = (directions @ spheres["centre"].T + spheres["radius_m"]).max(axis=1)
    deepest = -math.inf
    for car in cars[cars["touching"] != 0]:
        local = (points - car["position"]) @ np.transpose(axes_of(car["orientation"]))
        deepest = max(deepest, (support - local @ directions.T).min(axis=1).max())
    return deepest


@cache
def _directions():
    grid = np.array(list(product(np.linspace(-1, 1, 7), repeat=3)))
    grid = grid[np.abs(grid).max(axis=1) == 1]
    return grid / np.linalg.norm(grid, axis=1, keepdims=True)
