"""The line that a track's laps follow."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class TrackCourse:
    """A track's centre line, in driving order. Each array has a row for each point."""

    points: NDArray[np.float64]
    """(n, 3): on the road, a few metres apart. A closed course doesn't repeat its first point."""
    normals: NDArray[np.float64]
    """(n, 3): the road's unit normals."""
    widths_m: NDArray[np.float64]
    """From edge to edge, with any kerbs."""
    gaps: NDArray[np.bool_]
    """True where there is no road between this point and the next."""
    closed: bool
    gates_m: tuple[float, ...]
    """The distance of each timing gate along the points, in increasing order.

    The first gate is the start. On a closed course it is at 0, and is also the finish. On an open
    course the last gate is the finish. The other gates divide a lap into sectors.
    """

    @property
    def along_m(self) -> NDArray[np.float64]:
        """The distance of each point along the course. A closed course adds its total length."""
        line = np.vstack([self.points, self.points[:1]]) if self.closed else self.points
        return np.append(0.0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum())
