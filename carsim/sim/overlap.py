"""Whether a box is free of the ground."""

from carsim.collision.bvh import Node, next_in_box
from carsim.collision.ground import Triangle
from carsim.compiler import kernel
from carsim.records import Array
from carsim.vector import FORWARD, UP, Axes, Vector, add, cross, dot, load, sub, to_local

_LEFT = (0.0, 1.0, 0.0)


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
    """By the separating axis theorem."""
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
