"""The two compiled halves of the props' tick, before and after PyBullet's step.

Before the step, cars and moving props wake every prop that they may reach in this tick. After it,
each island (a group of props that touch) goes to sleep if all its props have kept still.
"""

import math

import numpy as np
from numpy.typing import NDArray

from carsim.collision.bvh import Node, next_in_box
from carsim.collision.ground import Triangle, cast_ray
from carsim.collision.solids import Solid, box_gap_m
from carsim.compiler import Record, entry, kernel
from carsim.records import Array, Array1D, Quaternion, Struct, Vector3
from carsim.sim.prop_state import PropRecord
from carsim.sim.state import Car
from carsim.sim.tick import LOOK_AHEAD_S, Context
from carsim.units import TICK_S
from carsim.vector import (
    DOWN,
    UP,
    ZERO,
    Vector,
    add,
    along,
    axes_of,
    clamp,
    cross,
    dot,
    length,
    load,
    scale,
    store,
    sub,
    unit,
)

NEAR_M = 0.03
SLACK_M = 3.0
"""A safety margin on the clearance, for the wheels and for cars moved without velocity."""
PARKED_MPS = 0.02
STILL_M, STILL_S = 0.005, 0.4
"""A prop is still when no part of it has gone this far in this time."""
MIN_STEPS, MAX_STEPS = 3, 12
"""Substeps in a tick. Each finds one contact per pair, and a body needs three to stand."""
KNOCK_MPS = 0.4
ROLLING = 0.06
"""Rolling resistance, in g. It slows a round prop's motion and spin during contact."""
LEAP_AHEAD, LEAP_UP, LEAP_MPS, LEAP_SHARE = 1.25, 0.35, 3.0, 0.02
"""How a car throws a cone: forward and upward, as multiples of the car's speed.

It happens only above LEAP_MPS, and if the cone has less than LEAP_SHARE of the car's mass. A real
cone folds and springs up. A rigid one would only be pushed along, or go under the car.
"""
MAX_SPEED_MPS, MAX_SPIN = 300.0, 100.0
LOST_BELOW_M = 60.0
RUN_TRIANGLES = 128
"""PyBullet gets the ground in runs of this many triangles, as props come near them."""


class Active(Struct):
    """A body in this step. All fields are floats, so that Python can read them as one array."""

    position: Vector3
    orientation: Quaternion
    velocity: Vector3
    spin: Vector3
    solid: float  # its number
    friction: float


class Link(Struct):
    """Scratch space for each solid."""

    listed: bool
    island: int  # another solid of its island, or itself at the root
    reach_m: float  # how far it may go in this tick
    hit: bool  # a car and a prop have pushed each other
    stirred: bool  # at the root: something in the island was moving, or was hit
    restless: bool  # at the root: something in it is not still yet
    car: int  # the solid of a car that may touch it, or 0


@entry
def look_around(
    cars: Array[Car],
    contexts: Array[Context],
    props: Array[PropRecord],
    solids: Array[Solid],
    range_m: float,
) -> tuple[float, int]:
    """Returns how far any car can move before it may reach a prop, and the nearest prop.

    The distance is 0 if a car may reach one now. A moving prop that is `range_m` from every car is
    frozen where it is.
    """
    clear_m, nearest, fastest_mps = math.inf, 0, 0.0
    for index in range(len(cars)):
        position, own_m = load(cars[index].position), solids[len(props) + index].radius_m + SLACK_M
        store(contexts[index].checked_at, position)
        fastest_mps = max(fastest_mps, length(load(cars[index].velocity)))
        for number in range(len(props)):
            gap_m = length(sub(position, load(props[number].position))) - solids[number].radius_m
            if gap_m - own_m < clear_m:
                clear_m, nearest = gap_m - own_m, number
    for prop in props:
        if prop.moving:
            clear_m = min(clear_m, _apart_m(prop, cars) - range_m - SLACK_M)
    return clear_m if clear_m > LOOK_AHEAD_S * fastest_mps else 0.0, nearest


@entry
def gather(
    cars: Array[Car],
    props: Array[PropRecord],
    solids: Array[Solid],
    links: Array[Link],
    active: Array[Active],
    nodes: Array[Node],
    triangles: Array[Triangle],
    grips: Array1D[np.float64],
    runs: Array1D[np.bool_],
    gravity_mps2: float,
    range_m: float,
) -> tuple[int, int]:
    """Lists the bodies of this tick, and marks the runs of ground that they may touch.

    Returns how many there are, and the steps to take.
    """
    count = 0
    for number in range(len(solids)):
        link = links[number]
        link.island, link.reach_m, link.car = number, 0.0, 0
        link.listed = link.hit = link.stirred = link.restless = False
        if number < len(props) and props[number].moving and _apart_m(props[number], cars) < range_m:
            count = _enlist(number, count, links, active)
            link.reach_m = _travel_m(props[number], solids[number])

    for index in range(len(cars)):
        own = len(props) + index
        travel_m = links[own].reach_m = _travel_m(cars[index], solids[own])
        if travel_m > PARKED_MPS * TICK_S:
            for number in range(len(props)):
                if _may_touch(cars[index], solids[own], props[number], solids[number], travel_m):
                    count = _enlist(number, count, links, active)
                    thrown_m = travel_m * (1.0 + solids[number].bounce)
                    links[number].reach_m = max(links[number].reach_m, thrown_m)

    place, steps = 0, MIN_STEPS
    while place < count:
        number = int(active[place].solid)
        prop, solid, reach_m = props[number], solids[number], links[number].reach_m
        for other in range(len(props)):
            within_m = reach_m + links[other].reach_m
            if other != number and _may_touch(prop, solid, props[other], solids[other], within_m):
                if not links[other].listed:
                    count = _enlist(other, count, links, active)
                    links[other].reach_m = reach_m
                links[_root(links, other)].island = _root(links, number)
        thinnest_m = min(solid.box_half[0], solid.box_half[1], solid.box_half[2])
        steps = max(steps, math.ceil(min(reach_m / (0.5 * thinnest_m), MAX_STEPS)))
        _copy_motion(prop, active[place])
        _add_air_and_gravity(active[place], solid, gravity_mps2)
        _, _, surface = cast_ray(nodes, triangles, load(prop.position), DOWN, solid.radius_m)
        active[place].friction = solid.friction * (grips[surface] if surface >= 0 else 1.0)
        _mark_runs(load(prop.position), solid.radius_m + reach_m + 0.1, nodes, runs)
        place += 1

    for index in range(len(cars)):
        car, own = cars[index], len(props) + index
        for row in range(place):
            number = int(active[row].solid)
            within_m = links[own].reach_m + links[number].reach_m
            if _may_touch(car, solids[own], props[number], solids[number], within_m):
                links[number].car = own
                count = _enlist(own, count, links, active)
                _copy_motion(car, active[count - 1])
                active[count - 1].friction = solids[own].friction
    return count, steps


@entry
def scatter(
    cars: Array[Car],
    props: Array[PropRecord],
    solids: Array[Solid],
    links: Array[Link],
    active: Array[Active],
    nodes: Array[Node],
    triangles: Array[Triangle],
    gravity_mps2: float,
) -> None:
    """Copies PyBullet's results to the records.

    A car that was pushed is marked `hit`. It is put one step before its final position, because the
    cars' own world then takes that step.
    """
    for row in range(len(active) - 1, -1, -1):  # the cars first
        body, number = active[row], int(active[row].solid)
        link = links[number]
        if number < len(props):
            link.hit = link.car != 0 and links[link.car].hit
            links[_root(links, number)].stirred |= link.hit or props[number].moving
            continue
        car = cars[number - len(props)]
        if length(sub(load(body.velocity), load(car.velocity))) > 1e-9:
            link.hit = True
            store(car.position, along(load(body.position), load(body.velocity), -TICK_S))
            store(car.velocity, load(body.velocity))
            store(car.spin, load(body.spin))

    for body in active:
        number = int(body.solid)
        # An island that a car only came close to is left exactly as it was.
        if number < len(props) and links[_root(links, number)].stirred:
            prop, solid = props[number], solids[number]
            _add_air_and_gravity(prop, solid, gravity_mps2)
            if links[number].hit and solid.leaps:
                own = links[number].car
                _leap(prop, solid, body, cars[own - len(props)], solids[own].mass_kg)
            _take_motion(prop, solid, body, nodes, triangles, gravity_mps2)
            prop.moving = prop.disturbed = True
            prop.still_s *= not links[number].hit
            links[_root(links, number)].restless |= prop.still_s < STILL_S

    lowest_m, index = 0.0, 0
    while index < len(nodes):
        lowest_m, index = min(lowest_m, nodes[index].low[2]), index + nodes[index].skip
    for body in active:
        number = int(body.solid)
        if number < len(props):
            prop = props[number]
            if (
                prop.position[2] < lowest_m - LOST_BELOW_M
                or not links[_root(links, number)].restless
            ):
                prop.moving, prop.still_s = False, 0.0
                store(prop.velocity, ZERO)
                store(prop.spin, ZERO)


@kernel
def _take_motion(
    prop: PropRecord,
    solid: Solid,
    body: Active,
    nodes: Array[Node],
    triangles: Array[Triangle],
    gravity_mps2: float,
) -> None:
    start, velocity, spin = load(prop.position), load(body.velocity), load(body.spin)
    path = sub(load(body.position), start)
    if not math.isfinite(length(path) + length(velocity) + length(spin)):
        return
    _, normal, surface = cast_ray(nodes, triangles, start, path, 1.0)
    if surface >= 0:  # its centre was squeezed through the ground, or was too fast for it
        store(body.position, start)
        velocity = along(velocity, normal, -min(dot(velocity, normal), 0.0))
    knock_mps = length(sub(velocity, load(prop.velocity)))
    prop.impacts_mps += knock_mps * (knock_mps > KNOCK_MPS)
    loss_mps = ROLLING * gravity_mps2 * TICK_S if solid.rolls and knock_mps > 1e-6 else 0.0
    _copy_motion(body, prop)
    store(prop.velocity, _slowed(velocity, loss_mps, MAX_SPEED_MPS))
    store(prop.spin, _slowed(spin, loss_mps / min(load(solid.box_half)), MAX_SPIN))

    alike = 0.0
    for part in range(4):
        alike += prop.orientation[part] * prop.still_orientation[part]
    turned_m = 2.0 * math.sqrt(max(1.0 - alike * alike, 0.0)) * solid.radius_m
    prop.still_s += TICK_S
    if length(sub(load(prop.position), load(prop.still_position))) + turned_m > STILL_M:
        prop.still_s = 0.0
        store(prop.still_position, load(prop.position))
        for part in range(4):
            prop.still_orientation[part] = prop.orientation[part]


@kernel
def _leap(prop: PropRecord, solid: Solid, body: Active, car: Car, car_kg: float) -> None:
    x, y, _ = sub(load(body.velocity), load(prop.velocity))
    ahead, share = unit((x, y, 0.0)), solid.mass_kg / car_kg
    closing_mps = dot(sub(load(car.velocity), load(prop.velocity)), ahead)
    if share < LEAP_SHARE and closing_mps > LEAP_MPS:
        thrown = along(load(prop.velocity), ahead, LEAP_AHEAD * closing_mps)
        owed_mps = share * dot(sub(thrown, load(body.velocity)), ahead)
        store(car.velocity, along(load(car.velocity), ahead, -owed_mps))
        store(body.velocity, along(thrown, UP, LEAP_UP * closing_mps))
        store(body.spin, scale(cross(ahead, UP), LEAP_UP * closing_mps / solid.radius_m))


@kernel
def _slowed(rate: Vector, loss: float, most: float) -> Vector:
    return scale(unit(rate), clamp(length(rate) - loss, 0.0, most))


@kernel
def _add_air_and_gravity(prop: Record, solid: Solid, gravity_mps2: float) -> None:
    kept = 1.0 / (1.0 + solid.drag_per_m * length(load(prop.velocity)) * TICK_S)
    store(prop.velocity, along(scale(load(prop.velocity), kept), DOWN, gravity_mps2 * TICK_S))
    store(prop.spin, scale(load(prop.spin), kept))


@kernel
def _apart_m(prop: PropRecord, cars: Array[Car]) -> float:
    """The horizontal distance to the nearest car."""
    apart_m = math.inf
    for car in cars:
        x, y, _ = sub(load(car.position), load(prop.position))
        apart_m = min(apart_m, length((x, y, 0.0)))
    return apart_m


@kernel
def _travel_m(body: Record, solid: Solid) -> float:
    return (length(load(body.velocity)) + 0.5 * length(load(body.spin)) * solid.radius_m) * TICK_S


@kernel
def _may_touch(body: Record, solid: Solid, prop: PropRecord, other: Solid, within_m: float) -> bool:
    place, there = load(body.position), load(prop.position)
    offset, near_m = sub(place, there), solid.radius_m + other.radius_m + within_m + NEAR_M
    if dot(offset, offset) > near_m * near_m:
        return False
    axes, other_axes = axes_of(body.orientation), axes_of(prop.orientation)
    return box_gap_m(solid, place, axes, other, there, other_axes) < within_m + NEAR_M


@kernel
def _enlist(number: int, count: int, links: Array[Link], active: Array[Active]) -> int:
    if links[number].listed:
        return count
    links[number].listed, active[count].solid = True, number
    return count + 1


@kernel
def _root(links: Array[Link], number: int) -> int:
    while links[number].island != number:
        links[number].island = links[links[number].island].island
        number = links[number].island
    return number


@kernel
def _copy_motion(source: Record, target: Record) -> None:
    store(target.position, load(source.position))
    store(target.velocity, load(source.velocity))
    store(target.spin, load(source.spin))
    for part in range(4):
        target.orientation[part] = source.orientation[part]


@kernel
def _mark_runs(centre: Vector, reach_m: float, nodes: Array[Node], runs: NDArray[np.bool_]) -> None:
    extent = (reach_m, reach_m, reach_m)
    low, high = sub(centre, extent), add(centre, extent)
    index = next_in_box(nodes, 0, low, high)
    while index < len(nodes):
        runs[nodes[index].triangle // RUN_TRIANGLES] = True
        index = next_in_box(nodes, index + 1, low, high)
