"""The lap that the autopilot drives in a gym without a road."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from carsim.car.model import model_at
from carsim.car.steering import lock_rad
from carsim.compiler import Records
from carsim.drivers.footprint import width_m
from carsim.drivers.line import Line, has_length, line_through
from carsim.drivers.track_line import track_line
from carsim.vector import DOWN, UP, Vector, along, cross, length, sub, unit
from carsim.world.gym import Gym, Spawn
from carsim.world.road.road import CHUNK_M, Road

if TYPE_CHECKING:
    from carsim.sim.simulation import Simulation

OVALS_M = ((240.0, 60.0), (120.0, 30.0), (60.0, 16.0), (30.0, 10.0), (0.0, 10.0), (0.0, 6.0))
"""The straight and the radius of each oval to try, in order."""
SHARPEST_CREST = 0.016
"""In 1/m. A ramp's lip counts as this crest, and so is taken at about 22 m/s.

A slower car would not clear a gap.
"""
_MARGIN_M = 0.7


def gym_lap(sim: "Simulation", number: int = 0) -> Line:
    """A line along the track, waypoints or checkpoints, or else the largest clear oval."""
    gym, wanted = sim.gym, str(sim.start.spawn).lower()
    if gym.course is not None and has_length(gym.course.points):
        return track_line(gym.course)
    spawn = next((s for s in gym.spawns if s.name.lower() == wanted), gym.spawns[0])
    if has_length(gym.waypoints):
        lap = line_through(gym.waypoints, closed=True)
        if _passes(lap, gym):
            return lap
    if has_length(points := (spawn.position, *gym.checkpoints)):
        return line_through(points, closed=True)
    aside_m, tightest_m = oval_needs_m(sim, number)
    sizes = [(straight_m, max(radius_m, tightest_m)) for straight_m, radius_m in OVALS_M]
    ovals = [list(_oval(spawn, *size, side)) for size in sizes for side in (1.0, -1.0)]
    clear = (oval for oval in ovals if _is_clear(sim, oval, aside_m))
    return line_through(next(clear, ovals[-1]), closed=True)


def oval_needs_m(sim: "Simulation", number: int) -> tuple[float, float]:
    """The clear ground that this car needs to either side, and the least radius it can follow."""
    model = model_at(sim.models, number)
    tightest_m = model.dimensions.wheelbase_m / math.tan(lock_rad(0.0, model))
    return float(width_m(model) + _MARGIN_M), max(math.ceil(1.3 * tightest_m), OVALS_M[-1][1])


def _passes(lap: Line, gym: Gym) -> bool:
    """Whether it comes near enough to every checkpoint."""
    if not gym.checkpoints:
        return True
    from scipy.spatial import KDTree

    gaps_m = KDTree(lap.stations["position"]).query(gym.checkpoints)[0]
    return bool(gaps_m.max() < gym.rules.checkpoint_radius_m)


def surveyed(line: Line, sim: "Simulation") -> Line:
    """The line with the surface, slope and crests of the ground under it."""
    stations = line.stations.copy()
    if sim.road is None:
        _probe(stations, line.spacing_m, sim)
    else:
        _look_up(stations, sim.road)
    return replace(line, stations=stations)


def _look_up(stations: Records, road: Road) -> None:
    """Reads the ground from the road's plan. Rays would find only the part that is loaded."""
    from scipy.spatial import KDTree

    places = stations["position"][:, :2]
    ends = [road.locate(*places[end]) for end in (places[:, 0].argmin(), places[:, 0].argmax())]
    near = road.stations(min(ends) - CHUNK_M, max(ends) + CHUNK_M)
    near = near[KDTree(near["position"][:, :2]).query(places)[1]]
    stations["surface"], stations["crest"] = near["surface"], near["crest"]
    for name in ("bank_rad", "grade"):
        stations[name] = near[name] * np.cos(stations["heading_rad"] - near["heading_rad"])


def _probe(stations: Records, spacing_m: float, sim: "Simulation") -> None:
    heights = stations["position"][:, 2].copy()
    normals = np.tile(UP, (len(stations), 1))
    for index, point in enumerate(stations["position"].tolist()):
        if hit := sim.ray(along(point, UP, 3.0), DOWN, 30.0):
            heights[index] += 3.0 - hit.distance_m
            stations["surface"][index], normals[index] = hit.surface, hit.normal
    cosine, sine = np.cos(stations["heading_rad"]), np.sin(stations["heading_rad"])
    x, y, z = normals.T
    stations["bank_rad"] = np.arctan2(x * sine - y * cosine, np.abs(z))
    stations["grade"] = np.clip(-(x * cosine + y * sine) / np.maximum(np.abs(z), 0.1), -0.3, 0.3)
    bend = -np.diff(heights, 2) / spacing_m**2
    stations["crest"][1:-1] = np.clip(bend, 0.0, SHARPEST_CREST)


def _oval(spawn: Spawn, straight_m: float, radius_m: float, side: float) -> Iterator[Vector]:
    yaw = math.radians(spawn.yaw_deg)
    ahead, inward = (math.cos(yaw), math.sin(yaw), 0.0), (-math.sin(yaw), math.cos(yaw), 0.0)
    half_m = straight_m + math.pi * radius_m
    half = []
    for travel_m in np.linspace(0.0, half_m, round(half_m / 5.0), endpoint=False).tolist():
        angle = max(travel_m - straight_m, 0.0) / radius_m
        x = min(travel_m, straight_m) + radius_m * math.sin(angle)
        half.append((x, radius_m * (1.0 - math.cos(angle))))
    for x, y in (*half, *((straight_m - x, 2.0 * radius_m - y) for x, y in half)):
        yield along(along(spawn.position, ahead, x), inward, side * y)


def _is_clear(sim: "Simulation", points: list[Vector], aside_m: float) -> bool:
    """Whether the ground is level and free, this far to either side."""
    for here, there in pairwise([*points, points[0]]):
        way = sub(there, here)
        for left_m in (-aside_m, 0.0, aside_m):
            eye = along(along(here, UP, 0.2), unit(cross(UP, way)), left_m)
            if sim.ray(eye, way, length(way)) or not sim.ray(eye, DOWN, 0.5):
                return False
    return True
