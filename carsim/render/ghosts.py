"""Translucent cars: where another run was, or where another tune would be."""

from collections.abc import Sequence
from typing import NamedTuple

import moderngl
import numpy as np

from carsim.car.tune import Tune
from carsim.easing import smoothstep
from carsim.render.car_fit import fit_of
from carsim.render.car_shapes import CarShapes
from carsim.render.gpu import Resources, set_uniform
from carsim.render.interpolation import Cars
from carsim.render.space import Vector, length
from carsim.world.surfaces import Color

GHOST_BLUE: Color = (0.36, 0.82, 1.0)
CLEAR_OF_THE_EYE_M = (2.0, 5.0)
"""A ghost fades out as the camera comes this near, so that it never fills the view."""
CLEAR_OF_THE_CAR_M = (0.0, 1.5)
FAINTEST = 0.15
"""A ghost's opacity factor where it overlaps the first car."""


class GhostCar(NamedTuple):
    car: np.void
    """One CAR record."""
    color: Color = GHOST_BLUE
    tune: Tune | None = None
    """For its size and body, if that isn't the scene's tune."""


class GhostRenderer:
    def __init__(self, resources: Resources, shapes: CarShapes) -> None:
        self._ctx, self._shapes = resources.ctx, shapes
        self._program = resources.program("ghost", "car_pose")

    def draw(
        self,
        ghosts: Sequence[GhostCar],
        cars: Cars,
        tune: Tune,
        eye: Vector,
        target: moderngl.Framebuffer,
    ) -> None:
        """Blends them over the bound target, furthest first. They cast no shadow."""
        self._ctx.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND | moderngl.CULL_FACE)
        for ghost in sorted(ghosts, key=lambda ghost: -length(ghost.car["position"] - eye)):
            position, fit = ghost.car["position"], fit_of(ghost.tune or tune)
            opacity = smoothstep(length(position - eye) / fit.scale, *CLEAR_OF_THE_EYE_M)
            if len(cars):
                apart_m = length(position - cars["position"][0]) / fit.scale
                opacity *= max(smoothstep(apart_m, *CLEAR_OF_THE_CAR_M), FAINTEST)
            if not opacity:
                continue
            set_uniform(self._program, "tint", (*ghost.color, opacity))
            # Draw depth first, so that only the outer skin shows and not the parts inside.
            for shown in (False, True):
                target.color_mask = (shown,) * 4
                self._shapes.draw(self._program, ghost.car, fit, eye)
