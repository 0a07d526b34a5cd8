"""What an agent observes: the car, ray sensors, and the road or the checkpoints ahead.

Everything is in the car's own axes, and scaled to about -1..1.
"""

import math
from typing import Annotated, Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from carsim.car.body import Friction
from carsim.car.model import Model
from carsim.car.size import STANDARD
from carsim.collision.bvh import Node
from carsim.collision.ground import Triangle, cast_ray
from carsim.compiler import Records, bound, entry, kernel
from carsim.records import Array, Array1D, Float32, Struct, Vector3
from carsim.sim.simulation import Simulation
from carsim.sim.state import Car
from carsim.vector import (
    UP,
    Axes,
    Vector,
    axes_of,
    clamp,
    length,
    load,
    scale,
    sub,
    to_local,
    to_world,
)
from carsim.world.road.road import STATION, STATION_M, Station

Observation = NDArray[np.float32]

LIMIT = 10.0
"""Values are clipped to this, so that an observation is within its space even in a crash."""
SPEED_MPS, SPIN, DISTANCE_M, RADIUS_M, WIDTH_M = 50.0, 3.0, 100.0, 30.0, 10.0
RAY_DEG = (90.0, 45.0, 20.0, 8.0, 0.0, -8.0, -20.0, -45.0, -90.0)
RAY_M = 100.0
AHEAD_M = (0.0, 5.0, 10.0, 20.0, 30.0, 45.0, 60.0, 80.0, 110.0, 150.0)
CHECKPOINTS_AHEAD = 3
_SECTION_M = 500.0
_STANDARD_LENGTH_M, _STANDARD_WIDTH_M = STANDARD.length_m, STANDARD.width_m
_MOVES = np.dtype([(name, np.float32) for name in ("boost_left", "burst", "drift_level", "kicks")])

_Triple = Annotated[Array[Float32], 3]


class SeenCar(Struct):
    velocity: _Triple
    spin: _Triple
    up: _Triple
    steer: Float32
    contact: Annotated[Array[Float32], 4]
    sliding: Float32
    drifting: Float32
    grip: Float32


class SeenRay(Struct):
    distance: Float32
    steepness: Float32


class SeenStation(Struct):
    position: _Triple
    curvature: Float32
    width: Float32
    grip: Float32


class Seen(Struct):
    car: SeenCar
    rays: Annotated[Array[SeenRay], len(RAY_DEG)]


class SeenOnRoad(Seen):
    offset: Float32
    road: Annotated[Array[SeenStation], len(AHEAD_M)]


class SeenAmongCheckpoints(Seen):
    checkpoints: Annotated[Array[_Triple], CHECKPOINTS_AHEAD]


ON_ROAD, AMONG_CHECKPOINTS = SeenOnRoad.dtype, SeenAmongCheckpoints.dtype
"""`observation.view(layout)` names an observation's parts."""


class Observer:
    def __init__(self, sim: Simulation, layout: np.dtype[Any], *, moves: bool = False) -> None:
        """With `moves`, the state of boost, drift and jump comes after the rest."""
        self._sim, self._moves = sim, moves
        parts = [(name, layout[name]) for name in layout.names or ()]
        self.layout = np.dtype([*parts, ("moves", _MOVES)]) if moves else layout
        self._seen: Records = np.zeros(1, layout)
        self._flat = self._seen.view(np.float32)
        self.space = Box(-LIMIT, LIMIT, (self.layout.itemsize // self._flat.itemsize,), np.float32)
        self._ahead: Records = np.zeros(0, STATION) if layout is ON_ROAD else np.zeros((0, 3))
        self._section: tuple[object, int] | None = None
        self._on_road = layout is ON_ROAD
        self._look = bound(_see_road if self._on_road else _see_checkpoints, *self._arguments())

    def observe(self) -> Observation:
        sim = self._sim
        if self._on_road and sim.road is not None:
            number = int(sim.cars[0]["road_m"] // _SECTION_M)
            if (sim.road, number) != self._section:
                self._section, from_m = (sim.road, number), number * _SECTION_M
                self._ahead = sim.road.stations(from_m, from_m + _SECTION_M + 2 * AHEAD_M[-1])
        elif (sim.gym, 0) != self._section:
            self._section, self._ahead = (sim.gym, 0), np.array(sim.gym.checkpoints, np.float64)
        self._look(*self._arguments())
        if not self._moves:
            return self._flat.copy()
        car = sim.cars[0]
        moves = car["boost_left"], car["burst_s"] > 0.0, car["drift_level"] / 3, car["kicks"] / 2
        return np.append(self._flat, np.array(moves, np.float32))

    def _arguments(self) -> tuple[Records, ...]:
        sim = self._sim
        return self._seen, self._flat, sim.cars, sim.models, sim.surfaces, *sim.ground, self._ahead


@entry
def _see_road(
    seen: Array[SeenOnRoad],
    flat: Array1D[np.float32],
    cars: Array[Car],
    models: Array[Model],
    surfaces: Array[Friction],
    nodes: Array[Node],
    triangles: Array[Triangle],
    stations: Array[Station],
) -> None:
    car = cars[0]
    axes = _see_car(seen[0], car, models[0], surfaces, nodes, triangles)
    seen[0].offset = car.road_offset_m / WIDTH_M
    for place, ahead_m in enumerate(AHEAD_M):
        steps = (car.road_m + ahead_m - stations[0].distance_m) / STATION_M
        index = min(max(int(steps), 0), len(stations) - 2)
        station, shown = stations[index], seen[0].road[place]
        step = scale(sub(load(stations[index + 1].position), load(station.position)), steps - index)
        gap = sub(load(station.position), sub(load(car.position), step))
        _put(shown.position, to_local(axes, gap), DISTANCE_M)
        shown.curvature, shown.width = station.curvature * RADIUS_M, station.width_m / WIDTH_M
        shown.grip = surfaces[station.surface].grip
    _clip(flat)


@entry
def _see_checkpoints(
    seen: Array[SeenAmongCheckpoints],
    flat: Array1D[np.float32],
    cars: Array[Car],
    models: Array[Model],
    surfaces: Array[Friction],
    nodes: Array[Node],
    triangles: Array[Triangle],
    points: Array[Vector3],
) -> None:
    car = cars[0]
    axes = _see_car(seen[0], car, models[0], surfaces, nodes, triangles)
    for place in range(CHECKPOINTS_AHEAD):
        gap = sub(load(points[(car.checkpoints + place) % len(points)]), load(car.position))
        # Scale a distant one down as a whole. Clipping each axis would change its direction.
        unit_m = max(DISTANCE_M, length(gap) / LIMIT)
        _put(seen[0].checkpoints[place], to_local(axes, gap), unit_m)
    _clip(flat)


@kernel
def _see_car(
    seen: Seen,
    car: Car,
    model: Model,
    surfaces: Array[Friction],
    nodes: Array[Node],
    triangles: Array[Triangle],
) -> Axes:
    axes, own = axes_of(car.orientation), seen.car
    _put(own.velocity, to_local(axes, load(car.velocity)), SPEED_MPS)
    _put(own.spin, to_local(axes, load(car.spin)), SPIN)
    _put(own.up, to_local(axes, UP), 1.0)
    own.steer, own.drifting, own.sliding, own.grip = car.steer_rad, car.drifting, 0.0, 0.0
    for index in range(4):
        wheel = car.wheels[index]
        own.contact[index] = wheel.contact
        if wheel.contact:
            own.sliding += wheel.sliding / 4
            own.grip += surfaces[wheel.surface].grip / 4
    for index, angle_deg in enumerate(RAY_DEG):
        angle = math.radians(angle_deg)
        way = to_world(axes, (math.cos(angle), math.sin(angle), 0.0))
        # The same gap to the bodywork gives the same reading in a car of any size.
        larger_m = _outline_m(angle, model.dimensions.length_m, model.dimensions.width_m)
        larger_m -= _outline_m(angle, _STANDARD_LENGTH_M, _STANDARD_WIDTH_M)
        reach_m = RAY_M + larger_m
        hit_m, normal, surface = cast_ray(nodes, triangles, load(car.position), way, reach_m)
        seen.rays[index].distance = (hit_m - larger_m) / RAY_M if surface >= 0 else 1.0
        seen.rays[index].steepness = 1.0 - abs(normal[2]) if surface >= 0 else 0.0
    return axes


@kernel
def _outline_m(angle: float, length_m: float, width_m: float) -> float:
    """From the middle of a rectangle to its edge."""
    return 0.5 / max(abs(math.cos(angle)) / length_m, abs(math.sin(angle)) / width_m)


@kernel
def _put(field: Array[float], vector: Vector, unit: float) -> None:
    for axis in range(3):
        field[axis] = vector[axis] / unit


@kernel
def _clip(flat: Array1D[np.float32]) -> None:
    for index in range(len(flat)):
        flat[index] = clamp(float(flat[index]), -LIMIT, LIMIT)
