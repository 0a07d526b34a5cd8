"""Lines through the scene, of one width on screen however far away they are."""

from collections.abc import Sequence
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from carsim.render.gpu import Resources, set_uniform
from carsim.render.view import View
from carsim.world.surfaces import Color

HIDDEN_OPACITY = 0.3
"""Behind the ground or a car a path still shows, faintly."""


class PathLine(NamedTuple):
    segments: NDArray[np.float64]
    """(n, 2, 3): where each straight part starts and ends."""
    color: Color
    width: float = 0.006
    """As a share of the picture's height."""


class Paths:
    def __init__(self, resources: Resources) -> None:
        self._ctx = resources.ctx
        self._program = resources.program("path")
        self._buffer = resources.buffer(np.zeros((1, 10), np.float32))
        self._array = resources.array(
            self._program, self._buffer, "3f 3f 3f 1f/i",
            "in_start", "in_end", "in_color", "in_width",
        )  # fmt: skip

    def draw(self, paths: Sequence[PathLine], view: View, target: moderngl.Framebuffer) -> None:
        """Blends them over the bound target, each over those before it."""
        rows = [_rows(path, view) for path in paths if len(path.segments)]
        if not rows:
            return
        segments = np.concatenate(rows, dtype=np.float32)
        self._buffer.orphan(segments.nbytes)
        self._buffer.write(segments)
        self._ctx.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        target.depth_mask = False
        for test, opacity in ((">", HIDDEN_OPACITY), ("<=", 1.0)):
            self._ctx.depth_func = test
            set_uniform(self._program, "opacity", opacity)
            self._array.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(segments))
        target.depth_mask = True


def _rows(path: PathLine, view: View) -> NDArray[np.float64]:
    rows = np.empty((len(path.segments), 10))
    rows[:, :6] = (path.segments - view.eye).reshape(-1, 6)
    rows[:, 6:] = *path.color, path.width * np.tan(np.radians(view.fov_deg / 2))
    return rows
