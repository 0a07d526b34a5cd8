"""Leaves out the triangles that are out of view, for which software OpenGL pays in full."""

import numpy as np
from numpy.typing import NDArray

from carsim.render.space import Vector
from carsim.world.meshes import Points

SIZE = 8
"""Triangles that follow each other in a mesh are mostly neighbours, and are tested as one."""


class Clusters:
    def __init__(self, corners: NDArray[np.float32], counts: list[int]) -> None:
        """Takes (n, 3, 3) positions, in runs of these lengths."""
        runs = np.split(np.arange(3 * len(corners), dtype=np.int32), 3 * np.cumsum(counts)[:-1])
        # A run's last cluster is filled up with triangles that have no area.
        runs = [np.pad(run, (0, -len(run) % (3 * SIZE)), "edge") for run in runs]
        self.indices = np.concatenate(runs).reshape(-1, 3 * SIZE)
        self._starts = np.cumsum([0, *(len(run) // (3 * SIZE) for run in runs[:-1])])
        points = corners.reshape(-1, 3)[self.indices]
        low, high = points.min(axis=1), points.max(axis=1)
        self._boxes = np.vstack([(low + high).T / 2, (high - low).T / 2])

    def seen(self, eye: Vector, inward: Points) -> tuple[NDArray[np.int32], list[int]]:
        """Indices of what may be inside some planes through the eye, and the length of each run."""
        reach = np.hstack([inward, np.abs(inward)]).astype(np.float32) @ self._boxes
        within = (reach >= (inward @ eye)[:, None]).all(axis=0)
        counts = SIZE * np.add.reduceat(within, self._starts, dtype=int)
        return self.indices[within], counts.tolist()
