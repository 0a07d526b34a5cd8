"""The scene's own colour and depth, which it can read back and draw at any resolution."""

import math
from typing import NamedTuple

import moderngl

from carsim.render.gpu import Resources, picture_texture, set_uniform
from carsim.render.quality import Quality
from carsim.render.view import View


class _Attachments(NamedTuple):
    color: moderngl.Texture
    solid: moderngl.Framebuffer
    flat: moderngl.Framebuffer


class SceneBuffer:
    def __init__(self, resources: Resources, quality: Quality) -> None:
        self._ctx, self._quality = resources.ctx, quality
        self._sized = resources.keep(Resources(resources.ctx))
        self._largest: int = resources.ctx.info["GL_MAX_TEXTURE_SIZE"]
        self._picture = resources.whole_viewport("copy")
        self._occlusion = resources.whole_viewport("occlusion") if quality.soft_light else None
        self._fxaa = resources.whole_viewport("fxaa") if quality.fxaa else None
        self._make((1, 1))

    @property
    def solid(self) -> moderngl.Framebuffer:
        return self._sheets[0].solid

    @property
    def flat(self) -> moderngl.Framebuffer:
        """The same colours without the depth, which is then free to be read."""
        return self._sheets[0].flat

    @property
    def _color(self) -> moderngl.Texture:
        return self._sheets[0].color

    def fit(self, width: int, height: int, coarser: int) -> None:
        """Takes the size that the quality gives a viewport, this many steps below its best."""
        resolution = self._quality.resolutions(width, height)[: coarser + 1][-1]
        resolution = min(resolution, self._largest / max(width, height))
        size = max(round(width * resolution), 1), max(round(height * resolution), 1)
        if size != self._color.size:
            self._make(size)

    def begin(self) -> None:
        """Clears the depths alone, since the sky fills whatever nothing else does."""
        self._depths_alone.clear()
        self.solid.use()

    def occlude(self, view: View) -> None:
        """Darkens the creases of what is drawn so far, if the quality has soft light."""
        if self._occlusion:
            width, height = self._color.size
            focal = 0.5 / math.tan(math.radians(view.fov_deg) / 2)
            set_uniform(self._occlusion.program, "focal", (focal * height / width, focal))
            self._ctx.enable_only(moderngl.BLEND)
            self._ctx.blend_func = moderngl.DST_COLOR, moderngl.ZERO
            self.flat.use()
            self.depth.use(0)
            self._occlusion.render()
            self.solid.use()

    def smooth(self) -> None:
        """Applies FXAA to what is drawn so far, if the quality has it. Lines come after."""
        if self._fxaa:
            self._ctx.enable_only(moderngl.NOTHING)
            self._color.use(0)
            self._sheets.reverse()
            self.flat.use()
            self._fxaa.render()
            self.solid.use()

    def show(self, framebuffer: moderngl.Framebuffer) -> None:
        framebuffer.use()
        size = self._color.size
        if framebuffer.glo and framebuffer.size == size and framebuffer.viewport == (0, 0, *size):
            # In software a plain copy is 5 ms quicker than drawing the picture again.
            framebuffer.ctx.copy_framebuffer(framebuffer, self.flat)
        else:
            self._color.use(0)
            self._picture.render()

    def _make(self, size: tuple[int, int]) -> None:
        self._sized.release()
        ctx, keep = self._sized.ctx, self._sized.keep
        self.depth = keep(ctx.depth_texture(size))
        self.depth.compare_func = ""
        self._depths_alone = keep(ctx.framebuffer(depth_attachment=self.depth))
        self._sheets: list[_Attachments] = []
        for _ in range(2 if self._fxaa else 1):
            color = keep(picture_texture(ctx, size))
            solid, flat = keep(ctx.framebuffer(color, self.depth)), keep(ctx.framebuffer(color))
            self._sheets.append(_Attachments(color, solid, flat))
