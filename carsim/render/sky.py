"""The sky and the mountains on the horizon, both infinitely far away."""

import moderngl
import numpy as np
from numpy.typing import NDArray

from carsim.render import textures
from carsim.render.gpu import Resources
from carsim.render.palette import SUN
from carsim.world.meshes import Points, faceted, points, sheet

RANGES = ((0.075, 0.85, 70), (0.115, 0.55, 56), (0.15, 0.3, 44))
"""Near to far: the highest peak as a slope from the eye, how clear of haze it is, and peaks."""


class Sky:
    def __init__(self, resources: Resources) -> None:
        self._clouds = resources.texture(textures.clouds())
        self._clouds.filter = moderngl.LINEAR, moderngl.LINEAR
        dome, peaks = resources.buffer(_dome()), resources.buffer(_mountains())
        self._dome = resources.array(resources.program("sky"), dome, "3f", "in_direction")
        self._mountains = resources.array(
            resources.program("mountains"), peaks, "3f 2f 1f", "in_direction", "in_tone", "in_depth"
        )

    def draw(self) -> None:
        """Call it after drawing everything solid, so that only the remaining pixels are shaded."""
        self._mountains.render()
        self._clouds.use(0)
        self._dome.render()


def _dome() -> NDArray[np.float32]:
    around = np.linspace(0, 2 * np.pi, 25)[:, None]
    above = np.radians([-90, -34, -22, -12, -6, -2, 0, 2, 5, 9, 14, 20, 28, 38, 52, 70, 90])
    grid = points(np.cos(around) * np.cos(above), np.sin(around) * np.cos(above), np.sin(above))
    mesh = sheet(grid, -grid)
    return mesh.vertices[mesh.faces].astype(np.float32)


def _mountains() -> NDArray[np.float32]:
    random = np.random.default_rng(5)
    ranges = []
    for index, (height, clearness, peaks) in enumerate(RANGES):
        mesh = faceted(_ridge(random, height, peaks))
        inward = -np.sign((mesh.normals * mesh.vertices * (1, 1, 0)).sum(axis=1, keepdims=True))
        sunlit = np.clip(0.1 + 1.1 * (mesh.normals * inward) @ SUN, 0, 1)
        extras = points(sunlit, clearness, 1 - 1e-6 * (len(RANGES) + 1 - index))
        ranges.append(np.hstack([mesh.vertices, extras]))
    return np.concatenate(ranges).astype(np.float32)


def _ridge(random: np.random.Generator, height: float, peaks: int) -> Points:
    """A ring of triangles from a jagged crest down to the horizon."""
    count = 2 * peaks
    around = (np.arange(count) + random.uniform(-0.35, 0.35, (3, count))) * 2 * np.pi / count
    swell = sum(np.sin(waves * around[0] + random.uniform(0, 7)) for waves in (3, 5, 8, 13, 21))
    crest = height * np.clip(0.48 + 0.13 * swell + random.uniform(-0.1, 0.1, count), 0.05, 1)
    rise = crest * np.stack([np.ones(count), random.uniform(0.3, 0.65, count), np.zeros(count)])
    out = np.array([[1.0], [0.95], [0.9]]) + random.uniform(-0.02, 0.02, (3, count))
    grid = points(out * np.cos(around), out * np.sin(around), rise * out)
    beside = np.roll(grid, -1, axis=1)
    a, b, c, d = grid[:-1], beside[:-1], beside[1:], grid[1:]
    return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)
