"""Measures meshes without the code under test."""

from functools import cache

import numpy as np

from carsim.world.gym_file import built_in_gyms, load_gym


def face_normals(mesh):
    a, b, c = mesh.vertices[mesh.faces].transpose(1, 0, 2)
    across = np.cross(b - a, c - a)
    return across / np.linalg.norm(across, axis=1, keepdims=True)


def degrees_between(one, other):
    return np.degrees(
        np.arctan2(np.linalg.norm(np.cross(one, other), axis=-1), np.vecdot(one, other))
    )


def heights(mesh, x, y):
    """The heights at which a vertical line meets the mesh."""
    east = (mesh.vertices[:, 0] - x)[mesh.faces.T]
    near = mesh.faces[(east.min(axis=0) < 1e-3) & (east.max(axis=0) > -1e-3)]
    a, b, c = mesh.vertices[near].transpose(1, 0, 2) - (x, y, 0)
    weights = np.stack([np.cross(p, q)[:, 2] for p, q in ((b, c), (c, a), (a, b))])
    total = weights.sum(axis=0)
    hit = (np.abs(total) > 1e-9) & (weights * total >= -1e-9 * total**2).all(axis=0)
    return (weights * np.stack([a, b, c])[..., 2]).sum(axis=0)[hit] / total[hit]


def ground_under(gym, x, y, z):
    """The height and the piece of the ground at or just below a point. A later piece wins."""
    found = [
        (round(float(height), 6), order)
        for order, piece in enumerate(gym.pieces)
        if piece.solid
        for height in heights(piece.mesh, x, y)
        if height < z + 1
    ]
    height, order = max(found)
    return height, gym.pieces[order]


@cache
def gyms_with_gravity():
    """Only in these can a car stand."""
    return [name for name in built_in_gyms() if load_gym(name).rules.gravity_mps2 > 0]
