"""Woods on the land around a track."""

from collections.abc import Iterator

import numpy as np

from carsim.world.built import Section
from carsim.world.meshes import Points, faceted
from carsim.world.road.models import VARIANTS, part_faces, solid_faces
from carsim.world.track.curves import Indices, Mask
from carsim.world.track.land import TrackLand
from carsim.world.track.ribbon import Ribbon

MAX_TREES = 5000
CLEAR_M = 7.0
"""From the verge to the nearest trunk."""
NEAR_M, FAR_M = 22.0, 110.0
"""Beyond NEAR_M, trees have fewer faces and are not solid. There are none beyond FAR_M."""
_BARK = (0.36, 0.25, 0.19)
_GREENS = {"pine": ((0.14, 0.40, 0.25), (0.19, 0.48, 0.27)), "oak": ((0.36, 0.58, 0.24),)}


def trees_on(
    land: TrackLand, ribbon: Ribbon, wooded: Mask, verge_m: float, count: int
) -> Iterator[Section]:
    places, out_m = _places(ribbon, wooded, verge_m, count)
    places[:, 2] = land.height_at(places)
    numbers = np.arange(len(places))
    sizes = ribbon.size * (0.75 + 0.6 * _scatter(numbers, 7))
    far, kinds = out_m > NEAR_M * ribbon.size, np.where(numbers % 5 == 0, "oak", "pine")

    def copies(faces: Points, chosen: Mask) -> Points:
        scales = (sizes * (1 + 0.35 * far))[chosen, None, None, None]
        moved = faces[numbers[chosen] % VARIANTS] * scales + places[chosen, None, None]
        triangles: Points = moved.reshape(-1, 3, 3)
        return triangles

    trunks = [copies(solid_faces(kind), ~far & (kinds == kind)) for kind in _GREENS]
    yield Section(faceted(np.concatenate(trunks)), "asphalt", _BARK)
    for kind, greens in _GREENS.items():
        for shade, green in enumerate(greens):
            chosen = (kinds == kind) & (numbers % len(greens) == shade)
            crowns = [copies(faces, chosen & ~far) for faces in part_faces(kind)[1:]]
            crowns.append(copies(part_faces(f"far {kind}")[0], chosen & far))
            yield Section(faceted(np.concatenate(crowns)), "asphalt", green, solid=False)


def _places(ribbon: Ribbon, wooded: Mask, verge_m: float, count: int) -> tuple[Points, Points]:
    """Up to `count` places in clumps, and how far each is from the nearest verge."""
    size, numbers = ribbon.size, np.arange(4 * count)
    samples = ribbon.sample_at(_scatter(numbers, 2) * ribbon.length_m)
    out_m = size * (CLEAR_M + (FAR_M - CLEAR_M) * _scatter(numbers, 3) ** 1.8)
    sides = np.where(_scatter(numbers, 5) < 0.5, -1, 1)
    places = ribbon.place(samples, sides * (ribbon.half_m[samples] + verge_m + out_m))
    x, y = places[:, :2].T / size
    woods = np.sin(x / 37 + 2 * np.sin(y / 61)) + np.sin(y / 29 + 2 * np.sin(x / 83))
    places = places[woods + 1.6 * _scatter(numbers, 11) > 0.3][: 2 * count]
    road = ribbon.spaced(min(0.25 / size, 5000 / ribbon.length_m))
    (east, north, _), edges_m = ribbon.middle[road].T, ribbon.half_m[road] + verge_m
    nearest = np.array(
        [(np.hypot(east - x, north - y) - edges_m).argmin() for x, y, _ in places], int
    )
    out_m = np.hypot(east[nearest] - places[:, 0], north[nearest] - places[:, 1]) - edges_m[nearest]
    clear = np.flatnonzero((out_m >= CLEAR_M * size) & wooded[road[nearest]])[:count]
    return places[clear], out_m[clear]


def _scatter(numbers: Indices, prime: int) -> Points:
    """Evenly spread numbers from 0 to 1. Unlike a random generator, no update can change them."""
    shares: Points = (numbers + 1) * prime**0.5 % 1.0
    return shares
