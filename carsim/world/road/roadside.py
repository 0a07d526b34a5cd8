"""Places trees, rocks, posts and plants, for both drawing and collisions.

The seed depends only on the road and the chunk, so a chunk is the same whenever it is loaded.
Users' recordings and scores rely on this. Drawing one more random number, or changing their order,
moves everything that is placed afterward.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.world.gym import Mesh
from carsim.world.meshes import Points, faceted
from carsim.world.road.land import ROWS, Land
from carsim.world.road.models import SOLID_TO_M, VARIANTS, solid_faces
from carsim.world.road.plan import VERGE_M
from carsim.world.road.signs import sign_places, signs_of

CLEAR_M = VERGE_M + 5.0
"""The smallest distance from a trunk to the road's edge. It leaves room for the widest crown."""
SIMPLE_BEYOND_M = 55.0
"""Trees this far from the road have fewer faces. No car gets there, so they are not solid."""
POST_EVERY = 5
"""The number of stations from one post to the next."""
POST_OUT_M = 1.9

Indices = NDArray[np.intp]


class Group(NamedTuple):
    """Copies of one model. Each array has a row for each copy."""

    model: str
    places: Points
    """Relative to the land's origin."""
    sizes: Points
    rows: Indices
    """The row of the land that each copy stands in."""
    tints: Points
    """From 0 to 1, to vary the colour."""
    variants: Indices


def solid_mesh(land: Land) -> Mesh:
    """The solid parts of everything beside the road, in world space."""
    faces = [
        solid_faces(model)[variants] * sizes[:, None, None, None] + places[:, None, None]
        for model, places, sizes, _, _, variants in roadside_of(land, plants=False)
        if model in SOLID_TO_M
    ]
    return faceted(np.concatenate([each.reshape(-1, 3, 3) for each in faces]) + land.origin)


def roadside_of(land: Land, plants: bool = True) -> Iterator[Group]:
    """Without `plants`, it leaves out the bushes and the grass."""
    random = np.random.default_rng([land.seed % 2**64, land.number % 2**64])
    snow = land.nearness("ice")
    yield from _trees(land, random, snow, 44, CLEAR_M, 60.0)
    yield from _trees(land, random, snow, 70, 60.0, 290.0)
    yield _sign_poles(land)

    rows = np.repeat(np.arange(2, ROWS - 1, POST_EVERY), 2)
    places = land.beside(rows.astype(float), np.resize([-POST_OUT_M, POST_OUT_M], len(rows)))
    yield _group("post", places, np.ones(len(rows)), rows, np.zeros(len(rows)))

    rocks = 8 + round(26 * land.nearness("bumpy").mean())
    kinds = [("rock", rocks, 11.5, 30.0, 2.0)]
    kinds += [("bush", 14, 11.0, 24.0, 1.3), ("tuft", 90, 1.8, VERGE_M, 1.2)] * plants
    for model, count, from_m, to_m, largest in kinds:
        rows, places, _ = _scattered(land, random, count, from_m, to_m)
        tints = random.random(len(rows))
        yield _group(model, places, random.uniform(0.6, largest, len(rows)), rows, tints)


def _trees(
    land: Land, random: np.random.Generator, snow: Points, count: int, from_m: float, to_m: float
) -> Iterator[Group]:
    rows, places, gaps_m = _scattered(land, random, count, from_m, to_m)
    x, y, _ = (places + land.origin).T
    phase = land.seed % 97
    woods = np.sin(x / 47 + phase + 2 * np.sin(y / 71)) + np.sin(y / 39 + 2 * np.sin(x / 113))
    kept = woods + random.uniform(-0.8, 0.8, len(rows)) > -0.45
    conifer = np.sin(x / 170 + y / 130 + phase) + 2 * snow[rows] > random.normal(size=len(x))
    far = gaps_m > SIMPLE_BEYOND_M
    sizes = np.where(far, 1.35, 1.0) * random.uniform(0.7, 1.35, len(rows))
    tints = np.where(conifer, random.random(len(rows)), random.random(len(rows)))
    for kind, placed in (("", kept & ~far), ("far ", kept & far)):
        for name, which in (("pine", placed & conifer), ("oak", placed & ~conifer)):
            yield _group(kind + name, places[which], sizes[which], rows[which], tints[which])


def _sign_poles(land: Land) -> Group:
    signs = signs_of(land)
    feet, aheads, rights = sign_places(land, signs)
    apart = 0.3 * rights * np.array([sign.width_m for sign in signs])[:, None]
    places = (np.stack([-apart, apart], axis=1) + (feet + 0.2 * aheads)[:, None]).reshape(-1, 3)
    sizes = np.repeat([sign.foot_m + 0.3 for sign in signs], 2)
    rows = np.array([sign.row for sign in signs], np.intp).repeat(2)
    return Group("pole", places, sizes, rows, np.zeros(len(rows)), np.arange(len(rows)) % 2)


def _scattered(
    land: Land, random: np.random.Generator, count: int, from_m: float, to_m: float
) -> tuple[Indices, Points, Points]:
    """Random places from `from_m` to `to_m` beside the road: rows, positions and gaps to the road.

    Places that are too near another part of the road are left out.
    """
    rows = random.uniform(0, ROWS - 1, count)
    out_m = from_m + (to_m - from_m) * random.random(count) ** 1.4
    places = land.beside(rows, out_m * random.choice([-1, 1], count))
    if from_m < VERGE_M:
        return rows.astype(np.intp), places, out_m
    gaps_m = land.gaps_m(places)
    clear = gaps_m >= min(from_m, CLEAR_M)
    return rows[clear].astype(np.intp), places[clear], gaps_m[clear]


def _group(model: str, places: Points, sizes: Points, rows: Indices, tints: Points) -> Group:
    return Group(model, places, sizes, rows, tints, np.arange(len(rows)) % VARIANTS)
