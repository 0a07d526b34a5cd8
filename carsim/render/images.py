"""The textures of users' meshes on the GPU."""

from collections.abc import Collection

import moderngl
import numpy as np

from carsim.meshes.parts import TextureImage
from carsim.render.gpu import Resources
from carsim.render.paints import SHADOW_FROM, Coating

IMAGE_UNIT = 6


class Images:
    """Each is uploaded when it is first drawn."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._textures: dict[tuple[TextureImage, bool], moderngl.Texture] = {}

    def bind(self, program: moderngl.Program, coating: Coating, *, for_shadow: bool) -> None:
        """Sets the uniforms of base_color.glsl, if the program has them."""
        if "cutoff" in program:
            program["cutoff"] = SHADOW_FROM if coating.blended and for_shadow else coating.cutoff
        if coating.texture and "image" in program:
            if (key := (coating.texture, coating.cutoff > 0)) not in self._textures:
                self._textures[key] = self._uploaded(*key)
            program["image"] = IMAGE_UNIT
            self._textures[key].use(IMAGE_UNIT)

    def keep_only(self, images: Collection[TextureImage | None]) -> None:
        for key in [key for key in self._textures if key[0] not in images]:
            self._textures.pop(key).release()

    def release(self) -> None:
        self.keep_only(())

    def _uploaded(self, image: TextureImage, with_alpha: bool) -> moderngl.Texture:
        pixels = image.pixels
        if with_alpha:  # Colours are multiplied by it, or unseen texels would tint the edges.
            pixels = pixels.copy()
            pixels[..., :3] = (pixels[..., :3] * pixels[..., 3:].astype(np.uint16) + 127) // 255
        texture = Resources(self._ctx).texture(pixels)
        texture.repeat_x = texture.repeat_y = image.repeat
        if not image.smooth:
            texture.anisotropy = 1.0  # or some drivers blend the colours of a palette anyway
            texture.filter = moderngl.NEAREST_MIPMAP_NEAREST, moderngl.NEAREST
        return texture
