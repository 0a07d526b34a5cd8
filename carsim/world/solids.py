"""Closed convex meshes for props, and their inertia."""

import math

import numpy as np

from carsim.errors import InputError
from carsim.world import shapes
from carsim.world.gym import Mesh
from carsim.world.meshes import Points, doubled_areas, faceted, joined, points, polygons, sheet

SIDES = 24
HULL_DIRECTIONS = 64
"""A mesh's hull keeps the furthest vertex in this many directions, and along each axis."""


def cone(radius_m: float, height_m: float) -> Mesh:
    side = shapes.cone(radius_m, height_m)
    rim = side.vertices[side.vertices[:, 2] == 0.0][:-1]
    return joined([polygons(rim[::-1]), side])


def barrel(radius_m: float, height_m: float) -> Mesh:
    cos, sin = _circle()
    bottom, top = (points(radius_m * cos, radius_m * sin, z) for z in (-height_m / 2, height_m / 2))
    side = sheet(np.stack([bottom, top]), points(cos, sin, 0))
    return joined([polygons(bottom[:0:-1], top[:-1]), side])


def ball(radius_m: float) -> Mesh:
    cos, sin = _circle()
    half = slice(SIDES // 2 + 1)
    outward = points(sin[half, None] * cos, sin[half, None] * sin, cos[half, None])
    return sheet(radius_m * outward, outward)


def convex_hull(mesh: Mesh) -> Mesh:
    from scipy.spatial import ConvexHull, QhullError  # Slow to import, and few gyms need it.

    vertices = mesh.vertices
    steps = np.arange(HULL_DIRECTIONS) + 0.5
    height, around = 1 - 2 * steps / HULL_DIRECTIONS, steps * math.pi * (3 - math.sqrt(5))
    out = np.sqrt(1 - height**2)
    spiral = points(out * np.cos(around), out * np.sin(around), height)
    directions = np.vstack([spiral, np.eye(3), -np.eye(3)]) / np.ptp(vertices, axis=0)
    corners = vertices[np.unique([np.argmax(vertices @ direction) for direction in directions])]
    try:
        hull = ConvexHull(corners)
    except QhullError:
        raise InputError("the mesh is flat. Give it some thickness.") from None
    triangles = corners[hull.simplices]
    inward = (doubled_areas(triangles) * hull.equations[:, :3]).sum(axis=1) < 0
    triangles[inward] = triangles[inward, ::-1]
    return faceted(triangles)


def is_solid(mesh: Mesh) -> bool:
    """Whether it has some volume, and few enough triangles for a hull."""
    return len(mesh.faces) <= SIDES**2 and bool(_volumes(mesh.vertices[mesh.faces]).sum() > 1e-12)


def centre_of_mass(solid: Mesh) -> Points:
    inside = solid.vertices.mean(axis=0)
    corners = solid.vertices[solid.faces] - inside
    volumes = _volumes(corners)
    centre: Points = np.round(inside + volumes @ corners.sum(axis=1) / (4 * volumes.sum()), 9)
    return centre


def inertia_per_kg(solid: Mesh) -> Points:
    """The moments of inertia about the axes of its frame."""
    corners = solid.vertices[solid.faces]
    volumes = _volumes(corners)
    squares = volumes @ ((corners**2).sum(axis=1) + corners.sum(axis=1) ** 2) / (20 * volumes.sum())
    inertia: Points = squares.sum() - squares
    return inertia


def _volumes(corners: Points) -> Points:
    """The volume of the tetrahedron from the origin to each triangle."""
    volumes: Points = np.abs((doubled_areas(corners) * corners[:, 0]).sum(axis=1)) / 6
    return volumes


def _circle() -> tuple[Points, Points]:
    angles = np.linspace(0, math.tau, SIDES + 1)
    return np.cos(angles).round(15), np.sin(angles).round(15)
