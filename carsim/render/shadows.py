"""The sun's shadows: a depth map for what stands still, and a formula for the cars."""

import moderngl
import numpy as np

from carsim.render.gpu import Resources, set_uniform
from carsim.render.ground import Ground
from carsim.render.interpolation import Cars
from carsim.render.palette import SUN
from carsim.render.space import UP, Matrix, Vector, axes, cross, length, unit
from carsim.render.view import View

MAP_SIZE = 2048
MAP_REACH_M = 170.0
MAP_DEPTH_M = 600.0
REDRAW_AFTER_M = 35.0
MAP_UNIT = 2

MAX_CAR_SHADOWS = 6
BOXES = np.array([[[0.0, 0.0, 0.03], [2.05, 0.9, 0.3]], [[-0.35, 0.0, 0.5], [0.85, 0.6, 0.27]]])
"""The centre and half size of the body and the cabin, which cast a car's shadow."""


class SunMap:
    """Drawn only when the camera has travelled or the ground has changed."""

    def __init__(self, resources: Resources) -> None:
        self._ctx = ctx = resources.ctx
        self._depth = resources.keep(ctx.depth_texture((MAP_SIZE, MAP_SIZE)))
        self._depth.repeat_x = self._depth.repeat_y = False
        self._depth.filter = moderngl.LINEAR, moderngl.LINEAR
        self._framebuffer = resources.keep(ctx.framebuffer(depth_attachment=self._depth))
        side = unit(cross(UP, SUN))
        self._axes = np.array([side, cross(SUN, side), -SUN])
        self._scaled = self._axes / [[MAP_REACH_M], [MAP_REACH_M], [MAP_DEPTH_M]]
        self._centre = np.zeros(3)
        self._revision = -1

    def update(self, ground: Ground, view: View) -> None:
        wanted = view.eye + view.forward * 25
        if self._revision != ground.revision or length(wanted - self._centre) > REDRAW_AFTER_M:
            # Moving by whole texels leaves every shadow's edge where it was.
            texel_m = 2 * MAP_REACH_M / MAP_SIZE
            self._centre = (np.round(self._axes @ wanted / texel_m) * texel_m) @ self._axes
            self._revision = ground.revision
            self._framebuffer.use()
            self._framebuffer.clear()
            self._ctx.polygon_offset = 1.5, 4.0
            set_uniform(ground.caster, "to_map", self._scaled.T)
            ground.cast(self._centre, MAP_DEPTH_M)
        self._depth.use(MAP_UNIT)

    def share(self, program: moderngl.Program, eye: Vector) -> None:
        """Sets the uniforms of sun_shadow.glsl."""
        program["sun_map"] = MAP_UNIT
        set_uniform(program, "to_sun_map", [*self._scaled.T, self._scaled @ (eye - self._centre)])


def share_car_shadows(program: moderngl.Program, cars: Cars, eye: Vector) -> None:
    """Sets the uniforms of car_shadows.glsl, for the cars nearest to the eye."""
    places = cars["position"] - eye
    nearest = np.argsort((places * places).sum(axis=1))[:MAX_CAR_SHADOWS]
    rows = np.zeros((MAX_CAR_SHADOWS, 10, 3))
    for slot, index in enumerate(nearest):
        rows[slot] = _car_shadow(places[index], axes(cars["orientation"][index]))
    program["shadow_count"] = len(nearest)
    set_uniform(program, "shadows", rows)


def _car_shadow(place: Vector, frame: Matrix) -> list[Vector]:
    """Seen from the sun a box is a hexagon: the overlap of three strips, one along each edge."""
    across = np.array([unit(cross(SUN, edge), frame[i - 1]) for i, edge in enumerate(frame)])
    local = frame @ across.T
    body, cabin = BOXES[:, 1] @ np.abs(local)
    body_centre, cabin_centre = BOXES[:, 0] @ local
    return [place + BOXES[0, 0] @ frame, *across, body, cabin_centre - body_centre, cabin, *frame]
