"""The line that a track's laps follow."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class TrackCourse:
    """A track's centre line, in driving order. Each array has a row for each point."""

    points: NDArray[np.float64]
    """(n, 3), on the road and a few metres apart. A closed course doesn't repeat its first."""
    normals: NDArray[np.float64]
    """(n, 3), of unit length: which way is up from the road."""
    widths_m: NDArray[np.float64]
    """From edge to edge, with any kerbs."""
    gaps: NDArray[np.bool_]
    """True where there is no road between this point and the next."""
    closed: bool
    gates_m: tuple[float, ...]
    """How far along the points each timing gate is, in rising order.

    The first is the start. On a closed course it is 0, and is the finish too. On an open one
    the last is the finish. The others divide a lap into sectors.
    """

    @property
    def along_m(self) -> NDArray[np.float64]:
        """How far along each point is. A closed course has one more: its first point again."""
        line = np.vstack([self.points, self.points[:1]]) if self.closed else self.points
        return np.append(0.0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum())
