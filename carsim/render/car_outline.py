"""One car's outline as the sun sees it, which gives its shadow wheels, mirrors and a wing."""

import moderngl
import numpy as np

from carsim.car.tune import Tune
from carsim.render.cars import CarRenderer
from carsim.render.gpu import Resources, set_uniform
from carsim.render.sun_map import SUN_AXES

SIZE = 192
REACH_M = 2.7
TO_OUTLINE = SUN_AXES.T / REACH_M
"""A row vector from the car's centre, times this, runs from -1 to 1 across the texture."""
OUTLINE_UNIT = 4


class CarOutline:
    def __init__(self, resources: Resources, model: CarRenderer) -> None:
        self._ctx, self._model = resources.ctx, model
        self._program = resources.program("car_outline", "car_pose")
        set_uniform(self._program, "to_outline", TO_OUTLINE)
        self._array = model.array_for(self._program)
        self._texture = resources.keep(self._ctx.texture((SIZE, SIZE), 1))
        self._texture.repeat_x = self._texture.repeat_y = False
        self._framebuffer = resources.keep(self._ctx.framebuffer(self._texture))

    def draw(self, car: np.void, tune: Tune) -> None:
        """Leaves its own framebuffer bound, and the outline in use."""
        self._ctx.enable_only(moderngl.NOTHING)
        self._framebuffer.use()
        self._framebuffer.clear()
        self._model.pose(self._program, car, tune, car["position"])
        self._array.render()
        self._texture.use(OUTLINE_UNIT)
