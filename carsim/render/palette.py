"""The scene's colours, in sRGB: a bright late afternoon. The light's are in shaders/frame.glsl."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from carsim.render.space import unit
from carsim.world.surfaces import Color

SUN = unit(np.array([-0.56, 0.54, 0.63]))
"""The direction to the sun. It is behind a car that drives along x, so the shadow is in view."""


class Puff(NamedTuple):
    """One particle of what a tire throws up."""

    life_s: float
    radius_m: float
    rise_mps2: float
    kick_mps: float = 1.0
    """Away from the ground."""
    streak_s: float = 0.0
    often: float = 1.0
    """Multiplies how many there are."""


SMOKE = Puff(1.1, 0.95, 0.9)


@dataclass(frozen=True)
class SurfaceStyle:
    """How a built-in surface appears. `textures.grain_of` has its pattern."""

    color: Color
    seams: float
    """How strongly it is divided into slabs."""
    gloss: float
    mark: tuple[float, float, float, float]
    """A skid mark's colour and opacity."""
    spray: tuple[float, float, float, float]
    """What a sliding tire throws up."""
    loose: float = 0.0
    """How much mark and spray a tire causes just by rolling."""
    puff: Puff = SMOKE


LOOKS = {
    "asphalt": SurfaceStyle(
        (0.36, 0.38, 0.44), 1, 0.0, (0.05, 0.05, 0.07, 0.6), (0.97, 0.95, 0.95, 0.5)
    ),
    "dirt": SurfaceStyle(
        (0.72, 0.47, 0.28), 0, 0.0, (0.33, 0.19, 0.11, 0.6), (0.90, 0.70, 0.49, 0.55), loose=0.45
    ),
    "ice": SurfaceStyle(
        (0.60, 0.82, 0.94), 0, 1.0, (1.00, 1.00, 1.00, 0.6), (0.92, 0.98, 1.00, 0.6),
        puff=Puff(0.55, 0.5, -3.0),
    ),
    "bumpy": SurfaceStyle(
        (0.60, 0.54, 0.49), 0, 0.0, (0.08, 0.07, 0.07, 0.5), (0.90, 0.86, 0.80, 0.45)
    ),
    "grass": SurfaceStyle(
        (0.33, 0.54, 0.22), 0, 0.0, (0.24, 0.21, 0.09, 0.6), (0.55, 0.72, 0.24, 3.0), loose=0.4,
        puff=Puff(0.55, 0.09, -9.0, kick_mps=4.0, streak_s=0.003, often=3.5),
    ),
    "sand": SurfaceStyle(
        (0.84, 0.73, 0.50), 0, 0.0, (0.56, 0.44, 0.26, 0.6), (0.98, 0.90, 0.70, 0.7), loose=0.75,
        puff=Puff(0.85, 0.8, -2.6, kick_mps=3.0, often=1.3),
    ),
    "boost": SurfaceStyle(
        (1.00, 0.62, 0.05), 0, 0.4, (1.00, 0.55, 0.05, 0.2), (1.30, 0.85, 0.25, 2.5), loose=1.0,
        puff=Puff(0.35, 0.07, 3.0, kick_mps=2.5, streak_s=0.006, often=3.0),
    ),
}  # fmt: skip

LIVERIES: dict[str, tuple[Color, Color]] = {
    "arcade": ((0.95, 0.16, 0.12), (0.98, 0.96, 0.92)),
    "realistic": ((0.10, 0.36, 0.85), (0.86, 0.89, 0.94)),
    "drift": ((0.62, 0.22, 0.92), (0.25, 0.96, 0.88)),
    "stunt": ((1.00, 0.78, 0.08), (0.08, 0.08, 0.10)),
    "kart": ((0.20, 0.80, 0.22), (1.00, 0.86, 0.15)),
    "rally": ((0.96, 0.96, 0.94), (0.05, 0.42, 0.90)),
    "truck": ((0.06, 0.50, 0.46), (1.00, 0.55, 0.08)),
    "rocket": ((1.00, 0.42, 0.62), (0.12, 0.10, 0.30)),
}
"""Paint and stripes, by preset."""

DRIFT_SPARKS: tuple[Color, ...] = ((0.3, 0.75, 1.3), (1.3, 0.6, 0.1), (1.1, 0.3, 1.3))
"""A colour for each drift level. Values above 1 keep sparks bright as they fade."""

RIVAL_LIVERIES: tuple[tuple[Color, Color], ...] = (
    ((0.08, 0.72, 0.62), (0.98, 0.96, 0.92)),
    ((0.95, 0.95, 0.94), (0.10, 0.36, 0.85)),
    ((1.00, 0.50, 0.10), (0.08, 0.08, 0.10)),
    ((0.50, 0.82, 0.16), (0.08, 0.08, 0.10)),
    ((0.98, 0.45, 0.68), (0.98, 0.96, 0.92)),
    ((0.14, 0.15, 0.19), (1.00, 0.78, 0.08)),
)
