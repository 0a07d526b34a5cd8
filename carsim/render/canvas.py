"""The scene's own colour and depth, which it can read back and draw at any resolution."""

import moderngl
import numpy as np

from carsim.render.gpu import Resources

MAX_SUPERSAMPLED_PIXELS = 9_000_000


class Canvas:
    def __init__(self, resources: Resources) -> None:
        self._sized = resources.keep(Resources(resources.ctx))
        self._largest: int = resources.ctx.info["GL_MAX_TEXTURE_SIZE"]
        corners = resources.buffer(np.array([(0, 0), (1, 0), (0, 1), (1, 1)], np.float32))
        self._quad = resources.array(resources.program("canvas"), corners, "2f", "in_place")
        self._make((1, 1))

    def fit(self, width: int, height: int, resolution: float) -> None:
        """Takes the size of a viewport times `resolution`, unless that makes it huge."""
        if width * height * resolution**2 > MAX_SUPERSAMPLED_PIXELS:
            resolution = min(resolution, 1.0)
        resolution = min(resolution, self._largest / max(width, height))
        size = max(round(width * resolution), 1), max(round(height * resolution), 1)
        if size != self._color.size:
            self._make(size)

    def show(self, framebuffer: moderngl.Framebuffer) -> None:
        framebuffer.use()
        size = self._color.size
        if framebuffer.glo and framebuffer.size == size and framebuffer.viewport == (0, 0, *size):
            # In software a plain copy is 5 ms quicker than drawing the picture again.
            framebuffer.ctx.copy_framebuffer(framebuffer, self.flat)
        else:
            self._color.use(0)
            self._quad.render(moderngl.TRIANGLE_STRIP)

    def _make(self, size: tuple[int, int]) -> None:
        self._sized.release()
        ctx, keep = self._sized.ctx, self._sized.keep
        self._color = keep(ctx.texture(size, 4))
        self._color.repeat_x = self._color.repeat_y = False
        self.depth = keep(ctx.depth_texture(size))
        self.depth.compare_func = ""
        self.solid = keep(ctx.framebuffer(self._color, self.depth))
        self.flat = keep(ctx.framebuffer(self._color))
        """The same colours without the depth, which is then free to be read."""
