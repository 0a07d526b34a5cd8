"""The colours of the country, which change every few kilometres and around each surface."""

from typing import NamedTuple

import numpy as np

from carsim.world.meshes import Points
from carsim.world.road.land import Land
from carsim.world.surfaces import Color

SEASON_M = 2000.0
CHANGE_M = 400.0
SNOW: Color = (0.86, 0.88, 0.93)


class Season(NamedTuple):
    grass: Color
    meadow: Color
    """The lighter patches in the grass."""
    leaves: Color
    other_leaves: Color
    needles: Color


SEASONS = (
    Season((0.25, 0.50, 0.22), (0.52, 0.66, 0.25), (0.30, 0.58, 0.20), (0.62, 0.72, 0.20),
           (0.11, 0.38, 0.27)),
    Season((0.47, 0.50, 0.21), (0.78, 0.64, 0.28), (0.86, 0.27, 0.14), (0.95, 0.68, 0.14),
           (0.17, 0.36, 0.24)),
    Season((0.22, 0.44, 0.32), (0.54, 0.45, 0.62), (0.20, 0.48, 0.34), (0.80, 0.70, 0.26),
           (0.09, 0.31, 0.31)),
    Season((0.27, 0.55, 0.28), (0.55, 0.72, 0.34), (0.93, 0.52, 0.66), (0.95, 0.80, 0.84),
           (0.14, 0.44, 0.30)),
)  # fmt: skip

_FULL_SUN = (1.1, 1.14, 1.25)
"""About how much brighter than its paint the ground appears."""
_GROUNDS: dict[str, tuple[Color, Color]] = {
    "dirt": ((0.58, 0.52, 0.24), (0.80, 0.66, 0.36)),
    "bumpy": ((0.36, 0.45, 0.28), (0.56, 0.56, 0.42)),
    "ice": ((0.76, 0.82, 0.92), SNOW),
}
"""Grass and meadow colours beside each surface, which show from afar that it is coming."""


def colors_of(land: Land) -> Points:
    """(rows, the fields of a Season, 3)."""
    count, rest_m = np.divmod(np.maximum(land.stations["distance_m"], 0.0), SEASON_M)
    share = np.clip((rest_m - SEASON_M) / CHANGE_M + 1, 0, 1)[:, None, None]
    first = land.seed % len(SEASONS)
    now, coming = (
        np.array(SEASONS)[(count.astype(int) + first + n) % len(SEASONS)] for n in (0, 1)
    )
    colors: Points = now + (coming - now) * share
    if land.off_road.color:  # it replaces summer's green, and the other seasons follow
        colors[:, :2] += np.divide(land.off_road.color, _FULL_SUN) - np.mean(SEASONS[0][:2], axis=0)
    return colors.clip(0, 1)


def ground_colors(land: Land, out_m: Points) -> Points:
    """Grass and meadow for each point, given how far it is from the road: (rows, columns, 2, 3)."""
    colors = np.repeat(colors_of(land)[:, None, :2], out_m.shape[1], axis=1)
    # Terrain extends along y. Where the road does too, reduce the reach so it isn't too long.
    slant = np.sin(land.stations["heading_rad"][:, None]) ** 2
    reach = np.clip(1.3 - out_m * (1 + 2 * slant) / 150.0, 0, 1)
    for like, ground in _GROUNDS.items():
        colors += (ground - colors) * (land.nearness(like)[:, None] * reach)[..., None, None]
    return colors
