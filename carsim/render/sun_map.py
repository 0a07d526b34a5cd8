"""The shadows of static objects, as a depth map seen from the sun."""

import moderngl
import numpy as np

from carsim.render.gpu import Resources, set_uniform
from carsim.render.ground import GroundRenderer
from carsim.render.palette import SUN
from carsim.render.road.stream import RoadStream
from carsim.render.space import UP, Vector, cross, length, unit
from carsim.render.view import View

MAP_REACH_M = 170.0
MAP_DEPTH_M = 600.0
REDRAW_AFTER_M = 35.0
MAP_UNIT = 2

_SIDE = unit(cross(UP, SUN))
SUN_AXES = np.array([_SIDE, cross(SUN, _SIDE), -SUN])
"""Right, up and ahead, when looking along the sunlight."""


class DepthMap:
    """A square of depths along the sunlight."""

    def __init__(self, resources: Resources, size: int) -> None:
        self._ctx = ctx = resources.ctx
        self.depth = resources.keep(ctx.depth_texture((size, size)))
        self.depth.repeat_x = self.depth.repeat_y = False
        self.depth.filter = moderngl.LINEAR, moderngl.LINEAR
        self._framebuffer = resources.keep(ctx.framebuffer(depth_attachment=self.depth))

    def snapped(self, centre: Vector, reach_m: float) -> Vector:
        """Snaps the centre to whole texels, so that shadows' edges don't shimmer."""
        texel_m = 2 * reach_m / self.depth.width
        return np.asarray((np.round(SUN_AXES @ centre / texel_m) * texel_m) @ SUN_AXES)

    def begin(self) -> None:
        self._framebuffer.use()
        self._framebuffer.clear()
        self._ctx.polygon_offset = 1.5, 4.0


class SunMap:
    """Drawn only when the camera has travelled or the ground has changed."""

    def __init__(self, resources: Resources, size: int, soft: bool) -> None:
        self._map = DepthMap(resources, size)
        self._scaled = SUN_AXES / [[MAP_REACH_M], [MAP_REACH_M], [MAP_DEPTH_M]]
        self.centre = np.zeros(3)
        self.step_m = 450.0 / size if soft else 0.1
        """The offset along a surface's normal that keeps it from shadowing itself."""
        self._revision = -1

    def update(self, ground: GroundRenderer, road: RoadStream | None, view: View) -> None:
        wanted = view.eye + view.forward * 25
        if self._revision != ground.revision or length(wanted - self.centre) > REDRAW_AFTER_M:
            self.centre, self._revision = self._map.snapped(wanted, MAP_REACH_M), ground.revision
            self._map.begin()
            ground.cast(self.centre, MAP_DEPTH_M, self._scaled)
            if road:
                road.cast(self.centre, self._scaled)
        self._map.depth.use(MAP_UNIT)

    def share(self, program: moderngl.Program, eye: Vector) -> None:
        """Sets the uniforms of sun_shadow.glsl."""
        program["sun_map"] = MAP_UNIT
        set_uniform(program, "to_sun_map", [*self._scaled.T, self._scaled @ (eye - self.centre)])
        if "step_m" in program:
            program["step_m"] = self.step_m
