"""The car's shape: a mid-engined coupé of the standard size.

Its windows, lights and stripes are in car.glsl.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from carsim.car.size import STANDARD
from carsim.world.gym import Mesh, Point
from carsim.world.meshes import Points, joined, mirrored, moved, points, sheet, turned
from carsim.world.shapes import box

MOUNTS = tuple(
    (x * STANDARD.wheelbase_m, y * STANDARD.track_m, 0.0) for x in (0.5, -0.5) for y in (0.5, -0.5)
)
"""The wheels' centres at full compression."""
END_M = STANDARD.length_m / 2
FLOOR_M = -0.29
ARCH_RADIUS_M = 0.41
ARCH_CENTRE_M = -0.11
BODY_SLOT = 4
"""Slots 0 to 3 move with the wheels."""


class CarMaterial(IntEnum):
    BODY = 0
    CABIN = 1
    PAINT = 2
    TRIM = 3
    WHEEL = 4


def car_mesh() -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """Rows of position, normal, material and slot; and the triangles' indices."""
    wing = turned(box(0.34, 0.86, 0.03), (0, 9, 0))
    half = [
        (CarMaterial.CABIN, _cabin()),
        (CarMaterial.TRIM, moved(wing, (-1.93, 0.43, 0.66))),
        (CarMaterial.PAINT, _block((-1.94, 0.87, 0.66), (0.42, 0.025, 0.15))),  # the wing's end
        (CarMaterial.TRIM, _block((-1.86, 0.45, 0.52), (0.14, 0.03, 0.28))),  # its strut
        (CarMaterial.PAINT, _block((0.52, 0.90, 0.46), (0.09, 0.19, 0.08))),  # mirror
        (CarMaterial.TRIM, _block((0.53, 0.75, 0.435), (0.05, 0.2, 0.025))),  # its stalk
        (CarMaterial.BODY, _body()),
        *((CarMaterial.TRIM, moved(_liner(), (x, 0, ARCH_CENTRE_M))) for x, _, _ in MOUNTS[::2]),
        (
            CarMaterial.TRIM,
            _block((-0.02, 0.32, -0.06), (3.5, 0.64, 0.47)),
        ),  # floor and wheel wells
        (CarMaterial.TRIM, _block((-0.15, 0.32, 0.19), (3.1, 0.64, 0.16))),
        (CarMaterial.TRIM, _block((0.0, 0.47, -0.27), (1.76, 0.94, 0.06))),  # sill
        (CarMaterial.TRIM, _block((1.94, 0.32, -0.26), (0.42, 0.64, 0.03))),  # splitter
    ]
    parts = [(kind, BODY_SLOT, joined([mesh, mirrored(mesh)])) for kind, mesh in half]
    parts += [(CarMaterial.WHEEL, slot, _wheel()) for slot in range(len(MOUNTS))]
    whole = joined([mesh for _, _, mesh in parts])
    labels = np.repeat([part[:2] for part in parts], [len(p[2].vertices) for p in parts], axis=0)
    return np.hstack([whole.vertices, whole.normals, labels]).astype(np.float32), whole.faces


def _body() -> Mesh:
    """The left half, lofted through sections from tail to nose."""
    arch = ARCH_RADIUS_M * np.cos(np.linspace(np.pi, 0, 13))
    axle = STANDARD.wheelbase_m / 2
    ends = END_M - np.array([0.3, 0.2, 0.11, 0.05, 0.015])
    front = np.concatenate([[0.25, 0.55, 0.86], axle + arch, ends])
    x = np.concatenate([-front[::-1], [0.0], front])
    width = _curve(x, (-2.1, 0.80), (-1.9, 0.92), (-1.3, 0.98), (-0.2, 0.90), (0.5, 0.90),
                   (1.3, 0.96), (1.75, 0.90), (2.0, 0.76), (2.1, 0.58))  # fmt: skip
    shoulder = _curve(x, (-2.1, 0.38), (-1.3, 0.47), (-0.3, 0.38), (0.5, 0.36), (1.25, 0.42),
                      (1.7, 0.30), (2.1, 0.05))  # fmt: skip
    deck = _curve(x, (-2.1, 0.41), (-1.3, 0.44), (0.8, 0.39), (1.4, 0.31), (1.8, 0.2), (2.1, 0.06))
    floor = _curve(x, (-2.1, -0.17), (-1.7, FLOOR_M), (1.7, FLOOR_M), (2.1, -0.24))
    side = shoulder - floor
    outline = [
        (width - 0.05, floor),
        (width - 0.03, floor + 0.25 * side),
        (width, floor + 0.6 * side),
        (width - 0.005, floor + 0.78 * side),
        (width - 0.04, floor + 0.91 * side),
        (width - 0.11, shoulder - 0.01),
        (width * 0.78, shoulder),
        (width * 0.62, (shoulder + deck) / 2),
        (width * 0.45, deck - 0.01),
        (width * 0.2, deck),
        (width * 0, deck),
    ]
    grid = np.stack([points(x, y, z) for y, z in outline], axis=1)
    grid = np.concatenate([_cap(grid[0], -1)[::-1], grid, _cap(grid[-1], 1)])
    normals = _normals(grid)
    # The arches are cut after the normals are taken, so that the flanks stay smooth.
    within = ARCH_RADIUS_M**2 - (np.abs(grid[..., 0]) - axle) ** 2
    lip = np.where(within > 1e-6, ARCH_CENTRE_M + np.sqrt(np.abs(within)), -1)
    grid[:, :5, 2] = np.maximum(grid[..., 2], lip)[:, :5]
    return sheet(grid, normals)


def _cap(section: Points, sign: int) -> Points:
    """Sections that shrink to close one end."""
    middle = np.array([section[0, 0], 0, section[0, 2]])
    rings = ((0.96, 0.018), (0.88, 0.026), (0.001, 0.03))
    return np.array([middle + (section - middle) * s + (sign * out, 0, 0) for s, out in rings])


def _cabin() -> Mesh:
    x = np.linspace(-1.75, 1.02, 24)
    roof = _curve(x, (-1.75, 0.42), (-1.1, 0.66), (-0.6, 0.80), (-0.2, 0.83), (0.2, 0.79),
                  (0.6, 0.59), (1.02, 0.35))  # fmt: skip
    width = _curve(x, (-1.75, 0.52), (-0.9, 0.74), (0.0, 0.79), (0.6, 0.76), (1.02, 0.58))
    shares = ((1, 0), (0.92, 0.4), (0.82, 0.76), (0.75, 0.89), (0.62, 0.96), (0.3, 0.99), (0, 1))
    grid = np.stack([points(x, width * y, 0.32 + (roof - 0.32) * z) for y, z in shares], axis=1)
    return sheet(grid, _normals(grid))


def _liner() -> Mesh:
    """The inside of a wheel arch."""
    around = np.linspace(-0.3, np.pi + 0.3, 12)[:, None]
    cos, sin = np.cos(around), np.sin(around)
    grid = points((ARCH_RADIUS_M + 0.005) * cos, (0.6, 0.87), (ARCH_RADIUS_M + 0.005) * sin)
    return sheet(grid, points(-cos, 0, -sin))


def _wheel() -> Mesh:
    """Turned about y, with a dished rim on both sides."""
    radius, half = STANDARD.wheel_radius_m, STANDARD.wheel_width_m / 2
    side = np.array([(0.001, half - 0.02, 0, 1), (0.235, half - 0.01, -0.2, 1),
                     (0.26, half + 0.005, 0, 1), (radius - 0.025, half, 0.5, 1),
                     (radius, half - 0.035, 1, 0.2)])  # fmt: skip
    out, y, normal_out, normal_y = np.concatenate([side, side[::-1] * (1, -1, 1, -1)]).T
    around = np.linspace(0, 2 * np.pi, 25)[:, None]
    cos, sin = np.cos(around), np.sin(around)
    return sheet(
        points(out * cos, y, out * sin), points(normal_out * cos, normal_y, normal_out * sin)
    )


def _block(centre: Point, size: Point) -> Mesh:
    return moved(box(*size), centre)


def _curve(x: Points, *knots: ArrayLike) -> Points:
    """A line through the knots (x, value), with its corners rounded off."""
    along, values = np.array(knots).T
    reach = np.minimum(0.2, np.minimum(x - along[0], along[-1] - x))
    return np.asarray(np.interp(x + np.linspace(-1, 1, 9)[:, None] * reach, along, values).mean(0))


def _normals(grid: Points) -> Points:
    """Outward, for sections that run along +x and points that run up and over to the middle."""
    normals = np.cross(np.gradient(grid, axis=1), np.gradient(grid, axis=0))
    normals[:, -1, 1] = 0
    return normals
