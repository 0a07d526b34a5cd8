"""What happens when a spring runs out of travel."""

from carsim.car.body import Body, velocity_over
from carsim.car.model import Model
from carsim.car.packed import choice
from carsim.car.parameters import CarParameters
from carsim.car.solver import UNLIMITED, add_row, add_wheel_row, impulse_of, solve
from carsim.car.state import State
from carsim.compiler import kernel
from carsim.vector import (
    FORWARD,
    ZERO,
    Axes,
    along,
    clamp,
    cross,
    dot,
    flatten,
    load,
    scale,
    store,
    to_world,
    turn,
    unit,
)

COLLISION = choice("suspension.bottom_out", "collision")
COLLISION_FRICTION = 0.9
COLLISION_BOUNCE = 0.4
MIN_BOUNCE_MPS = 1.0
SLACK_M = 0.03
"""A bump stop this near gets a solver row, since another wheel's impact may make it touch."""
MAX_LIFT_MPS = 9.6
"""Limits how fast the car is lifted, so that a high kerb does not make it jump."""


@kernel
def lift_off_stops(body: Body, car: State, model: Model, axes: Axes) -> None:
    """If the ground is already past a bump stop, moves the car out of it.

    This happens all the way around a loop. The position is corrected directly, because pushing the
    car out with velocity would make it bounce and add energy.
    """
    deepest_m = 0.0
    for index in range(4):
        deepest_m = max(deepest_m, car.wheels[index].reach_m - model.wheels[index].travel_m)
    if deepest_m < 1e-4:
        return
    velocity, spin = load(body.velocity), load(body.spin)
    store(body.velocity, ZERO)
    store(body.spin, ZERO)
    for index in range(4):
        wheel, contact = car.wheels[index], body.contacts[index]
        if wheel.contact:
            depth_m = (wheel.reach_m - model.wheels[index].travel_m) * contact.normal[2]
            point, normal = load(contact.point), load(contact.normal)
            # No wheel may sink. Otherwise tipping the car would load the springs on its other side.
            add_row(
                body,
                point,
                normal,
                clamp(depth_m, 0.0, MAX_LIFT_MPS * body.dt),
                0.0,
                0.0,
                UNLIMITED,
            )
    solve(body)  # here the "velocities" are position corrections
    store(car.position, along(load(car.position), to_world(axes, load(body.velocity)), 1.0))
    turn(car.orientation, to_world(axes, load(body.spin)))
    store(body.velocity, velocity)
    store(body.spin, spin)
    body.row_count = 0


@kernel
def add_stops(body: Body, car: State, model: Model) -> None:
    """Adds a row for each bump stop, so that no wheel compresses past its travel."""
    slack_m = SLACK_M
    for index in range(4):
        contact = body.contacts[index]
        if car.wheels[index].ground_near:
            closing = -dot(velocity_over(body, contact, load(contact.point)), load(contact.normal))
            slack_m = max(slack_m, SLACK_M + 3.0 * closing * body.dt)
    for index in range(4):
        wheel, contact = car.wheels[index], body.contacts[index]
        gap_m = max(model.wheels[index].travel_m - wheel.reach_m, 0.0) * contact.normal[2]
        if not wheel.ground_near or gap_m > slack_m:
            continue
        point, normal, target = load(contact.point), load(contact.normal), -gap_m / body.dt
        if model.tune.suspension.bottom_out == COLLISION:
            closing = -dot(velocity_over(body, contact, point), normal)
            if closing > max(-target, MIN_BOUNCE_MPS):
                target = COLLISION_BOUNCE * closing
        contact.stop_row = add_wheel_row(body, contact, point, normal, target, 0.0, 0.0, UNLIMITED)


@kernel
def add_collision_friction(body: Body, tune: CarParameters) -> bool:
    """Adds friction at the bump stops in "collision" mode. Returns whether it added any rows."""
    before = body.row_count
    if tune.suspension.bottom_out == COLLISION:
        for contact in body.contacts:
            limit = COLLISION_FRICTION * impulse_of(body, contact.stop_row)
            if limit > 0.0:
                point, normal = load(contact.point), load(contact.normal)
                sliding = along(scale(FORWARD, 1e-6), velocity_over(body, contact, point), 1.0)
                first = unit(flatten(sliding, normal))
                add_wheel_row(body, contact, point, first, 0.0, 0.0, -limit, limit)
                add_wheel_row(body, contact, point, cross(normal, first), 0.0, 0.0, -limit, limit)
    return body.row_count > before


@kernel
def read_stops(body: Body, car: State) -> None:
    was_down, absorbed_mps = False, 0.0
    for index in range(4):
        wheel, impulse = car.wheels[index], impulse_of(body, body.contacts[index].stop_row)
        was_down = was_down or wheel.bottomed != 0
        wheel.bottomed = impulse > 0.0
        absorbed_mps += impulse
    # Count a bottom-out only when it starts. Riding the stops around a loop is one event.
    if absorbed_mps > 0.0 and not was_down:
        car.bottom_outs += 1
    car.impacts_mps += absorbed_mps
