"""The hull guard: it looks one tick ahead, and handles the contacts that PyBullet gets wrong.

PyBullet resolves the hull's contacts with faces, cars and props. But it only sees bodies that
already touch, and at an edge of the ground it may find a wrong normal. So the guard does three
things. It slows the hull so that it just reaches the surface. It resolves any hit that is fast
enough to tunnel. And it resolves all ground contacts in a tick in which the hull meets an edge.
"""

import numpy as np
from numpy.typing import NDArray

from carsim.car.body import MAX_ROWS, Body, Friction
from carsim.car.bottom_out import MAX_LIFT_MPS
from carsim.car.hull import Hull
from carsim.car.model import Model
from carsim.car.solver import UNLIMITED, add_row, add_wheel_row, impulse_of, solve
from carsim.car.state import State
from carsim.car.step import store_velocities
from carsim.collision.bvh import Node, next_in_box
from carsim.collision.ground import Triangle
from carsim.collision.hull_contacts import (
    WALL_UPRIGHT,
    HullContact,
    HullContacts,
    find_contacts,
    floor_normal,
    ground_speed,
    keep_earliest,
)
from carsim.collision.steps import slowed
from carsim.compiler import kernel
from carsim.records import Array, Struct
from carsim.vector import (
    UP,
    ZERO,
    Axes,
    Vector,
    add,
    along,
    cross,
    dot,
    flatten,
    length,
    load,
    scale,
    store,
    sub,
    to_local,
    to_world,
    turn,
    unit,
)

TOUCH_CAR = 1
TOUCH_GROUND = 2
"""The bits of a car's `touching` that say what PyBullet may collide it with."""
TOUCH_PROP = 4
"""A prop has pushed it."""
TOUCH_GUARDED = 64
"""The guard has resolved the ground contacts."""
TOUCH_WALL = 128
"""The only ground near the hull is a wall beside a driving car. It must not tip the car over."""
DENT = 0.005
"""How deep the hull may enter the ground, in sphere radii, so that PyBullet sees a contact."""
TUNNELLING = 0.15
"""Closing by more than this many sphere radii in a tick is too fast for PyBullet."""
CONTACT_M = 0.2
"""PyBullet makes no contact across a wider gap."""
PASSES = 4
"""Several passes are needed, since stopping one corner swings another toward the ground."""
FRICTION_PASSES = 4
RECOVERY = 0.2
"""The share of an overlap that is corrected in one tick, as in PyBullet."""


class Guard(Struct):
    """Scratch space."""

    found: HullContacts
    shift: Body  # its "velocities" are position corrections


@kernel
def guard_hull(
    guard: Guard,
    body: Body,
    car: State,
    model: Model,
    surfaces: Array[Friction],
    nodes: Array[Node],
    triangles: Array[Triangle],
    axes: Axes,
) -> None:
    """Call it after `store_motion`. It sets TOUCH_GROUND only if PyBullet must check the ground."""
    found, hull = guard.found, model.hull
    found.count, found.is_near, found.at_edge, car.touching = 0, False, False, 0
    found.is_floor_near = is_solving = False
    for attempt in range(PASSES):
        before = found.count
        find_contacts(found, body, car, hull, nodes, triangles, axes)
        if attempt < PASSES - 1:
            keep_earliest(found, before, body.dt)
        if _is_pressed_down(found, car):
            found.at_edge = True  # PyBullet knows nothing of bump stops
        if found.count == before:
            break
        if not is_solving and not _is_needed(found, body, car, hull, axes):
            continue
        if not is_solving:
            is_solving = True
            body.row_count = 0  # as with PyBullet, contacts are solved after tires and springs
            _add_stops(body, car, model)
        _stop(found, body, car, axes, DENT * hull.rounding_m)
        _rub(found, body, car, axes, surfaces, model.tune.body.friction)
    if not found.is_near and not found.at_edge:
        return
    car.touching = TOUCH_GUARDED if found.at_edge else TOUCH_GROUND
    if not (found.at_edge or found.is_floor_near):
        car.touching |= TOUCH_WALL
    if found.is_near:
        car.hull_friction = model.tune.body.friction * surfaces[found.surface].traction
    if found.at_edge and found.count:
        _separate(guard, body, car, axes, DENT * hull.rounding_m)
    store_velocities(body, car, axes)


@kernel
def _is_needed(found: HullContacts, body: Body, car: State, hull: Hull, axes: Axes) -> bool:
    needed = found.at_edge != 0
    for index in range(found.count):
        contact = found.items[index]
        velocity = ground_speed(body, car, axes, load(contact.point))
        closing_m = -dot(velocity, load(contact.normal)) * body.dt
        arrives = 0.0 < contact.gap_m < closing_m - DENT * hull.rounding_m
        needed = needed or arrives or closing_m > TUNNELLING * hull.rounding_m
    return needed


@kernel
def _stop(found: HullContacts, body: Body, car: State, axes: Axes, dent_m: float) -> None:
    """Limits each contact's closing speed, so that it closes by at most its gap plus the dent."""
    for index in range(found.count):
        contact = found.items[index]
        if contact.row < 0 and body.row_count < MAX_ROWS:
            normal = load(contact.normal)
            target = -max(contact.gap_m + dent_m, 0.0) / body.dt
            target -= dot(normal, to_local(axes, load(car.ground_velocity)))
            contact.row = add_row(
                body, _lever(contact, car, axes), normal, target, 0.0, 0.0, UNLIMITED
            )
    solve(body)


@kernel
def _rub(
    found: HullContacts,
    body: Body,
    car: State,
    axes: Axes,
    surfaces: Array[Friction],
    friction: float,
) -> None:
    """Adds friction.

    It is limited by the loads and also changes them, so both are solved in turn.
    """
    frame = to_local(axes, load(car.ground_velocity))
    for _ in range(FRICTION_PASSES):
        for index in range(found.count):
            contact = found.items[index]
            limit = friction * surfaces[contact.surface].traction * impulse_of(body, contact.row)
            if contact.rub_row < 0 and limit > 0.0 and body.row_count + 2 <= MAX_ROWS:
                point, normal = _lever(contact, car, axes), load(contact.normal)
                sliding = add(ground_speed(body, car, axes, point), (1e-6, 2e-6, 3e-6))
                first, contact.rub_row = unit(flatten(sliding, normal)), body.row_count
                for direction in (first, cross(normal, first)):
                    add_row(body, point, direction, -dot(direction, frame), 0.0, 0.0, 0.0)
            if contact.rub_row >= 0:
                for row in (body.rows[contact.rub_row], body.rows[contact.rub_row + 1]):
                    row.low, row.high = -limit, limit
        solve(body)


@kernel
def _lever(contact: HullContact, car: State, axes: Axes) -> Vector:
    """Where a contact pushes.

    A wall pushes at the height of the centre of mass, or it would tip the car onto its end.
    The ground beside a car that lies on its side is no wall. It must lift the corner that it meets.
    """
    floor, normal = floor_normal(car, axes), load(contact.normal)
    is_driving = dot(floor, floor) > 0.0
    up = floor if is_driving else UP
    is_steep = is_driving or abs(to_world(axes, normal)[2]) < WALL_UPRIGHT
    is_wall = is_steep and abs(dot(normal, up)) < WALL_UPRIGHT
    return flatten(load(contact.point), up) if is_wall else load(contact.point)


@kernel
def _is_pressed_down(found: HullContacts, car: State) -> bool:
    pressed = False
    for index in range(found.count):
        pressed = pressed or found.items[index].normal[2] < -0.5
    return pressed and car.grounded > 0


@kernel
def _add_stops(body: Body, car: State, model: Model) -> None:
    """Adds a row for every bump stop, since a hit may push any wheel onto its stop."""
    for index in range(4):
        wheel, contact = car.wheels[index], body.contacts[index]
        if wheel.ground_near:
            gap_m = max(model.wheels[index].travel_m - wheel.reach_m, 0.0) * contact.normal[2]
            point, normal, target = load(contact.point), load(contact.normal), -gap_m / body.dt
            add_wheel_row(body, contact, point, normal, target, 0.0, 0.0, UNLIMITED)


@kernel
def _separate(guard: Guard, body: Body, car: State, axes: Axes, slop_m: float) -> None:
    """Moves the hull out of the ground. Pushing it out would make it bounce, and add energy."""
    found, shift, most_m, climbs = guard.found, guard.shift, MAX_LIFT_MPS * body.dt, False
    store(shift.velocity, ZERO)
    store(shift.spin, ZERO)
    store(shift.inertia, load(body.inertia))
    shift.row_count = 0
    for index in range(found.count):
        contact = found.items[index]
        depth_m = max(-contact.gap_m - slop_m, 0.0) * (1.0 if contact.is_kerb else RECOVERY)
        climbs = climbs or contact.is_kerb != 0
        add_row(
            shift,
            _lever(contact, car, axes),
            load(contact.normal),
            min(depth_m, most_m),
            1e-3,
            0.0,
            UNLIMITED,
        )
    solve(shift)
    moved, turned = load(shift.velocity), load(shift.spin)
    # A wedged hull could otherwise move any distance.
    share = most_m / max(length(moved) + length(turned), most_m)
    store(car.position, along(load(car.position), to_world(axes, moved), share))
    turn(car.orientation, scale(to_world(axes, turned), share))
    if climbs:
        cost_jpkg = max(-dot(moved, load(body.gravity)), 0.0) * share
        store(body.velocity, slowed(load(body.velocity), unit(load(body.gravity)), cost_jpkg))


@kernel
def pair_cars(cars: Array[State], models: Array[Model]) -> None:
    """Sets TOUCH_CAR on the cars that are near another."""
    for one in range(len(cars)):
        for other in range(one):
            offset = sub(load(cars[one].position), load(cars[other].position))
            if dot(offset, offset) < (models[one].hull.radius_m + models[other].hull.radius_m) ** 2:
                cars[one].touching |= TOUCH_CAR
                cars[other].touching |= TOUCH_CAR


@kernel
def mark_near(
    cars: Array[State],
    models: Array[Model],
    nodes: Array[Node],
    group: int,
    near: NDArray[np.bool_],
    dt: float,
) -> None:
    """Marks each run of `group` triangles that a hull may touch in this tick."""
    for number in range(len(cars)):
        car = cars[number]
        if car.touching & TOUCH_GROUND:
            # Test each triangle. In a bend, the box around a whole run would be much too large.
            reach_m = models[number].hull.radius_m + CONTACT_M + length(load(car.velocity)) * dt
            position, extent = load(car.position), (reach_m, reach_m, reach_m)
            low, high = sub(position, extent), add(position, extent)
            index = next_in_box(nodes, 0, low, high)
            while index < len(nodes):
                if nodes[index].triangle // group < len(near):
                    near[nodes[index].triangle // group] = True
                index = next_in_box(nodes, index + 1, low, high)
