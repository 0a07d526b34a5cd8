"""Builds, joins and places triangle meshes."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from carsim.world.gym import Mesh, Point

Points = NDArray[np.float64]
F = TypeVar("F", np.float32, np.float64)

MIN_AREA_M2 = 1e-12
"""A smaller triangle has no reliable normal."""


def points(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Points:
    """Coordinates broadcast together, with x, y and z on a new last axis."""
    return np.stack(np.broadcast_arrays(x, y, z), axis=-1, dtype=np.float64)


def faceted(triangles: Points) -> Mesh:
    """Flat triangles from their corners, (n, 3, 3). Those without area are left out."""
    across = doubled_areas(triangles)
    lengths = np.linalg.norm(across, axis=1)
    keep = lengths > 2 * MIN_AREA_M2
    vertices = triangles[keep].reshape(-1, 3)
    normals = np.repeat(across[keep] / lengths[keep, None], 3, axis=0)
    return Mesh(vertices, normals, np.arange(len(vertices), dtype=np.int32).reshape(-1, 3))


def has_area(triangles: Points) -> NDArray[np.bool_]:
    return np.asarray(np.linalg.norm(doubled_areas(triangles), axis=1) > 2 * MIN_AREA_M2)


def upright(rows: NDArray[F], up: str) -> NDArray[F]:
    """Converts points or directions from a file whose `up` is "y" or "z" to z up."""
    if up == "z":
        return rows
    turned = rows.take((0, 2, 1), axis=-1)
    turned[..., 1] *= -1
    return turned


def fan(outline: ArrayLike) -> Points:
    """A triangle fan. The polygon's first corner must be able to see all the others."""
    corners = np.asarray(outline, dtype=np.float64)
    triangles = np.empty((len(corners) - 2, 3, 3))
    triangles[:, 0], triangles[:, 1], triangles[:, 2] = corners[0], corners[1:-1], corners[2:]
    return triangles


def polygons(*outlines: ArrayLike) -> Mesh:
    """Flat faces, each given anticlockwise as seen from outside."""
    return faceted(np.concatenate([fan(outline) for outline in outlines]))


@lru_cache(maxsize=64)
def grid_faces(rows: int, columns: int) -> NDArray[np.int32]:
    """Two triangles for each quad of a grid of points, row by row. The array is shared."""
    index = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    faces = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    faces.flags.writeable = False
    return faces


def sheet(grid: Points, normals: Points) -> Mesh:
    """A smooth surface through a grid of points, (rows, columns, 3), facing as its normals do."""
    vertices, faces = grid.reshape(-1, 3), grid_faces(*grid.shape[:2])
    normals = np.broadcast_to(normals, grid.shape).reshape(-1, 3)
    normals = normals / np.linalg.norm(normals, axis=1, keepdims=True)
    across = doubled_areas(vertices[faces])
    if np.vdot(across, normals[faces[:, 0]]) < 0:
        faces = faces[:, ::-1]
    return Mesh(vertices, normals, faces[np.linalg.norm(across, axis=1) > 2 * MIN_AREA_M2])


def joined(meshes: Sequence[Mesh]) -> Mesh:
    starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes[:-1])])
    faces = [mesh.faces + start for mesh, start in zip(meshes, starts, strict=True)]
    return Mesh(
        np.concatenate([mesh.vertices for mesh in meshes]),
        np.concatenate([mesh.normals for mesh in meshes]),
        np.concatenate(faces, dtype=np.int32),
    )


def split_long_edges(
    rows: Points, faces: NDArray[np.integer], focus: Points, longest_m: float, growth: float
) -> tuple[Points, NDArray[np.intp], NDArray[np.intp]]:
    """Halves each edge that is too long for its distance from the focus, until none is.

    An edge may be `longest_m` long, or `growth` times that distance. The rule depends only on the
    edge, so neighbouring triangles agree and no crack opens.

    A vertex's row is its position, and then any values to interpolate. Returns the rows, the
    faces, and for each face the index of the one that it was cut from.
    """
    sources, done = np.arange(len(faces)), []
    while True:
        start, end = rows[faces, :3], rows[faces[:, (1, 2, 0)], :3]
        edges = np.linalg.norm(end - start, axis=2)
        away = np.linalg.norm((start + end) / 2 - focus, axis=2)
        edges[edges <= np.maximum(growth * away, longest_m)] = 0
        long = edges.any(axis=1)
        done.append((faces[~long], sources[~long]))
        if not long.any():
            kept, cut_from = (np.concatenate(part) for part in zip(*done, strict=True))
            return rows, kept.astype(np.intp), cut_from
        a, b, c = faces[np.flatnonzero(long), (edges[long].argmax(axis=1) + np.c_[:3]) % 3]
        middle = len(rows) + np.arange(len(a))
        rows = np.vstack([rows, (rows[a] + rows[b]) / 2])
        faces = np.vstack([np.column_stack([a, middle, c]), np.column_stack([middle, b, c])])
        sources = np.tile(sources[long], 2)


def mirrored(mesh: Mesh) -> Mesh:
    """With left and right swapped."""
    flip = (1.0, -1.0, 1.0)
    return Mesh(mesh.vertices * flip, mesh.normals * flip, mesh.faces[:, ::-1].copy())


def moved(mesh: Mesh, offset: ArrayLike) -> Mesh:
    return replace(mesh, vertices=mesh.vertices + np.asarray(offset))


def turned(mesh: Mesh, rotation_deg: Point) -> Mesh:
    """The mesh rotated about its origin by roll, pitch and yaw, in the same order as a car."""
    if not any(rotation_deg):
        return mesh
    transposed = rotation_matrix(rotation_deg).T
    look = mesh.appearance
    if look and look.normals is not None:
        look = replace(look, normals=(look.normals @ transposed).astype(np.float32))
    return Mesh(mesh.vertices @ transposed, mesh.normals @ transposed, mesh.faces, look)


def rotation_matrix(rotation_deg: Point) -> Points:
    (cr, sr), (cp, sp), (cy, sy) = map(cos_sin, rotation_deg)
    roll = np.array([[1, 0, 0], [0, cr, -sr], [0, sr, cr]])
    pitch = np.array([[cp, 0, sp], [0, 1, 0], [-sp, 0, cp]])
    yaw = np.array([[cy, -sy, 0], [sy, cy, 0], [0, 0, 1]])
    return np.asarray(yaw @ pitch @ roll)


def quaternion_of(rotation_deg: Point) -> tuple[float, float, float, float]:
    """The rotation of `turned` as a quaternion: x, y, z, w."""
    (cr, sr), (cp, sp), (cy, sy) = (cos_sin(angle_deg / 2) for angle_deg in rotation_deg)
    return (
        sr * cp * cy - cr * sp * sy,
        cr * sp * cy + sr * cp * sy,
        cr * cp * sy - sr * sp * cy,
        cr * cp * cy + sr * sp * sy,
    )


def cos_sin(angle_deg: float) -> tuple[float, float]:
    """Cosine and sine. They are exact at right angles, so that rotated pieces meet exactly."""
    cos, sin = math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))
    return (float(round(cos)), float(round(sin))) if angle_deg % 90 == 0 else (cos, sin)


def doubled_areas(triangles: Points) -> Points:
    """Each triangle's normal, as long as twice its area."""
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
