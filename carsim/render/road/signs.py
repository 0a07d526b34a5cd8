"""The boards of a chunk's signs. Their poles are drawn with the scenery."""

import numpy as np
from numpy.typing import NDArray

from carsim.render.road.sign_faces import ACROSS, FACES
from carsim.world.meshes import Points
from carsim.world.road.land import Land
from carsim.world.road.signs import face_share, sign_places, signs_of

LAYOUT = ("3f 2f", "in_position", "in_place")

_CORNERS = np.array([(0, 1), (1, 1), (1, 0), (0, 1), (1, 0), (0, 0)])
"""Rightward and downward on a face."""


def sign_vertices(land: Land) -> NDArray[np.float32]:
    boards, signs = [np.zeros((0, 5))], signs_of(land)
    feet, _, rights = sign_places(land, signs)
    for sign, foot, right in zip(signs, feet, rights, strict=True):
        corner = foot - right * sign.width_m / 2 + (0, 0, sign.foot_m + sign.height_m)
        for face in sign.faces:
            width_m = sign.height_m * face_share(face)
            places = corner + _CORNERS @ [right * width_m, (0, 0, -sign.height_m)]
            boards.append(np.hstack([places, _texels(face, sign.side)]))
            corner = corner + right * width_m
    return np.vstack(boards).astype(np.float32)


def _texels(face: str, side: int) -> Points:
    row, column = divmod(FACES.index(face), ACROSS)
    mirror = -1 if face == "chevron" and side > 0 else 1
    within = (_CORNERS - 0.5) * (mirror * face_share(face), 1) * 0.97 + 0.5
    return np.asarray((within + np.array([column, row])) / ACROSS)
