"""The car while the laws work on it: in its own frame, per unit mass, for one tick.

In that frame the inertia is three numbers, and mass drops out of every law. The frame moves with
the ground under the wheels, so a car drives on a moving platform as it does on a road. Nothing here
outlives the tick, so any number of cars can take turns with one Body.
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
    """See `solver.py`."""

    direction: Vector3
    arm: Vector3  # point × direction
    swing: Vector3  # the spin that a unit impulse gives
    target_mps: float
    softness: float
    gain: float  # the impulse that mends an error of 1 m/s
    low: float
    high: float
    impulse: float


class Contact(Struct):
    """One wheel on the ground."""

    point: Vector3
    normal: Vector3
    ground_velocity: Vector3  # less the mean under all the wheels
    ahead: Vector3  # where the wheel rolls, along the ground
    side: Vector3  # its left
    support_mps2: float  # the spring's and damper's force
    drive_mps2: float  # per-wheel grip: what this tire took of the engine's push
    relaxing: float  # per-wheel grip: what rolling divides the patch's stretch by
    # Indices of this wheel's rows, or -1.
    spring_row: int
    stop_row: int
    side_row: int
    ahead_row: int


class Friction(Struct):
    """A surface, as multiples of what the tune does on asphalt."""

    grip: float
    traction: float
    rolling: float
    boost: bool  # it is a boost pad


class Body(Struct):
    dt: float  # the time step, in seconds
    # The controls as the tires get them, which boost and hold-to-drift change.
    throttle: float
    steer: float
    handbrake: float
    velocity: Vector3
    spin: Vector3
    inertia: Vector3
    gravity: Vector3
    entry_velocity: Vector3  # before any force of this tick
    speed_mps: float  # the length of that
    normal: Vector3  # mean of the grounded wheels'
    height_m: float  # of the centre of mass above them
    surface: Friction  # mean of the grounded wheels'
    drive_mps2: float  # averaged grip: what the tires took of the engine's push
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
    """Of a point of the car, relative to the ground under one wheel."""
    return sub(velocity_at(body, point), load(contact.ground_velocity))


@kernel
def per_inertia(body: Body, torque: Vector) -> Vector:
    return (torque[0] / body.inertia[0], torque[1] / body.inertia[1], torque[2] / body.inertia[2])


@kernel
def accelerate(body: Body, direction: Vector, change_mps: float) -> None:
    """An impulse through the centre of mass."""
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
    """The change in this is the work of a push, once gravity has been applied.

    The two really act together, so the push meets only half of the tick's fall. Kinetic energy
    alone would count too little work on a climb, and too much downhill.
    """
    return kinetic_jpkg(body) - 0.5 * body.dt * dot(load(body.gravity), load(body.velocity))
