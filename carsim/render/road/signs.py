"""Which signs a chunk has, and where: warnings, chevrons and kilometre boards."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.render.palette import LOOKS
from carsim.render.road.land import CONTEXT, ROWS, Land
from carsim.render.road.models import copies
from carsim.render.road.sign_faces import ACROSS, FACES, WARNINGS
from carsim.world.meshes import Points

LAYOUT = ("3f 2f", "in_position", "in_place")
WARNING_STATIONS = 36
"""How far ahead of its cause a warning stands: 90 m."""
CHEVRON_RADIUS_M = 95.0
CHEVRON_EVERY = 4
SHARP_CREST = 0.006
"""In 1/m. At 40 m/s the road falls away faster than the car does."""

_CORNERS = np.array([(0, 1), (1, 1), (1, 0), (0, 1), (1, 0), (0, 0)])
"""Rightward and downward on a face."""


class Sign(NamedTuple):
    faces: tuple[str, ...]
    """Side by side."""
    row: int
    side: int
    """1 is left of the road, and -1 right."""
    height_m: float
    """Of a face."""
    foot_m: float
    """From the ground to its lower edge."""


def signs_of(land: Land) -> Iterator[Sign]:
    around = land.around
    likes = land.likes.argmax(axis=1)
    crest = around["crest"] > SHARP_CREST
    for row in range(ROWS - 1):
        here, ahead = CONTEXT + row, CONTEXT + row + WARNING_STATIONS
        faces = []
        if likes[ahead] != likes[ahead - 1] and (like := list(LOOKS)[likes[ahead]]) in WARNINGS:
            faces.append(like)
        if crest[ahead] and not crest[ahead - 1]:
            faces.append("crest")
        if faces:
            yield from (Sign(tuple(faces), row, side, 3.0, 2.0) for side in (-1, 1))
        curvature = around["curvature"][here]
        if row % CHEVRON_EVERY == 1 and abs(curvature) * CHEVRON_RADIUS_M > 1:
            yield Sign(("chevron",), row, -1 if curvature > 0 else 1, 1.7, 0.9)
    kilometre, rest_m = divmod(round(land.stations["distance_m"][0]), 1000)
    if kilometre > 0 and not rest_m:
        yield from (Sign((*str(kilometre), "km"), 0, side, 2.2, 3.0) for side in (-1, 1))


def sign_vertices(land: Land) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Those of the faces, and those of the poles that they stand on."""
    boards, poles = [np.zeros((0, 5))], [np.zeros((0, 8), np.float32)]
    for sign in signs_of(land):
        widths = [sign.height_m * _share(face) for face in sign.faces]
        out_m = sign.side * (3.2 + sum(widths) / 2)
        foot = land.beside(np.array([float(sign.row)]), np.array([out_m]))[0]
        # Square to the road a little way back, which is where it is read from.
        heading = land.around["heading_rad"][CONTEXT + sign.row - 8]
        ahead = np.array([math.cos(heading), math.sin(heading), 0.0])
        right = np.array([ahead[1], -ahead[0], 0.0])
        corner = foot - right * sum(widths) / 2 + (0, 0, sign.foot_m + sign.height_m)
        for face, width_m in zip(sign.faces, widths, strict=True):
            places = corner + _CORNERS @ [right * width_m, (0, 0, -sign.height_m)]
            boards.append(np.hstack([places, _texels(face, sign.side)]))
            corner = corner + right * width_m
        legs = foot + 0.2 * ahead + np.outer([-0.3, 0.3], right * sum(widths))
        poles.append(copies("pole", legs, sign.foot_m + 0.3, (0, 0, 0)))
    return np.vstack(boards).astype(np.float32), np.vstack(poles)


def _share(face: str) -> float:
    """How much of its square a face takes up."""
    return 0.64 if face.isdigit() else 1.0


def _texels(face: str, side: int) -> Points:
    row, column = divmod(FACES.index(face), ACROSS)
    mirror = -1 if face == "chevron" and side > 0 else 1
    within = (_CORNERS - 0.5) * (mirror * _share(face), 1) * 0.97 + 0.5
    return np.asarray((within + np.array([column, row])) / ACROSS)
