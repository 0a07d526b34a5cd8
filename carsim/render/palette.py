"""The scene's colours, in sRGB: a bright late afternoon. The light's are in shaders/frame.glsl."""

from dataclasses import dataclass

import numpy as np

from carsim.render.space import unit
from carsim.world.surfaces import Color

SUN = unit(np.array([-0.56, 0.54, 0.63]))
"""Toward the sun: over the shoulder of a car that drives along x, whose shadow so stays in view."""


@dataclass(frozen=True)
class SurfaceStyle:
    """How a built-in surface appears. Its pattern is its channel in the ground's textures."""

    color: Color
    seams: float
    """How strongly it is divided into slabs."""
    gloss: float
    mark: tuple[float, float, float, float]
    """A skid mark's colour and opacity."""
    spray: tuple[float, float, float, float]
    """What a sliding tire throws up."""
    loose: float = 0.0
    """How much of both a tire causes just by rolling."""


LOOKS = {
    "asphalt": SurfaceStyle(
        (0.36, 0.38, 0.44), 1, 0.0, (0.05, 0.05, 0.07, 0.6), (0.97, 0.95, 0.95, 0.5)
    ),
    "dirt": SurfaceStyle(
        (0.72, 0.47, 0.28), 0, 0.0, (0.33, 0.19, 0.11, 0.6), (0.90, 0.70, 0.49, 0.55), loose=0.45
    ),
    "ice": SurfaceStyle(
        (0.60, 0.82, 0.94), 0, 1.0, (1.00, 1.00, 1.00, 0.6), (0.92, 0.98, 1.00, 0.6)
    ),
    "bumpy": SurfaceStyle(
        (0.60, 0.54, 0.49), 0, 0.0, (0.08, 0.07, 0.07, 0.5), (0.90, 0.86, 0.80, 0.45)
    ),
}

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
"""For each level of a drift's charge. Past 1, so that they stay bright as they fade."""

RIVAL_LIVERIES: tuple[tuple[Color, Color], ...] = (
    ((0.08, 0.72, 0.62), (0.98, 0.96, 0.92)),
    ((0.95, 0.95, 0.94), (0.10, 0.36, 0.85)),
    ((1.00, 0.50, 0.10), (0.08, 0.08, 0.10)),
    ((0.50, 0.82, 0.16), (0.08, 0.08, 0.10)),
    ((0.98, 0.45, 0.68), (0.98, 0.96, 0.92)),
    ((0.14, 0.15, 0.19), (1.00, 0.78, 0.08)),
)
