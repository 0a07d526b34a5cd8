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
    resolution: float
    """Pixels drawn for each one shown, along a side: 2 smooths edges, below 1 is faster."""


LOW = Quality("low", resolution=1.0)
MEDIUM = Quality("medium", resolution=1.0)
HIGH = Quality("high", resolution=2.0)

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
