"""OpenGL without a window."""

import sys
from typing import Any, Self

import moderngl

from carsim.errors import DeviceError, InputError
from carsim.render.gpu import picture_texture
from carsim.render.picture import Pixels, read_pixels


class Offscreen:
    """A headless context with a framebuffer to draw into. Use it in a `with` block."""

    def __init__(self, width: int, height: int) -> None:
        backend: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
        try:
            self.ctx = moderngl.create_context(require=330, standalone=True, **backend)
        except Exception as error:  # glcontext raises nothing more specific
            raise DeviceError(
                f"Cannot start OpenGL 3.3 without a window ({error}). Install a graphics driver; "
                "on Debian: apt install libegl1 libgl1 libgl1-mesa-dri"
            ) from error
        limit = self.ctx.info["GL_MAX_RENDERBUFFER_SIZE"]
        if not (1 <= width <= limit and 1 <= height <= limit):
            self.ctx.release()
            raise InputError(f"Cannot draw {width}×{height} pixels. Give sides from 1 to {limit}.")
        self._color = picture_texture(self.ctx, (width, height))
        self.framebuffer = self.ctx.framebuffer(self._color)

    def pixels(self) -> Pixels:
        """What was drawn: (height, width, 3), top row first."""
        return read_pixels(self.framebuffer)

    def release(self) -> None:
        # Leaving the block unbinds the context. While it is bound, a window cannot bind its own.
        with self.ctx:
            self.framebuffer.release()
            self._color.release()
        self.ctx.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()
