"""The two compiled halves of a Simulation's tick, before and after PyBullet's step."""

import math
from typing import Annotated

import numpy as np

from carsim.car import landing, readouts, step
from carsim.car.body import Body, Friction
from carsim.car.model import Model
from carsim.car.state import Inputs
from carsim.collision import hull
from carsim.collision.bvh import Node
from carsim.collision.ground import Triangle, cast_ray
from carsim.collision.wheels import Footing, find_ground
from carsim.compiler import entry, kernel
from carsim.records import Array, Array1D, Struct, Vector3, float_fields
from carsim.sim import rules
from carsim.sim.laps import timing
from carsim.sim.laps.course import CourseRules, CourseStation
from carsim.sim.state import Car
from carsim.units import TICK_S
from carsim.vector import (
    ZERO,
    Axes,
    Vector,
    add,
    axes_of,
    dot,
    length,
    load,
    scale,
    store,
    sub,
    times,
    to_local,
)
from carsim.world.gym import Rules
from carsim.world.road.road import CHUNK_M, Station

BAD_CONTROLS = -1
LOST, CRASHED, NEW_SECTION = 1, 2, 4
"""The bits that `after_step` returns."""
NEAR_ROADSIDE, AT_ROADSIDE = 256, 512
"""Two more bits: a car may hit a roadside object soon, or in the next tick."""
SOON_S = 0.2
AT_ROADSIDE_M = 1.0
"""A distance past the road's edge. The nearest post is 0.8 m further, as a safety margin."""
SECTION_M = CHUNK_M / 10
"""The loaded chunks are updated whenever a car enters another section of this length."""
LOOK_AHEAD_S = 3 * TICK_S
"""A prop is simulated from this long before a car may reach it."""
SPIN_GAIN_JPKG = 1e-4
"""A smaller gain of rotational energy in PyBullet's step is left alone."""


class Context(Struct):
    """A tick's data other than cars and ground.

    Each car has one. Shared values are in the first.
    """

    rules: Annotated[Rules, float_fields(Rules)]
    course: CourseRules
    lost_below_m: float
    seed: int
    clear_m: float  # no prop matters until a car is this far from its `checked_at`
    checked_at: Vector3
    spin_jpkg: float  # before PyBullet's step
    footings: Annotated[Array[Footing], 4]
    body: Body  # scratch space
    guard: hull.Guard


@entry
def before_step(
    cars: Array[Car],
    models: Array[Model],
    controls: Array1D[np.float64],
    inputs: Array[Inputs],
    contexts: Array[Context],
    surfaces: Array[Array[Friction]],
    nodes: Array[Node],
    triangles: Array[Triangle],
) -> int:
    """Applies the force laws to each car's velocity. Returns the union of their TOUCH_ bits.

    `controls` is a view of `inputs` as plain numbers. If one is NaN, nothing changes and the result
    is BAD_CONTROLS.
    """
    for value in controls:
        if math.isnan(value):
            return BAD_CONTROLS
    body, gym_rules = contexts[0].body, contexts[0].rules
    gravity = (0.0, 0.0, -gym_rules.gravity_mps2)
    for index in range(len(cars)):
        car, model = cars[index], models[index]
        step.take_inputs(car, inputs[index])
        axes, normal = axes_of(car.orientation), ZERO
        if landing.needs_flight_rays(car, model.tune):
            normal = _landing_normal(car, model, gravity, nodes, triangles)
        step.apply_laws(body, car, model, surfaces[index], axes, normal, gravity, TICK_S)
        if gym_rules.constant_speed_mps > 0.0:
            store(body.velocity, (gym_rules.constant_speed_mps, 0.0, 0.0))
        step.store_motion(body, car, axes)
        hull.guard_hull(
            contexts[0].guard, body, car, model, surfaces[index], nodes, triangles, axes
        )
        if model.tune.inertia.gyroscopic:
            contexts[index].spin_jpkg = _spin_jpkg(car, model, axes)
    hull.pair_cars(cars, models)
    touching = 0
    for index in range(len(cars)):
        car = cars[index]
        touching |= car.touching
        if contexts[0].clear_m < math.inf:
            gone_m = length(sub(load(car.position), load(contexts[index].checked_at)))
            ahead_m = length(load(car.velocity)) * LOOK_AHEAD_S
            touching |= hull.TOUCH_PROP * (gone_m + ahead_m >= contexts[0].clear_m)
    return touching


@entry
def after_step(
    cars: Array[Car],
    models: Array[Model],
    contexts: Array[Context],
    nodes: Array[Node],
    triangles: Array[Triangle],
    stations: Array[Station],
    roadside: Array[Node],
    checkpoints: Array[Array[float]],
    course: Array[CourseStation],
    ticks: int,
) -> int:
    """Finds the ground under the cars' new poses, and applies the rules.

    Returns bits such as LOST and CRASHED, for the caller to handle. `ticks` is 1 after a step, and
    0 after a teleport or a change of ground.
    """
    context, needs = contexts[0], 0
    for index in range(len(cars)):
        car, model = cars[index], models[index]
        axes = axes_of(car.orientation)
        if ticks and model.tune.inertia.gyroscopic and not car.touching & ~hull.TOUCH_GUARDED:
            _limit_spin(car, model, axes, contexts[index].spin_jpkg)
        readouts.read_motion(car, axes, TICK_S)
        footings = contexts[index].footings
        find_ground(car, model, nodes, triangles, footings, axes, context.seed, TICK_S)
        for corner in range(4):
            car.stands_on[corner] = footings[corner].solid * car.wheels[corner].contact
            footings[corner].solid = 0
        step.finish_step(car, model, axes, ticks * TICK_S)
        reached = car.checkpoints
        if ticks:
            rules.judge(car, axes, context.rules, checkpoints)
        timing.time_laps(car, context.course, course, car.checkpoints > reached, ticks)
        if len(stations):
            section = math.floor(car.road_m / SECTION_M)
            station = rules.follow_road(car, stations)
            if ticks:
                rules.judge_road(car, model, station)
                rules.judge_hits(car, model, axes, roadside, triangles)
            soon = rules.overhang_m(car, model, axes, station, SOON_S) > AT_ROADSIDE_M / 2
            now = rules.overhang_m(car, model, axes, station, 2 * TICK_S) > AT_ROADSIDE_M
            needs |= NEAR_ROADSIDE * (soon or car.overturned_s > 0.0) | AT_ROADSIDE * now
            needs |= NEW_SECTION * (section != math.floor(car.road_m / SECTION_M))
        needs |= LOST * (car.position[2] < context.lost_below_m) | CRASHED * (car.crashed != 0)
    return needs


@kernel
def _spin_jpkg(car: Car, model: Model, axes: Axes) -> float:
    spin = to_local(axes, load(car.spin))
    return 0.5 * dot(spin, times(spin, load(model.inertia)))


@kernel
def _limit_spin(car: Car, model: Model, axes: Axes, before_jpkg: float) -> None:
    """Gyroscopic torque does no work, but PyBullet's does if the inertias are very unequal."""
    now_jpkg = _spin_jpkg(car, model, axes)
    if now_jpkg > before_jpkg + SPIN_GAIN_JPKG:
        store(car.spin, scale(load(car.spin), math.sqrt(before_jpkg / now_jpkg)))


@kernel
def _landing_normal(
    car: Car, model: Model, gravity: Vector, nodes: Array[Node], triangles: Array[Triangle]
) -> Vector:
    start = load(car.position)
    for ray in range(landing.FLIGHT_RAYS):
        path = landing.flight_ray(car, model.tune, gravity, ray)
        _, normal, surface = cast_ray(nodes, triangles, start, path, 1.0)
        if surface >= 0:
            return normal
        start = add(start, path)
    return ZERO
