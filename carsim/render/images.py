"""The textures of users' meshes on the GPU."""

from collections.abc import Iterable

import moderngl
import numpy as np

from carsim.meshes.parts import TextureImage
from carsim.render.gpu import Resources
from carsim.render.paints import SHADOW_FROM, Coating

IMAGE_UNIT = 6


class Images:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._textures: dict[tuple[TextureImage, bool], moderngl.Texture] = {}

    def hold(self, coatings: Iterable[Coating]) -> None:
        """Uploads what these need, and frees the rest."""
        wanted = {(each.texture, each.cutoff > 0) for each in coatings if each.texture}
        for key in self._textures.keys() - wanted:
            self._textures.pop(key).release()
        for key in wanted - self._textures.keys():
            self._textures[key] = self._uploaded(*key)

    def bind(self, program: moderngl.Program, coating: Coating, *, for_shadow: bool) -> None:
        """Sets the uniforms of base_color.glsl, if the program has them."""
        if coating.cutoff:
            program["cutoff"] = SHADOW_FROM if coating.blended and for_shadow else coating.cutoff
        if coating.texture and (coating.cutoff or not for_shadow):
            program["image"] = IMAGE_UNIT
            self._textures[coating.texture, coating.cutoff > 0].use(IMAGE_UNIT)

    def release(self) -> None:
        self.hold(())

    def _uploaded(self, image: TextureImage, with_alpha: bool) -> moderngl.Texture:
        pixels = image.pixels
        if with_alpha:  # Premultiply alpha, or transparent texels would tint the edges.
            pixels = pixels.copy()
            pixels[..., :3] = (pixels[..., :3] * pixels[..., 3:].astype(np.uint16) + 127) // 255
        texture = Resources(self._ctx).texture(pixels)
        texture.repeat_x = texture.repeat_y = image.repeat
        if not image.smooth:
            texture.anisotropy = 1.0  # or some drivers blend the colours of a palette anyway
            texture.filter = moderngl.NEAREST_MIPMAP_NEAREST, moderngl.NEAREST
        return texture
