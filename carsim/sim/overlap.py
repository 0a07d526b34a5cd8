"""Whether a box is free of the ground, and whether a point is inside it."""

import math

from carsim.collision.bvh import Node, next_in_box, next_on_ray
from carsim.collision.ground import Triangle, covers
from carsim.compiler import entry, kernel
from carsim.records import Array
from carsim.vector import FORWARD, UP, Axes, Vector, add, along, cross, dot, load, sub, to_local

_LEFT = (0.0, 1.0, 0.0)


@entry
def count_exits(
    nodes: Array[Node], triangles: Array[Triangle], origin: Vector, direction: Vector
) -> int:
    """The number of faces that an endless ray exits through, minus the number that it enters."""
    inverse, exits = (1.0 / direction[0], 1.0 / direction[1], 1.0 / (direction[2] + 1e-30)), 0
    index = next_on_ray(nodes, 0, origin, inverse, math.inf)
    while index < len(nodes):
        triangle = triangles[nodes[index].triangle]
        outward = dot(direction, load(triangle.normal))
        distance = dot(sub(load(triangle.a), origin), load(triangle.normal)) / outward
        if 0.0 <= distance < math.inf and covers(triangle, along(origin, direction, distance)):
            exits += 1 if outward > 0.0 else -1
        index = next_on_ray(nodes, index + 1, origin, inverse, math.inf)
    return exits


@entry
def check_box(
    nodes: Array[Node], triangles: Array[Triangle], centre: Vector, axes: Axes, half: Vector
) -> bool:
    """`meets_box`, for Python to call."""
    return meets_box(nodes, triangles, centre, axes, half)


@kernel
def meets_box(
    nodes: Array[Node], triangles: Array[Triangle], centre: Vector, axes: Axes, half: Vector
) -> bool:
    """Whether any triangle reaches into a box, which extends by `half` along each of its axes."""
    extent = (
        _reach(half, to_local(axes, FORWARD)),
        _reach(half, to_local(axes, _LEFT)),
        _reach(half, to_local(axes, UP)),
    )
    low, high = sub(centre, extent), add(centre, extent)
    index = next_in_box(nodes, 0, low, high)
    while index < len(nodes):
        triangle = triangles[nodes[index].triangle]
        a = to_local(axes, sub(load(triangle.a), centre))
        b = to_local(axes, sub(load(triangle.b), centre))
        c = to_local(axes, sub(load(triangle.c), centre))
        if not _is_apart((a, b, c), half):
            return True
        index = next_in_box(nodes, index + 1, low, high)
    return False


@kernel
def _is_apart(corners: Axes, half: Vector) -> bool:
    """Whether a triangle misses a box, by the separating axis theorem."""
    a, b, c = corners
    for axis in (FORWARD, _LEFT, UP):
        if _separates(axis, corners, half):
            return True
        for edge in (sub(b, a), sub(c, b), sub(a, c)):
            if _separates(cross(axis, edge), corners, half):
                return True
    return _separates(cross(sub(b, a), sub(c, a)), corners, half)


@kernel
def _separates(axis: Vector, corners: Axes, half: Vector) -> bool:
    a, b, c = dot(axis, corners[0]), dot(axis, corners[1]), dot(axis, corners[2])
    return max(min(a, b, c), -max(a, b, c)) > _reach(half, axis)


@kernel
def _reach(half: Vector, direction: Vector) -> float:
    return dot(half, (abs(direction[0]), abs(direction[1]), abs(direction[2])))
