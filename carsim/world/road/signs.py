"""Which signs a chunk has, and where: warnings, chevrons and kilometre boards."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from carsim.world.meshes import Points, points
from carsim.world.road.land import CONTEXT, ROWS, Land

WARNINGS = ("ice", "dirt", "bumpy", "crest")
WARNING_STATIONS = 36
"""How many stations before a hazard its warning stands: 90 m."""
CHEVRON_RADIUS_M = 95.0
CHEVRON_EVERY = 4
SHARP_CREST = 0.006
"""In 1/m. At 40 m/s the road falls away faster than the car does."""


class Sign(NamedTuple):
    faces: tuple[str, ...]
    """The sign's faces, which are side by side."""
    row: int
    side: int
    """1 is left of the road, and -1 right."""
    height_m: float
    """The height of one face."""
    foot_m: float
    """From the ground to its lower edge."""

    @property
    def width_m(self) -> float:
        return self.height_m * sum(map(face_share, self.faces))


def face_share(face: str) -> float:
    """How much of its square a face takes up."""
    return 0.64 if face.isdigit() else 1.0


def signs_of(land: Land) -> list[Sign]:
    return list(_signs(land))


def sign_places(land: Land, signs: Sequence[Sign]) -> tuple[Points, Points, Points]:
    """For each sign: the ground below its middle, the direction of view, and the viewer's right."""
    rows = np.array([sign.row for sign in signs], np.intp)
    out_m = np.array([sign.side * (3.2 + sign.width_m / 2) for sign in signs])
    # Face the road a little way back, where the driver reads the sign.
    heading = land.around["heading_rad"][CONTEXT + rows - 8]
    cosine, sine = np.cos(heading), np.sin(heading)
    return land.beside(rows.astype(float), out_m), points(cosine, sine, 0), points(sine, -cosine, 0)


def _signs(land: Land) -> Iterator[Sign]:
    likes, curvatures = land.likes.tolist(), land.around["curvature"].tolist()
    crest = (land.around["crest"] > SHARP_CREST).tolist()
    for row in range(ROWS - 1):
        curvature, ahead = curvatures[CONTEXT + row], CONTEXT + row + WARNING_STATIONS
        faces = []
        if likes[ahead] != likes[ahead - 1] and likes[ahead] in WARNINGS:
            faces.append(likes[ahead])
        if crest[ahead] and not crest[ahead - 1]:
            faces.append("crest")
        if faces:
            yield from (Sign(tuple(faces), row, side, 3.0, 2.0) for side in (-1, 1))
        if row % CHEVRON_EVERY == 1 and abs(curvature) * CHEVRON_RADIUS_M > 1:
            yield Sign(("chevron",), row, -1 if curvature > 0 else 1, 1.7, 0.9)
    kilometre, rest_m = divmod(round(land.stations["distance_m"][0]), 1000)
    if kilometre > 0 and not rest_m:
        yield from (Sign((*str(kilometre), "km"), 0, side, 2.2, 3.0) for side in (-1, 1))
