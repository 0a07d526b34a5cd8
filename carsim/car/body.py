"""The car while the force laws work on it: in its own frame, per unit mass, for one tick.

In that frame the inertia is three numbers, and mass drops out of every law. Nothing here outlives
the tick.
"""

import numpy as np

from carsim.car.shape import NATURAL_INERTIA_M2
from carsim.compiler import Record, kernel
from carsim.units import TICK_S
from carsim.vector import (
    UP,
    ZERO,
    Axes,
    Vector,
    add,
    along,
    cross,
    dot,
    load,
    store,
    sub,
    times,
    to_local,
    unit,
)

MAX_ROWS = 96

ROW = np.dtype(
    [
        ("direction", "f8", 3),
        ("arm", "f8", 3),  # point × direction
        ("swing", "f8", 3),  # the spin that a unit impulse gives
        ("target_mps", "f8"),
        ("softness", "f8"),
        ("gain", "f8"),  # the impulse that mends an error of 1 m/s
        ("low", "f8"),
        ("high", "f8"),
        ("impulse", "f8"),
    ]
)

CONTACT = np.dtype(
    [
        ("point", "f8", 3),
        ("normal", "f8", 3),
        ("ahead", "f8", 3),  # where the wheel rolls, along the ground
        ("side", "f8", 3),  # its left
        ("support_mps2", "f8"),  # the spring's and damper's force
        ("drive_mps2", "f8"),  # per-wheel grip: what this tire took of the engine's push
        ("relaxing", "f8"),  # per-wheel grip: what rolling divides the patch's stretch by
        # Indices of this wheel's rows, or -1.
        ("spring_row", "i8"),
        ("stop_row", "i8"),
        ("side_row", "i8"),
        ("ahead_row", "i8"),
    ]
)

BODY = np.dtype(
    [
        ("velocity", "f8", 3),
        ("spin", "f8", 3),
        ("inertia", "f8", 3),
        ("gravity", "f8", 3),
        ("entry_velocity", "f8", 3),  # before any force of this tick
        ("normal", "f8", 3),  # mean of the grounded wheels'
        ("height_m", "f8"),  # of the centre of mass above them
        # Means over the grounded wheels' surfaces.
        ("surface_grip", "f8"),
        ("surface_traction", "f8"),
        ("surface_rolling", "f8"),
        ("drive_mps2", "f8"),  # averaged grip: what the tires took of the engine's push
        ("contacts", CONTACT, 4),
        ("row_count", "i8"),
        ("rows", ROW, MAX_ROWS),
    ]
)

SURFACE = np.dtype([("grip", "f8"), ("traction", "f8"), ("rolling", "f8")])


@kernel
def begin(body: Record, car: Record, tune: Record, axes: Axes, gravity_mps2: float) -> None:
    store(body.velocity, to_local(axes, load(car.velocity)))
    store(body.entry_velocity, load(body.velocity))
    store(body.spin, to_local(axes, load(car.spin)))
    store(body.gravity, to_local(axes, (0.0, 0.0, -gravity_mps2)))
    multiples = (tune.inertia.roll, tune.inertia.pitch, tune.inertia.yaw)
    store(body.inertia, times(NATURAL_INERTIA_M2, multiples))
    body.row_count = 0
    normals, depth_m = ZERO, 0.0
    for index in range(4):
        wheel, contact = car.wheels[index], body.contacts[index]
        store(contact.point, to_local(axes, sub(load(wheel.point), load(car.position))))
        store(contact.normal, to_local(axes, load(wheel.normal)))
        contact.spring_row = contact.stop_row = contact.side_row = contact.ahead_row = -1
        if wheel.contact:
            normals, depth_m = add(normals, load(contact.normal)), depth_m - contact.point[2]
    store(body.normal, unit(normals) if car.grounded else UP)
    body.height_m = max(depth_m, 0.0) / max(car.grounded, 1)


@kernel
def velocity_at(body: Record, point: Vector) -> Vector:
    return add(load(body.velocity), cross(load(body.spin), point))


@kernel
def per_inertia(body: Record, torque: Vector) -> Vector:
    return (torque[0] / body.inertia[0], torque[1] / body.inertia[1], torque[2] / body.inertia[2])


@kernel
def accelerate(body: Record, direction: Vector, change_mps: float) -> None:
    """An impulse through the centre of mass."""
    store(body.velocity, along(load(body.velocity), direction, change_mps))


@kernel
def push(body: Record, point: Vector, direction: Vector, impulse: float) -> None:
    accelerate(body, direction, impulse)
    store(body.spin, along(load(body.spin), per_inertia(body, cross(point, direction)), impulse))


@kernel
def kinetic_jpkg(body: Record) -> float:
    velocity, spin = load(body.velocity), load(body.spin)
    return 0.5 * (dot(velocity, velocity) + dot(spin, times(spin, load(body.inertia))))


@kernel
def driven_jpkg(body: Record) -> float:
    """What a push changes this by is its work, once gravity has been applied.

    The two really act together, so the push meets only half of the tick's fall. Kinetic energy
    alone would count too little work on a climb, and too much downhill.
    """
    return kinetic_jpkg(body) - 0.5 * TICK_S * dot(load(body.gravity), load(body.velocity))
