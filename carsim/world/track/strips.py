"""Meshes that run along a track, one quad from each row to the next."""

import numpy as np

from carsim.world.gym import Mesh
from carsim.world.meshes import MIN_AREA_M2, Points, doubled_areas, grid_faces
from carsim.world.track.curves import Mask


def strip(right: Points, left: Points, kept: Mask, normals: Points | None = None) -> Mesh:
    """A strip between two lines of points, (rows, 3), with only the quads that are `kept`.

    It faces up if `left` is on the left. `normals` is (rows, 2, 3). Without it, they are computed
    from the strip.
    """
    grid = np.stack([right, left], axis=1)
    faces = grid_faces(len(grid), 2)
    areas = doubled_areas(grid.reshape(-1, 3)[faces])
    if normals is None:
        quads = areas.reshape(-1, 2, 3).sum(axis=1)
        quads *= kept[:, None] / np.maximum(np.linalg.norm(quads, axis=1, keepdims=True), 1e-30)
        sums = np.pad(quads, ((1, 0), (0, 0))) + np.pad(quads, ((0, 1), (0, 0))) + (0, 0, 1e-12)
        normals = np.stack([sums / np.linalg.norm(sums, axis=1, keepdims=True)] * 2, axis=1)
    has_area = np.linalg.norm(areas, axis=1) > 2 * MIN_AREA_M2
    mesh = Mesh(grid.reshape(-1, 3), normals.reshape(-1, 3), faces)
    return part_of(mesh, kept.repeat(2) & has_area)


def part_of(mesh: Mesh, kept: Mask) -> Mesh:
    """With only these faces, and the vertices that they use."""
    used, faces = np.unique(mesh.faces[kept], return_inverse=True)
    return Mesh(mesh.vertices[used], mesh.normals[used], faces.reshape(-1, 3).astype(np.int32))


def run_ends(kept: Mask, closed: bool) -> Mask:
    """For each row, whether quads are kept on just one side of it."""
    padded = np.pad(kept, 1, "wrap" if closed else "constant")
    ends: Mask = padded[1:] != padded[:-1]
    return ends
