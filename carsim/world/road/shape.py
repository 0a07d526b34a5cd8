"""The ground across a stretch of road: roadway, verges and terrain, as one grid of points.

Terrain extends from each verge along y, and not at a right angle to the road. Since x always
increases along a verge, the terrain's strips never overlap, however tight the turn.
"""

from collections.abc import Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.compiler import Records
from carsim.world.gym import Mesh, Piece, RoadSettings
from carsim.world.meshes import Points, grid_faces
from carsim.world.road.plan import VERGE_M
from carsim.world.surfaces import Surface

COLUMNS = 15
RIGHT_EDGE, LEFT_EDGE = 5, 9
SHOULDER_M = 1.5
OFF_ROAD = "grass"
"""The surface of verges and terrain. A gym that doesn't define it gets dirt."""

# Columns 3 to 11, from verge to verge. Each is at a share of the width, plus some metres.
_OF_WIDTH = np.array([-0.5, -0.5, -0.5, -0.25, 0.0, 0.25, 0.5, 0.5, 0.5])
_BEYOND_M = np.array([-VERGE_M, -SHOULDER_M, 0, 0, 0, 0, 0, SHOULDER_M, VERGE_M])
_BANKED = np.array([0.5, 1, 1, 1, 1, 1, 1, 1, 0.5])
_DITCH_M = np.array([0.35, 0, 0, 0, 0, 0, 0, 0, 0.35])
# Columns 0 to 2 and 12 to 14, and the verge that each starts from.
_TERRAIN, _FROM = [0, 1, 2, 12, 13, 14], [3, 3, 3, 11, 11, 11]
_OUT_M = np.array([-300.0, -110.0, -35.0, 35.0, 110.0, 300.0])
_FOLLOWS_ROAD = np.array([0.0, 0.5, 0.92, 0.92, 0.5, 0.0])
_RISE_M = np.array([30.0, 6.0, 0.5, 0.5, 6.0, 30.0])
_ROLLING_M = np.array([11.0, 6.0, 1.4, 1.4, 6.0, 11.0])
_WAVELENGTHS_M = np.array([[170.0], [430.0]])


class Sheet(NamedTuple):
    points: Points
    """(rows, COLUMNS, 3)."""
    normals: Points
    surfaces: NDArray[np.int64]
    """The surface of each quad: (rows - 1, COLUMNS - 1)."""


def sheet(
    stations: Records, settings: RoadSettings, surfaces: Sequence[Surface], seed: int
) -> Sheet:
    """The grid for all the stations except the first and the last."""
    centre, heading = stations["position"], stations["heading_rad"][:, None]
    left_m = stations["width_m"][:, None] * _OF_WIDTH + _BEYOND_M
    points = np.empty((len(stations), COLUMNS, 3))
    points[:, 3:12, 0] = centre[:, :1] - left_m * np.sin(heading)
    points[:, 3:12, 1] = centre[:, 1:2] + left_m * np.cos(heading)
    banking = np.tan(stations["bank_rad"])[:, None] * _BANKED
    points[:, 3:12, 2] = centre[:, 2:] + left_m * banking - _DITCH_M
    terrain = points[:, _FROM]
    waves = np.sin(terrain[:, None, :, 0] * (2 * np.pi / _WAVELENGTHS_M) + _phases(seed)).sum(
        axis=1
    )
    terrain[:, :, 1] += _OUT_M
    terrain[:, :, 2] *= _FOLLOWS_ROAD
    terrain[:, :, 2] += (_RISE_M + _ROLLING_M * waves) * min(settings.hills, 1.5)
    points[:, _TERRAIN] = terrain

    ahead, across = points[2:] - points[:-2], np.empty((len(stations) - 2, COLUMNS, 3))
    points = points[1:-1]
    across[:, 1:-1] = points[:, 2:] - points[:, :-2]
    across[:, [0, -1]] = points[:, [1, -1]] - points[:, [0, -2]]
    normals = np.cross(ahead, across)
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)

    names = [surface.name for surface in surfaces]
    quads = np.full(
        (len(points) - 1, COLUMNS - 1), names.index(OFF_ROAD if OFF_ROAD in names else "dirt")
    )
    quads[:, RIGHT_EDGE:LEFT_EDGE] = stations["surface"][1:-2, None]
    return Sheet(points, normals, quads)


def mesh(points: Points, normals: Points) -> Mesh:
    return Mesh(points.reshape(-1, 3), normals.reshape(-1, 3), grid_faces(*points.shape[:2]))


def pieces(ground: Sheet, surfaces: Sequence[Surface]) -> list[Piece]:
    rows, roadway = len(ground.points) - 1, ground.surfaces[:, RIGHT_EDGE]
    changes = [0, *(np.flatnonzero(np.diff(roadway)) + 1).tolist(), rows]
    blocks: list[tuple[str, int, int, int, int]] = [
        *(("terrain", 0, rows, *span) for span in ((0, 3), (11, 14))),
        *(("verge", 0, rows, *span) for span in ((3, RIGHT_EDGE), (LEFT_EDGE, 11))),
        *(("road", first, last, RIGHT_EDGE, LEFT_EDGE) for first, last in pairwise(changes)),
    ]
    found = []
    for kind, first, last, right, left in blocks:
        part, surface = (
            np.s_[first : last + 1, right : left + 1],
            int(ground.surfaces[first, right]),
        )
        shape = mesh(ground.points[part], ground.normals[part])
        found.append(Piece(kind, shape, surface, surfaces[surface].roughness))
    return found


def _phases(seed: int) -> Points:
    random = Random(f"{seed} terrain")
    return np.array([[random.uniform(0.0, 2 * np.pi) for _ in _OUT_M] for _ in _WAVELENGTHS_M])
