"""The solid triangles of a gym, as kernels search them."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from carsim.compiler import Record, Records, entry, kernel
from carsim.sim.bvh import NODE, build_tree, next_on_ray
from carsim.vector import UP, Vector, along, cross, dot, load, scale, sub, unit
from carsim.world.gym import Piece
from carsim.world.roughness import class_scale

TRIANGLE = np.dtype(
    [
        ("a", "f8", 3),
        ("b", "f8", 3),
        ("c", "f8", 3),
        ("normal", "f8", 3),
        ("normal_a", "f8", 3),
        ("normal_b", "f8", 3),
        ("normal_c", "f8", 3),
        ("roughness", "f8"),  # a multiple of class A
        ("surface", "i8"),
    ]
)

COPLANAR_M = 1e-6
"""Of two triangles this close, the later one counts."""


class Ground(NamedTuple):
    nodes: Records
    triangles: Records


def build_ground(pieces: Iterable[Piece]) -> Ground:
    parts = [_triangles(piece) for piece in pieces if piece.solid]
    triangles = np.concatenate([np.zeros(0, TRIANGLE), *parts])
    a, b, c = triangles["a"], triangles["b"], triangles["c"]
    nodes = build_tree(np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c))
    return Ground(nodes, triangles)


def join_grounds(grounds: Sequence[Ground]) -> Ground:
    # As plain numbers, since NumPy copies records field by field.
    nodes = [ground.nodes.view(np.int64).reshape(-1, NODE.itemsize // 8) for ground in grounds]
    joined = np.concatenate(nodes).reshape(-1).view(NODE)
    starts = np.cumsum([0, *(len(ground.triangles) for ground in grounds[:-1])])
    joined["triangle"] += np.repeat(starts, [len(part) for part in nodes])
    triangles = np.concatenate([ground.triangles.view(np.int64) for ground in grounds])
    return Ground(joined, triangles.view(TRIANGLE))


def _triangles(piece: Piece) -> Records:
    corners = piece.mesh.vertices[piece.mesh.faces]
    normal = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    size = np.linalg.norm(normal, axis=1)
    kept = size > 1e-12
    triangles = np.empty(np.count_nonzero(kept), TRIANGLE)
    normals = piece.mesh.normals[piece.mesh.faces[kept]]
    for corner, name in enumerate("abc"):
        triangles[name], triangles["normal_" + name] = corners[kept, corner], normals[:, corner]
    triangles["normal"] = normal[kept] / size[kept, None]
    triangles["roughness"], triangles["surface"] = class_scale(piece.roughness), piece.surface
    return triangles


@kernel
def weights_of(triangle: Record, point: Vector) -> Vector:
    """Barycentric weights of a point's projection. All are positive inside the triangle."""
    a, normal = load(triangle.a), load(triangle.normal)
    ab, ac, offset = sub(load(triangle.b), a), sub(load(triangle.c), a), sub(point, a)
    area = dot(cross(ab, ac), normal)
    of_b, of_c = dot(cross(offset, ac), normal) / area, dot(cross(ab, offset), normal) / area
    return (1.0 - of_b - of_c, of_b, of_c)


@kernel
def covers(triangle: Record, point: Vector) -> bool:
    weights = weights_of(triangle, point)
    return min(weights[0], weights[1], weights[2]) > -1e-9


@kernel
def smooth_normal(triangle: Record, point: Vector, facing: Vector) -> Vector:
    """The piece's own normal at a point, on the side of `facing`."""
    of_a, of_b, of_c = weights_of(triangle, point)
    normal = along(scale(load(triangle.normal_a), of_a), load(triangle.normal_b), of_b)
    normal = unit(along(normal, load(triangle.normal_c), of_c))
    face = load(triangle.normal)
    if abs(dot(normal, face)) < 0.9:
        normal = face
    return scale(normal, math.copysign(1.0, dot(normal, face) * dot(face, facing)))


@entry
def cast_ray(
    nodes: Records, triangles: Records, origin: Vector, direction: Vector, reach: float
) -> tuple[float, Vector, int]:
    """The nearest hit's distance, in lengths of `direction`, its normal, and its surface or -1."""
    inverse = (_reciprocal(direction[0]), _reciprocal(direction[1]), _reciprocal(direction[2]))
    nearest, found = reach, -1
    index = next_on_ray(nodes, 0, origin, inverse, reach)
    while index < len(nodes):
        number = nodes[index].triangle
        triangle = triangles[number]
        normal = load(triangle.normal)
        distance = dot(sub(load(triangle.a), origin), normal) / dot(direction, normal)
        margin = COPLANAR_M if number > found else -COPLANAR_M
        if 0.0 <= distance < nearest + margin:  # noqa: SIM102
            if covers(triangle, along(origin, direction, distance)):
                nearest, found = distance, number
        index = next_on_ray(nodes, index + 1, origin, inverse, nearest + COPLANAR_M)
    if found < 0:
        return reach, UP, -1
    point = along(origin, direction, nearest)
    normal = smooth_normal(triangles[found], point, scale(direction, -1.0))
    return nearest, normal, triangles[found].surface


@kernel
def _reciprocal(value: float) -> float:
    return 1.0 / math.copysign(max(abs(value), 1e-30), value)
