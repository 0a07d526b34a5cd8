"""The simple solids that bodies are put together from."""

import numpy as np
from numpy.typing import ArrayLike

from carsim.render.space import UP, cross, unit
from carsim.world.gym import Mesh, Point
from carsim.world.meshes import Points, moved, points, sheet, turned
from carsim.world.shapes import box


def block(centre: Point, size: Point, pitch_deg: float = 0.0) -> Mesh:
    return moved(turned(box(*size), (0, pitch_deg, 0)), centre)


def pebble(centre: Point, size: Point, roundness: float = 0.45, pitch_deg: float = 0.0) -> Mesh:
    """A superellipsoid: nearly a box at a low roundness, and a ball at 1."""
    rise, around = np.linspace(-np.pi / 2, np.pi / 2, 9)[:, None], np.linspace(0, 2 * np.pi, 17)
    ball = points(np.cos(rise) * np.cos(around), np.cos(rise) * np.sin(around), np.sin(rise))
    ball, half = ball.round(12), np.array(size) / 2
    grid, normals = (np.sign(ball) * np.abs(ball) ** power for power in (roundness, 2 - roundness))
    return moved(turned(sheet(grid * half, normals / half), (0, pitch_deg, 0)), centre)


def lathed(start: ArrayLike, end: ArrayLike, *outline: ArrayLike, sides: int = 14) -> Mesh:
    """A surface of revolution. Each outline point is a fraction along the axis, and a radius."""
    span = np.subtract(end, start, dtype=np.float64)
    along = unit(span)
    first = unit(cross(along, UP), np.array([1.0, 0.0, 0.0]))
    around = np.linspace(0, 2 * np.pi, sides + 1)[:, None, None]
    outward = np.cos(around) * first + np.sin(around) * cross(along, first)
    # Each corner is doubled, so that it stays sharp.
    shares, radii = np.repeat(np.array(outline, np.float64), 2, axis=0)[1:-1].T[..., None]
    run, flare = (np.repeat(each[1::2] - each[::2], 2, axis=0) for each in (shares, radii))
    normals = outward * run * np.linalg.norm(span) - along * flare
    return sheet(np.asarray(start) + shares * span + outward * radii, normals)


def tube(start: ArrayLike, end: ArrayLike, radius_m: float) -> Mesh:
    """With open ends."""
    return lathed(start, end, (0, radius_m), (1, radius_m), sides=7)


def drum(start: ArrayLike, end: ArrayLike, radius_m: float) -> Mesh:
    return lathed(start, end, (0, 0), (0, radius_m), (1, radius_m), (1, 0))


def curve(x: Points, knots: ArrayLike) -> Points:
    """A line through the knots (x, value), with its corners rounded off."""
    along, values = np.array(knots).T
    reach = np.minimum(0.2, np.minimum(x - along[0], along[-1] - x))
    return np.asarray(np.interp(x + np.linspace(-1, 1, 9)[:, None] * reach, along, values).mean(0))
