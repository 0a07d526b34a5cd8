"""How much work goes into a picture."""

from dataclasses import dataclass

import moderngl

from carsim.errors import InputError
from carsim.render.gpu import is_software

AUTOMATIC = "auto"
MODEST_RENDERERS = ("intel", "mali", "adreno", "v3d", "svga3d", "virgl")
"""Built into a processor or lent to a virtual machine."""


@dataclass(frozen=True)
class Quality:
    name: str
    resolution: float = 1.0
    """Pixels drawn for each one shown, along a side. 2 smooths edges."""
    most_pixels: int = 9_000_000
    """A larger picture is drawn with this many, and stretched."""
    fewer_pixels: tuple[int, ...] = ()
    """What a window falls back to, step by step, when its frames are slow."""
    fxaa: bool = True
    fine_textures: bool = True
    soft_light: bool = True
    """Ambient occlusion, soft edges to shadows, and a car's true outline in its own."""
    sun_map_size: int = 2048
    prop_map_size: int = 2048
    detail_m: float = 280.0
    """How far away posts, rocks and grass still show beside the road."""

    @property
    def switches(self) -> dict[str, bool]:
        """What shaders may test with `#if`."""
        return {"FINE_TEXTURES": self.fine_textures, "SOFT_LIGHT": self.soft_light}


LOW = Quality(
    "low",
    most_pixels=864 * 486,
    fewer_pixels=(736 * 414, 640 * 360),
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
