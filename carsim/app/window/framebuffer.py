"""The framebuffer that a screen draws into, and its copy to the window."""

from typing import TYPE_CHECKING

import moderngl

from carsim.render.gpu import Resources, picture_texture

if TYPE_CHECKING:
    from pyglet.window import BaseWindow


class WindowFramebuffer:
    """The window's own framebuffer has a format that the driver picks, and is undefined where
    another window covers it. This one has neither fault."""

    def __init__(self, window: "BaseWindow", ctx: moderngl.Context) -> None:
        self._window, self._ctx = window, ctx
        self._resources = Resources(ctx)
        self._sized = self._resources.keep(Resources(ctx))
        self._copy = self._resources.whole_viewport("copy")
        self._make(self._size())

    def fit(self) -> None:
        """Follows the window's size."""
        if self.framebuffer.size != self._size():
            self._make(self._size())

    def present(self) -> None:
        screen = self._ctx.screen
        # moderngl would keep to the size that the window had when it opened.
        screen.viewport = screen.scissor = (0, 0, *self.framebuffer.size)
        screen.use()
        self._ctx.enable_only(moderngl.NOTHING)
        self._color.use(0)
        self._copy.render()  # in software this takes a tenth of the time of a blit
        self._window.flip()
        self.framebuffer.use()

    def release(self) -> None:
        self._resources.release()

    def _size(self) -> tuple[int, int]:
        width, height = self._window.get_framebuffer_size()
        return max(width, 1), max(height, 1)  # a minimised window may have none

    def _make(self, size: tuple[int, int]) -> None:
        self._ctx.screen.use()  # or moderngl would bind the freed one again
        self._sized.release()
        self._color = self._sized.keep(picture_texture(self._ctx, size))
        self._color.filter = moderngl.NEAREST, moderngl.NEAREST
        self.framebuffer = self._sized.keep(self._ctx.framebuffer(self._color))
        self.framebuffer.use()
