"""The whole picture: ground, cars, sky and what the tires leave behind."""

from collections.abc import Hashable, Sequence
from typing import Any

import moderngl
import numpy as np

from carsim.car.tune import Tune
from carsim.render.canvas import Canvas
from carsim.render.car_shadows import CarShadows
from carsim.render.cars import CarModel
from carsim.render.ghosts import GhostCar, GhostModel
from carsim.render.gpu import Resources
from carsim.render.ground import Ground, layer_offset
from carsim.render.ground_mesh import MAX_LAYER
from carsim.render.interpolation import Cars
from carsim.render.overlay import Overlay
from carsim.render.palette import LOOKS
from carsim.render.particles import Particles
from carsim.render.paths import PathLine, Paths
from carsim.render.quality import AUTOMATIC, Quality, choose_quality
from carsim.render.rings import Rings
from carsim.render.road.stream import RoadStream
from carsim.render.skids import Skids, scuffing
from carsim.render.sky import Sky
from carsim.render.sun_map import SunMap
from carsim.render.view import View
from carsim.world.gym import Gym, Piece
from carsim.world.road.road import Road
from carsim.world.surfaces import BUILT_IN_SURFACES, Surface

_OVER: Any = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA, moderngl.ZERO, moderngl.ONE
"""Blends colours, and leaves the picture opaque."""
_GYM = object()
"""The key of the gym's own pieces."""


class Scene:
    def __init__(self, ctx: moderngl.Context, quality: Quality | None = None) -> None:
        self.quality = quality or choose_quality(AUTOMATIC, ctx)
        """Set it at any time, as in `scene.quality = choose_quality("high", ctx)`."""
        self._ctx = ctx
        self._resources = resources = Resources(ctx)
        self._frame = resources.buffer(np.zeros((4, 4), np.float32))
        self._ground = resources.keep(Ground(resources))
        self.road: RoadStream | None = None
        """Made for the first gym that has a road."""
        self._sun_map = SunMap(resources)
        self._cars = CarModel(resources)
        self._ghosts = GhostModel(resources, self._cars)
        self._car_shadows = CarShadows(resources)
        self._canvas = Canvas(resources)
        self._rings = Rings(resources)
        self._sky = Sky(resources)
        self._skids = Skids(resources)
        self._particles = Particles(resources)
        self._paths = Paths(resources)
        self._overlay = Overlay(resources)
        self._surfaces: Sequence[Surface] = BUILT_IN_SURFACES

    def load(self, gym: Gym, seed: int = 0) -> None:
        """Shows this gym in place of everything so far. The seed chooses its road, if any."""
        self._ground.release()
        self._skids.clear()
        self._particles.clear()
        self._rings.load(gym)
        self._surfaces = gym.surfaces
        self.add(_GYM, gym.pieces)
        if gym.road is not None and self.road is None:
            self.road = self._resources.keep(RoadStream(self._resources, self._ground.caster))
        if self.road:
            self.road.show(None if gym.road is None else Road(gym.road, gym.surfaces, seed))

    def add(self, key: Hashable, pieces: Sequence[Piece], layer: int = 0) -> None:
        """Shows more pieces, with the gym's surfaces, in place of any that had this key.

        Among them the later of two coplanar pieces wins. To cover those of another key, give a
        `layer` above the depth to which those are stacked.
        """
        self._ground.add(key, pieces, self._surfaces, layer)

    def drop(self, key: Hashable) -> None:
        self._ground.drop(key)

    def track(self, cars: Cars) -> None:
        """Lays skid marks and raises smoke. Call it once a frame. Going back takes marks up."""
        if len(cars):
            scuffs = scuffing(cars, [LOOKS[surface.like] for surface in self._surfaces])
            self._skids.track(cars, scuffs)
            self._particles.track(cars, scuffs)

    def draw(
        self,
        framebuffer: moderngl.Framebuffer,
        view: View,
        cars: Cars,
        tune: Tune,
        overlay: bool = False,
        ghosts: Sequence[GhostCar] = (),
        paths: Sequence[PathLine] = (),
    ) -> None:
        """Fills the framebuffer's viewport. Leaves it bound, with every GL switch off."""
        ctx = self._ctx
        _, _, width, height = framebuffer.viewport
        if not width or not height:
            return
        self._frame.write(view.projection(width / height).T.astype(np.float32).tobytes())
        self._frame.bind_to_uniform_block(0)
        self._canvas.fit(width, height, self.quality.resolution)
        self._draw_ground(view, cars, width / height)
        self._draw_cars_and_sky(view, cars, tune)
        self._draw_veils(view)
        self._paths.draw(paths, view, self._canvas.solid)
        self._ghosts.draw(ghosts, cars, tune, view.eye, self._canvas.solid)
        ctx.enable_only(moderngl.NOTHING)
        if overlay and len(cars):
            self._overlay.draw(cars, tune, view)
        self._canvas.show(framebuffer)

    def release(self) -> None:
        self._resources.release()

    def _draw_ground(self, view: View, cars: Cars, aspect: float) -> None:
        self._ctx.enable_only(moderngl.DEPTH_TEST)
        self._ctx.depth_func = "<="
        self._ground.approach(view.eye)
        if self.road:
            self.road.approach(view.eye)
        self._sun_map.update(self._ground, self.road, view)
        for part in (self._ground, self._car_shadows, self._cars):
            self._sun_map.share(part.program, view.eye)
        self._canvas.solid.use()
        self._canvas.solid.clear()
        self._ground.draw(view.eye)
        self._ctx.polygon_offset = 0.0, 0.0
        if self.road:
            for program in self.road.shaded:
                self._sun_map.share(program, view.eye)
            self.road.draw(view, aspect)
        self._canvas.flat.use()
        self._car_shadows.draw(cars, view.eye, self._canvas.depth)

    def _draw_cars_and_sky(self, view: View, cars: Cars, tune: Tune) -> None:
        self._canvas.solid.use()
        self._ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self._cars.draw(cars, tune, view.eye)
        self._ctx.enable_only(moderngl.DEPTH_TEST)
        self._rings.draw(int(cars[0]["checkpoints"]) if len(cars) else 0, view.eye)
        self._sky.draw()

    def _draw_veils(self, view: View) -> None:
        ctx = self._ctx
        ctx.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        ctx.blend_func = _OVER
        self._canvas.solid.depth_mask = False
        ctx.polygon_offset = layer_offset(MAX_LAYER + 1)
        self._skids.draw(view.eye)
        ctx.polygon_offset = 0.0, 0.0
        self._particles.draw(view)
        self._canvas.solid.depth_mask = True
