"""The textures of users' meshes on the GPU."""

from collections.abc import Collection

import moderngl
import numpy as np

from carsim.meshes.parts import TextureImage
from carsim.render.gpu import Resources

IMAGE_UNIT = 6


class Images:
    """Each is uploaded when it is first drawn."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._textures: dict[tuple[TextureImage, bool], moderngl.Texture] = {}

    def use(self, image: TextureImage, with_alpha: bool) -> None:
        """`with_alpha` multiplies the colours by it, or the unseen texels would tint the edges."""
        if (image, with_alpha) not in self._textures:
            self._textures[image, with_alpha] = self._uploaded(image, with_alpha)
        self._textures[image, with_alpha].use(IMAGE_UNIT)

    def keep_only(self, images: Collection[TextureImage | None]) -> None:
        for key in [key for key in self._textures if key[0] not in images]:
            self._textures.pop(key).release()

    def release(self) -> None:
        self.keep_only(())

    def _uploaded(self, image: TextureImage, with_alpha: bool) -> moderngl.Texture:
        pixels = image.pixels
        if with_alpha:
            pixels = pixels.copy()
            pixels[..., :3] = (pixels[..., :3] * pixels[..., 3:].astype(np.uint16) + 127) // 255
        texture = Resources(self._ctx).texture(pixels)
        texture.repeat_x = texture.repeat_y = image.repeat
        if not image.smooth:
            texture.anisotropy = 1.0  # or some drivers blend the colours of a palette anyway
            texture.filter = moderngl.NEAREST_MIPMAP_NEAREST, moderngl.NEAREST
        return texture
