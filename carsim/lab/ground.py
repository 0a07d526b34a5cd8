"""The gyms that manoeuvres are driven in."""

from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from carsim.world.gym import Gym, Mesh, Piece
from carsim.world.gym_file import load_gym
from carsim.world.surfaces import Surface

ASPHALT = 0
"""Its index in every gym's surfaces."""


@cache
def built_in_gym(name: str) -> Gym:
    return load_gym(name)


@lru_cache(maxsize=8)
def proving_ground(surface: Surface | None = None) -> Gym:
    """`manoeuvres/ground.toml`, with this surface wherever it has asphalt."""
    if surface is None:
        return load_gym(Path(__file__).parent / "manoeuvres/ground.toml")
    gym = proving_ground(None)
    pieces = tuple(
        replace(piece, roughness=surface.roughness) if piece.surface == ASPHALT else piece
        for piece in gym.pieces
    )
    return replace(gym, pieces=pieces, surfaces=(surface, *gym.surfaces[1:]), digest="")


def open_ground(name: str, surface: Surface | None, *pieces: Piece) -> Gym:
    """The proving ground's level plane, with only these pieces on it."""
    gym = proving_ground(surface)
    return Gym(name, (gym.pieces[0], *pieces), gym.spawns[:1], gym.surfaces)


def strip(left: ArrayLike, right: ArrayLike) -> Mesh:
    """A level band between two rows of points."""
    vertices = np.stack([left, right], axis=1, dtype=np.float64).reshape(-1, 3)
    firsts = np.arange(0, len(vertices) - 2, 2)[:, None]
    faces = (firsts + np.array([0, 1, 2, 1, 3, 2])).reshape(-1, 3).astype(np.int32)
    return Mesh(vertices, np.tile([0.0, 0.0, 1.0], (len(vertices), 1)), faces)
