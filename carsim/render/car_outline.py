"""One car's outline as the sun sees it, which gives its shadow wheels, mirrors and a wing."""

import moderngl
import numpy as np

from carsim.render.car_fit import CarFit
from carsim.render.car_shapes import CarShapes
from carsim.render.gpu import Resources, set_uniform
from carsim.render.space import Matrix, Vector, length
from carsim.render.sun_map import SUN_AXES

SIZE = 192
MARGIN = 1.1
OUTLINE_UNIT = 4


class CarOutline:
    def __init__(self, resources: Resources, shapes: CarShapes) -> None:
        self._ctx, self._shapes = resources.ctx, shapes
        self._program = resources.program("car_outline", "car_pose")
        self._texture = resources.keep(self._ctx.texture((SIZE, SIZE), 1))
        self._texture.repeat_x = self._texture.repeat_y = False
        self._framebuffer = resources.keep(self._ctx.framebuffer(self._texture))

    def draw(self, car: np.void, fit: CarFit, centre: Vector) -> Matrix:
        """Draws the outline. It leaves its own framebuffer bound, and the outline's texture in use.

        A row vector from `centre`, times the result, runs from -1 to 1 across the texture.
        """
        to_outline: Matrix = SUN_AXES.T / (MARGIN * length(fit.half))
        set_uniform(self._program, "to_outline", to_outline)
        self._ctx.enable_only(moderngl.NOTHING)
        self._framebuffer.use()
        self._framebuffer.clear()
        self._shapes.draw(self._program, car, fit, centre)
        self._texture.use(OUTLINE_UNIT)
        return to_outline
