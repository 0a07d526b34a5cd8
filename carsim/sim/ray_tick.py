"""The compiled parts of a tick, for a host that can only cast rays. `vehicle.py` is one."""

from typing import Annotated

from carsim.car import ground, landing, readouts, step
from carsim.car.body import Body, Friction, per_inertia
from carsim.car.model import Model
from carsim.car.state import Inputs, State
from carsim.compiler import entry
from carsim.records import Array, Struct, Vector3
from carsim.vector import (
    ZERO,
    Vector,
    add,
    along,
    axes_of,
    cross,
    load,
    store,
    times,
    to_local,
    to_world,
)

WHEEL_RAYS = len(ground.RAY_OFFSETS)
RAYS = 4 * WHEEL_RAYS + landing.FLIGHT_RAYS
"""Each wheel's in turn, and then those along the flight path."""


class Probe(Struct):
    """One ray, and what the host found along it."""

    start: Vector3
    end: Vector3
    hit: bool
    point: Vector3
    normal: Vector3
    velocity: Vector3  # of what was hit, at that point
    mass_kg: float  # 0 if nothing can move it
    surface: int
    impulse_ns: Vector3  # to give it in this step


class Exchange(Struct):
    """All that passes between the host and the car."""

    dt: float
    gravity: Vector3
    inputs: Inputs
    probes: Annotated[Array[Probe], RAYS]
    chosen: Annotated[Array[int], 4]  # the probe that each wheel stands on, or -1
    spin: Vector3  # to give the car's body
    body: Body  # only room to work in


@entry
def aim_rays(cars: Array[State], models: Array[Model], exchanges: Array[Exchange]) -> None:
    car, model, exchange = cars[0], models[0], exchanges[0]
    axes = axes_of(car.orientation)
    readouts.read_motion(car, axes, exchange.dt)
    for index in range(4 * WHEEL_RAYS):
        probe, settings = exchange.probes[index], model.wheels[index // WHEEL_RAYS]
        start, end = ground.wheel_ray(car, settings, axes, index % WHEEL_RAYS, exchange.dt)
        store(probe.start, start)
        store(probe.end, end)
    end = load(car.position)
    for ray in range(landing.FLIGHT_RAYS):
        probe = exchange.probes[4 * WHEEL_RAYS + ray]
        store(probe.start, end)
        end = add(end, landing.flight_ray(car, model.tune, load(exchange.gravity), ray))
        store(probe.end, end)


@entry
def read_rays(
    cars: Array[State], models: Array[Model], exchanges: Array[Exchange], elapsed_s: float
) -> None:
    car, model, exchange = cars[0], models[0], exchanges[0]
    axes, dt = axes_of(car.orientation), exchange.dt
    for index in range(4):
        wheel, settings = car.wheels[index], model.wheels[index]
        best_m, best = ground.NO_GROUND, -1
        for ray in range(WHEEL_RAYS):
            probe = exchange.probes[index * WHEEL_RAYS + ray]
            if probe.hit:
                point, normal = load(probe.point), load(probe.normal)
                height_m = ground.resting_height_m(car, settings, axes, ray, point, normal)
                if height_m > best_m:
                    best_m, best = height_m, ray
        exchange.chosen[index] = index * WHEEL_RAYS + best if best >= 0 else -1
        if best < 0:
            ground.set_miss(car, wheel, settings, axes, dt)
            continue
        probe = exchange.probes[exchange.chosen[index]]
        point, normal, velocity = load(probe.point), load(probe.normal), load(probe.velocity)
        if probe.mass_kg > 0.0:
            velocity = ground.felt_velocity(velocity, probe.mass_kg, model.tune.body.mass_kg)
        ground.set_ray_hit(
            car, wheel, settings, axes, best, point, normal, probe.surface, velocity, dt
        )
    step.finish_step(car, model, axes, elapsed_s)


@entry
def drive(
    cars: Array[State], models: Array[Model], exchanges: Array[Exchange], surfaces: Array[Friction]
) -> None:
    car, model, exchange = cars[0], models[0], exchanges[0]
    axes, body, dt = axes_of(car.orientation), exchange.body, exchange.dt
    normal: Vector = ZERO
    for ray in range(RAYS - 1, 4 * WHEEL_RAYS - 1, -1):
        if exchange.probes[ray].hit:
            normal = load(exchange.probes[ray].normal)
    step.take_inputs(car, exchange.inputs)
    step.apply_laws(body, car, model, surfaces, axes, normal, load(exchange.gravity), dt)
    step.store_motion(body, car, axes)
    mass_kg = model.tune.body.mass_kg
    for index in range(4):
        if exchange.chosen[index] >= 0:
            probe = exchange.probes[exchange.chosen[index]]
            impulse = ground.reaction_ns(car.wheels[index], probe.mass_kg, mass_kg, dt)
            store(probe.impulse_ns, impulse)
    # PyBullet always adds the gyroscopic torque, -ω × Iω. This takes it away beforehand.
    spin = to_local(axes, load(car.spin))
    if not model.tune.inertia.gyroscopic:
        spin = along(spin, per_inertia(body, cross(spin, times(spin, load(model.inertia)))), dt)
    store(exchange.spin, to_world(axes, spin))
