"""How much work goes into a picture."""

import math
from dataclasses import dataclass

import moderngl

from carsim.errors import InputError
from carsim.render.gpu import is_software

AUTOMATIC = "auto"
MODEST_RENDERERS = (
    "intel",
    "mali",
    "adreno",
    "v3d",
    "svga3d",
    "virgl",
    "radeon graphics",
    "radeon(tm) graphics",
)
"""Built into a processor or lent to a virtual machine."""
_HEIGHTS = (1800, 1440, 1260, 1080, 900, 810, 720, 630, 540, 486, 414, 360)
_FEWER_PIXELS = tuple(height * height * 16 // 9 for height in _HEIGHTS)


@dataclass(frozen=True)
class Quality:
    name: str
    resolution: float = 1.0
    """Pixels drawn for each one shown, along a side. 2 smooths edges."""
    most_pixels: int = 9_000_000
    """A larger picture is drawn with this many, and stretched."""
    fewer_pixels: tuple[int, ...] = _FEWER_PIXELS
    """What a window falls back to, step by step, when its frames are slow."""
    slow_fps: float = 45.0
    """Under this frame rate they count as slow."""
    fxaa: bool = True
    fine_textures: bool = True
    soft_light: bool = True
    """Ambient occlusion, soft edges to shadows, and a car's true outline in its own."""
    sun_map_size: int = 2048
    prop_map_size: int = 2048
    detail_m: float = 280.0
    """How far away posts, rocks and grass still show beside the road."""

    def resolutions(self, width: int, height: int) -> list[float]:
        """Pixels drawn for each one shown, along a side: the best, then each coarser step."""
        steps = []
        for pixels in (self.most_pixels, *(n for n in self.fewer_pixels if n < self.most_pixels)):
            affordable = math.sqrt(pixels / (width * height))
            # Less than the full excess would only blur.
            steps.append(self.resolution if affordable >= self.resolution else min(affordable, 1.0))
        return list(dict.fromkeys(steps))

    @property
    def switches(self) -> dict[str, bool]:
        """What shaders may test with `#if`."""
        return {"FINE_TEXTURES": self.fine_textures, "SOFT_LIGHT": self.soft_light}


LOW = Quality(
    "low",
    most_pixels=864 * 486,
    slow_fps=33.0,
    fxaa=False,
    fine_textures=False,
    soft_light=False,
    sun_map_size=1536,
    prop_map_size=1024,
    detail_m=130.0,
)
MEDIUM = Quality("medium")
HIGH = Quality("high", resolution=2.0, sun_map_size=4096, prop_map_size=4096)

QUALITIES = {quality.name: quality for quality in (LOW, MEDIUM, HIGH)}
CHOICES = (AUTOMATIC, *QUALITIES)


def choose_quality(name: str, ctx: moderngl.Context) -> Quality:
    """The quality for one of CHOICES. The automatic one goes by what does the drawing."""
    if name not in CHOICES:
        raise InputError(f'Unknown quality "{name}". Choose from {", ".join(CHOICES)}.')
    if name != AUTOMATIC:
        return QUALITIES[name]
    if is_software(ctx):
        return LOW
    renderer = ctx.info["GL_RENDERER"].lower()
    return MEDIUM if any(maker in renderer for maker in MODEST_RENDERERS) else HIGH
