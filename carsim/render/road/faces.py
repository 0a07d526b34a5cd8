"""Which of a chunk's points are joined into the triangles that are drawn."""

from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from carsim.world.road.land import (
    COLUMNS,
    LEFT_SHOULDER,
    LEFT_VERGE,
    RIGHT_SHOULDER,
    RIGHT_VERGE,
    ROWS,
)


@cache
def triangles(part: str, coarse: bool) -> NDArray[np.int32]:
    """Indices into a chunk's points, for its "roadway" or for the "terrain" on both sides of it.

    Columns far from the road skip rows, since slivers are slow to draw and nothing drives there.
    """
    strides = []
    for column in range(COLUMNS):
        beyond = max(RIGHT_VERGE - column, column - LEFT_VERGE, 0)
        strides.append(max((1, 2, 4, 8)[min(beyond, 3)], 4 if coarse else 1))
    faces = []
    for right, left in pairwise(range(COLUMNS)):
        if (RIGHT_SHOULDER <= right < LEFT_SHOULDER) != (part == "roadway"):
            continue
        a = b = 0
        while min(a, b) < ROWS - 1:
            corners = [b * COLUMNS + left, a * COLUMNS + right]
            # Where both step alike, the diagonal is that of the solid ground.
            if a + strides[right] < b + strides[left]:
                a += strides[right]
                faces.append([*corners, a * COLUMNS + right])
            else:
                b += strides[left]
                faces.append([*corners, b * COLUMNS + left])
    return np.array(faces, np.int32)
