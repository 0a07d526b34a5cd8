"""Wheels that stand on props and on other cars, and push them."""

from carsim.car.ground import felt_velocity, look_below_m, mount_of, reaction_ns
from carsim.car.model import Model
from carsim.collision.bvh import Node
from carsim.collision.ground import Triangle
from carsim.collision.hull import TOUCH_CAR
from carsim.collision.solids import Solid, point_velocity
from carsim.collision.wheels import cast_tire, contact_normal
from carsim.compiler import Record, entry, kernel
from carsim.records import Array
from carsim.sim.prop_state import PropRecord
from carsim.sim.state import Car
from carsim.sim.tick import Context
from carsim.units import TICK_S
from carsim.vector import (
    Vector,
    add,
    along,
    axes_of,
    cross,
    dot,
    length,
    load,
    store,
    sub,
    to_local,
    to_world,
)

BEARING_SHARE = 0.1
BEARING_MPS = 2.0
"""A prop lighter than BEARING_SHARE of the car carries a wheel only while slower than this.

A slow prop is resting on the ground. A flying one would kick the car as if it were a kerb.
"""


@entry
def find_footings(
    cars: Array[Car],
    models: Array[Model],
    contexts: Array[Context],
    props: Array[PropRecord],
    solids: Array[Solid],
    nodes: Array[Node],
    triangles: Array[Triangle],
) -> None:
    """Finds the highest solid below each wheel. `find_ground` then compares it with the ground."""
    for index in range(len(cars)):
        car, model, own = cars[index], models[index], len(props) + index
        axes, look_m = axes_of(car.orientation), look_below_m(car, TICK_S)
        for number in range(len(solids)):
            solid, other = solids[number], max(number - len(props), 0)
            place = load(props[number].position if number < len(props) else cars[other].position)
            offset = sub(load(car.position), place)
            near_m = model.hull.radius_m + model.wheels[0].travel_m + look_m + solid.radius_m
            if number == own or dot(offset, offset) > near_m * near_m:
                continue
            if number >= len(props) and not car.touching & TOUCH_CAR:
                continue
            velocity, spin = load(cars[other].velocity), load(cars[other].spin)
            frame = axes_of(cars[other].orientation)
            if number < len(props):
                velocity, spin = load(props[number].velocity), load(props[number].spin)
                frame = axes_of(props[number].orientation)
            car_kg = solids[own].mass_kg
            if solid.mass_kg < BEARING_SHARE * car_kg and length(velocity) > BEARING_MPS:
                continue
            seen = (to_local(frame, axes[0]), to_local(frame, axes[1]), to_local(frame, axes[2]))
            centre, tree = to_local(frame, offset), nodes[solid.first_node : solid.last_node]
            for corner in range(4):
                wheel, settings = car.wheels[corner], model.wheels[corner]
                mount = to_local(frame, sub(mount_of(car, settings, axes), place))
                height, point, spoke, found = cast_tire(
                    centre, mount, wheel, settings, tree, triangles, seen, look_m
                )
                footing, reach_m = contexts[index].footings[corner], height + settings.travel_m
                if found < 0 or dot(load(triangles[found].normal), seen[2]) < 0.0:
                    continue
                if footing.solid and footing.reach_m >= reach_m:
                    continue
                normal = contact_normal(triangles[found], point, spoke, seen, settings.radius_m)
                point = add(place, to_world(frame, point))
                footing.solid, footing.reach_m = number + 1, reach_m
                store(footing.point, point)
                store(footing.normal, to_world(frame, normal))
                moving = point_velocity(place, velocity, spin, point)
                store(footing.velocity, felt_velocity(moving, solid.mass_kg, car_kg))


@entry
def press_footings(cars: Array[Car], props: Array[PropRecord], solids: Array[Solid]) -> None:
    """Gives each solid the impulses of the wheels on it."""
    for index in range(len(cars)):
        for corner in range(4):
            wheel, number = cars[index].wheels[corner], cars[index].stands_on[corner] - 1
            if not 0 <= number < len(solids):
                continue
            solid, point = solids[number], load(wheel.point)
            impulse = reaction_ns(wheel, solid.mass_kg, solids[len(props) + index].mass_kg, TICK_S)
            if number < len(props):
                _push(props[number], solid, point, impulse)
                props[number].moving, props[number].still_s = True, 0.0
            elif cars[index].touching & TOUCH_CAR:
                below = cars[number - len(props)]
                before = load(below.velocity)
                _push(below, solid, point, impulse)
                change = sub(load(below.velocity), before)  # a steady load, which is not an impact
                store(below.aimed_velocity, add(load(below.aimed_velocity), change))


@kernel
def _push(body: Record, solid: Solid, point: Vector, impulse_ns: Vector) -> None:
    axes = axes_of(body.orientation)
    x, y, z = to_local(axes, cross(sub(point, load(body.position)), impulse_ns))
    turn = (x / solid.inertia[0], y / solid.inertia[1], z / solid.inertia[2])
    store(body.velocity, along(load(body.velocity), impulse_ns, 1.0 / solid.mass_kg))
    store(body.spin, add(load(body.spin), to_world(axes, turn)))
