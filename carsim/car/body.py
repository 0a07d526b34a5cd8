"""The rigid body that the force laws work on during one tick.

Everything is in the car's own frame and per unit mass. In that frame the inertia is three numbers,
and no force law needs the mass. The frame moves with the ground under the wheels, so a car drives
on a moving platform as it does on a road. Nothing here is kept after the tick, so any number of
cars can share one Body.
"""

from typing import Annotated

from carsim.car.model import Model
from carsim.car.state import State
from carsim.compiler import kernel
from carsim.records import Array, Struct, Vector3
from carsim.vector import (
    UP,
    ZERO,
    Axes,
    Vector,
    add,
    along,
    cross,
    dot,
    length,
    load,
    store,
    sub,
    times,
    to_local,
    unit,
)

MAX_ROWS = 96


class Row(Struct):
    """One constraint of the solver. See `solver.py`."""

    direction: Vector3
    arm: Vector3  # point × direction
    swing: Vector3  # the spin that a unit impulse gives
    target_mps: float
    softness: float
    gain: float  # the impulse that corrects an error of 1 m/s
    low: float
    high: float
    impulse: float


class Contact(Struct):
    """One wheel on the ground."""

    point: Vector3
    normal: Vector3
    ground_velocity: Vector3  # relative to the mean under all the wheels
    ahead: Vector3  # the direction in which the wheel rolls, along the ground
    side: Vector3  # the direction to the wheel's left
    support_mps2: float  # the spring's and damper's force
    drive_mps2: float  # per-wheel grip: the part of the engine's drive that this tire transmits
    relaxing: float  # per-wheel grip: rolling divides the patch's stretch by this in each tick
    # Indices of this wheel's rows, or -1.
    spring_row: int
    stop_row: int
    side_row: int
    ahead_row: int


class Friction(Struct):
    """A surface's friction, as multiples of the tune's values on asphalt."""

    grip: float
    traction: float
    rolling: float
    boost: bool  # it is a boost pad


class Body(Struct):
    dt: float  # the time step, in seconds
    # The controls after boost and hold-to-drift have changed them.
    throttle: float
    steer: float
    handbrake: float
    velocity: Vector3
    spin: Vector3
    inertia: Vector3
    gravity: Vector3
    entry_velocity: Vector3  # before any force of this tick
    speed_mps: float  # the length of `entry_velocity`
    normal: Vector3  # the mean ground normal under the grounded wheels
    height_m: float  # the height of the centre of mass above their contacts
    surface: Friction  # the mean friction under the grounded wheels
    drive_mps2: float  # averaged grip: the part of the engine's drive that the tires transmit
    contacts: Annotated[Array[Contact], 4]
    row_count: int
    rows: Annotated[Array[Row], MAX_ROWS]


@kernel
def load_body(body: Body, car: State, model: Model, axes: Axes, gravity: Vector, dt: float) -> None:
    frame = load(car.ground_velocity)
    velocity = to_local(axes, sub(load(car.velocity), frame))
    body.dt, body.speed_mps, body.row_count = dt, length(velocity), 0
    body.throttle, body.steer, body.handbrake = car.throttle, car.steer, car.handbrake
    store(body.velocity, velocity)
    store(body.entry_velocity, velocity)
    store(body.spin, to_local(axes, load(car.spin)))
    store(body.gravity, to_local(axes, gravity))
    store(body.inertia, load(model.inertia))
    normals, depth_m = ZERO, 0.0
    for index in range(4):
        wheel, contact = car.wheels[index], body.contacts[index]
        store(contact.point, to_local(axes, sub(load(wheel.point), load(car.position))))
        store(contact.normal, to_local(axes, load(wheel.normal)))
        relative = sub(load(wheel.ground_velocity), frame) if wheel.ground_near else ZERO
        store(contact.ground_velocity, to_local(axes, relative))
        contact.spring_row = contact.stop_row = contact.side_row = contact.ahead_row = -1
        if wheel.contact:
            normals, depth_m = add(normals, load(contact.normal)), depth_m - contact.point[2]
    store(body.normal, unit(normals) if car.grounded else UP)
    body.height_m = max(depth_m, 0.0) / max(car.grounded, 1)


@kernel
def velocity_at(body: Body, point: Vector) -> Vector:
    return add(load(body.velocity), cross(load(body.spin), point))


@kernel
def velocity_over(body: Body, contact: Contact, point: Vector) -> Vector:
    """The velocity of a point of the car, relative to the ground under one wheel."""
    return sub(velocity_at(body, point), load(contact.ground_velocity))


@kernel
def per_inertia(body: Body, torque: Vector) -> Vector:
    return (torque[0] / body.inertia[0], torque[1] / body.inertia[1], torque[2] / body.inertia[2])


@kernel
def accelerate(body: Body, direction: Vector, change_mps: float) -> None:
    """Applies an impulse at the centre of mass."""
    store(body.velocity, along(load(body.velocity), direction, change_mps))


@kernel
def push(body: Body, point: Vector, direction: Vector, impulse: float) -> None:
    accelerate(body, direction, impulse)
    store(body.spin, along(load(body.spin), per_inertia(body, cross(point, direction)), impulse))


@kernel
def kinetic_jpkg(body: Body) -> float:
    velocity, spin = load(body.velocity), load(body.spin)
    return 0.5 * (dot(velocity, velocity) + dot(spin, times(spin, load(body.inertia))))


@kernel
def driven_jpkg(body: Body) -> float:
    """The energy to compare before and after a push, to find its work. Apply gravity first.

    The push and gravity really act at the same time, so the push sees only half of the speed that
    gravity adds in this tick. Kinetic energy alone would count too little work uphill, and too much
    downhill.
    """
    return kinetic_jpkg(body) - 0.5 * body.dt * dot(load(body.gravity), load(body.velocity))
