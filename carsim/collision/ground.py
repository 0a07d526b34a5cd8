"""The solid triangles of a gym, as kernels search them."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from carsim.collision.bvh import Node, build_tree, next_on_ray
from carsim.compiler import Records, entry, kernel
from carsim.errors import InputError
from carsim.records import Array, Array2D, Array3D, Struct, Vector3
from carsim.vector import (
    UP,
    Vector,
    along,
    cross,
    dot,
    highest,
    load,
    lowest,
    scale,
    store,
    sub,
    unit,
)
from carsim.world.gym import Piece
from carsim.world.roughness import class_scale

COPLANAR_M = 1e-6
"""If two triangles are this close, the later one wins."""


class Triangle(Struct):
    a: Vector3
    b: Vector3
    c: Vector3
    normal: Vector3
    normal_a: Vector3
    normal_b: Vector3
    normal_c: Vector3
    roughness: float  # a multiple of class A
    surface: int


class Hit(NamedTuple):
    distance_m: float
    normal: Vector
    surface: int
    """Index into the gym's surfaces."""


class Ground(NamedTuple):
    nodes: Records
    triangles: Records


def build_ground(pieces: Iterable[Piece]) -> Ground:
    """Triangles keep their order, but those without area are left out."""
    solid = [piece for piece in pieces if piece.solid]
    most, count = sum(len(piece.mesh.faces) for piece in solid), 0
    triangles: Records = np.empty(most, Triangle.dtype)
    bounds = np.empty((2, most, 3))
    for piece in solid:
        # Copy to one type and layout, or Numba would compile again for each kind of array.
        vertices = np.array(piece.mesh.vertices, np.float64, order="C")
        normals = np.array(piece.mesh.normals, np.float64, order="C")
        faces: Records = np.array(piece.mesh.faces, np.int64, order="C")
        first = count
        if len(faces) and not 0 <= faces.min() <= faces.max() < min(len(vertices), len(normals)):
            raise InputError(f"A {piece.kind} piece has a face with a vertex that doesn't exist.")
        count = _fill(triangles, bounds, count, vertices, normals, faces)
        triangles["roughness"][first:count] = class_scale(piece.roughness)
        triangles["surface"][first:count] = piece.surface
    return Ground(build_tree(bounds[0, :count], bounds[1, :count]), triangles[:count])


def join_grounds(grounds: Sequence[Ground]) -> Ground:
    # Join them as plain numbers, since NumPy copies records slowly, field by field.
    nodes = [
        ground.nodes.view(np.int64).reshape(-1, Node.dtype.itemsize // 8) for ground in grounds
    ]
    joined = np.concatenate(nodes).reshape(-1).view(Node.dtype)
    starts = np.cumsum([0, *(len(ground.triangles) for ground in grounds[:-1])])
    joined["triangle"] += np.repeat(starts, [len(part) for part in nodes])
    triangles = np.concatenate([ground.triangles.view(np.int64) for ground in grounds])
    return Ground(joined, triangles.view(Triangle.dtype))


@entry
def _fill(
    triangles: Array[Triangle],
    bounds: Array3D[np.float64],
    count: int,
    vertices: Array2D[np.float64],
    normals: Array2D[np.float64],
    faces: Array2D[np.int64],
) -> int:
    for face in faces:
        a, b, c = load(vertices[face[0]]), load(vertices[face[1]]), load(vertices[face[2]])
        across = cross(sub(b, a), sub(c, a))
        if dot(across, across) > 1e-24:
            triangle = triangles[count]
            store(triangle.a, a)
            store(triangle.b, b)
            store(triangle.c, c)
            store(triangle.normal, unit(across))
            store(triangle.normal_a, load(normals[face[0]]))
            store(triangle.normal_b, load(normals[face[1]]))
            store(triangle.normal_c, load(normals[face[2]]))
            store(bounds[0, count], lowest(lowest(a, b), c))
            store(bounds[1, count], highest(highest(a, b), c))
            count += 1
    return count


@kernel
def weights_of(triangle: Triangle, point: Vector) -> Vector:
    """Barycentric weights of a point's projection. All are positive inside the triangle."""
    a, normal = load(triangle.a), load(triangle.normal)
    ab, ac, offset = sub(load(triangle.b), a), sub(load(triangle.c), a), sub(point, a)
    area = dot(cross(ab, ac), normal)
    of_b, of_c = dot(cross(offset, ac), normal) / area, dot(cross(ab, offset), normal) / area
    return (1.0 - of_b - of_c, of_b, of_c)


@kernel
def covers(triangle: Triangle, point: Vector) -> bool:
    weights = weights_of(triangle, point)
    return min(weights[0], weights[1], weights[2]) > -1e-9


@kernel
def smooth_normal(triangle: Triangle, point: Vector, facing: Vector) -> Vector:
    """The interpolated normal at a point, flipped to the side of `facing`."""
    of_a, of_b, of_c = weights_of(triangle, point)
    normal = along(scale(load(triangle.normal_a), of_a), load(triangle.normal_b), of_b)
    normal = unit(along(normal, load(triangle.normal_c), of_c))
    face = load(triangle.normal)
    if abs(dot(normal, face)) < 0.9:
        normal = face
    return scale(normal, math.copysign(1.0, dot(normal, face) * dot(face, facing)))


@entry
def cast_ray(
    nodes: Array[Node], triangles: Array[Triangle], origin: Vector, direction: Vector, reach: float
) -> tuple[float, Vector, int]:
    """The nearest hit's distance in lengths of `direction`, its normal, and its surface.

    The surface is -1 for a miss.
    """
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
