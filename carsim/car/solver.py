"""Springs, stops and friction as rows of one small system, solved together.

A row is a constraint on the speed of one point along one direction, at the END of the tick:

    speed + softness · impulse = target,   with low ≤ impulse ≤ high

That is an implicit step, so no stiffness or friction can overshoot. Softness 0 is rigid. Projected
Gauss-Seidel runs until nothing changes, so the order of the wheels doesn't steer the car.
"""

from carsim.car.body import Body, Contact, per_inertia
from carsim.compiler import kernel
from carsim.vector import Vector, along, clamp, cross, dot, load, store

UNLIMITED = 1e30
TOLERANCE_MPS = 1e-7
MAX_SWEEPS = 200


@kernel
def add_row(
    body: Body,
    point: Vector,
    direction: Vector,
    target_mps: float,
    softness: float,
    low: float,
    high: float,
) -> int:
    """Returns the row's index."""
    index = body.row_count
    row, arm = body.rows[index], cross(point, direction)
    swing = per_inertia(body, arm)
    store(row.direction, direction)
    store(row.arm, arm)
    store(row.swing, swing)
    row.gain = 1.0 / (1.0 + dot(arm, swing) + softness)
    row.target_mps, row.softness, row.low, row.high = target_mps, softness, low, high
    row.impulse = 0.0
    body.row_count = index + 1
    return index


@kernel
def add_wheel_row(
    body: Body,
    contact: Contact,
    point: Vector,
    direction: Vector,
    target_mps: float,
    softness: float,
    low: float,
    high: float,
) -> int:
    """Like `add_row`, but the speed is relative to the ground under one wheel."""
    target_mps += dot(direction, load(contact.ground_velocity))
    return add_row(body, point, direction, target_mps, softness, low, high)


@kernel
def solve(body: Body) -> None:
    """Changes the body's velocity and spin. After more rows are added, it may be called again."""
    velocity, spin = load(body.velocity), load(body.spin)
    for _sweep in range(MAX_SWEEPS):
        largest = 0.0
        for index in range(body.row_count):
            row = body.rows[index]
            speed = dot(load(row.direction), velocity) + dot(load(row.arm), spin)
            error = row.target_mps - row.softness * row.impulse - speed
            impulse = clamp(row.impulse + error * row.gain, row.low, row.high)
            change, row.impulse = impulse - row.impulse, impulse
            velocity = along(velocity, load(row.direction), change)
            spin = along(spin, load(row.swing), change)
            largest = max(largest, abs(change))
        if largest < TOLERANCE_MPS:
            break
    store(body.velocity, velocity)
    store(body.spin, spin)


@kernel
def impulse_of(body: Body, index: int) -> float:
    """A row's impulse. The index -1 means no row, and gives 0."""
    return body.rows[index].impulse if index >= 0 else 0.0
