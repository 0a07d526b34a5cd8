"""The whole picture: ground, props, cars, sky and what the tires leave behind."""

from collections.abc import Sequence
from typing import Any

import moderngl
import numpy as np

from carsim.car.tune import Tune
from carsim.render.car_fit import CarFit, fits_of
from carsim.render.flames import flame_rows
from carsim.render.ghosts import GhostCar
from carsim.render.gpu import Resources
from carsim.render.interpolation import Cars, Props
from carsim.render.layers import MAX_LAYER, layer_offset
from carsim.render.overlay import Overlay
from carsim.render.palette import LOOKS
from carsim.render.particles import Particles
from carsim.render.paths import PathLine, Paths
from carsim.render.quality import AUTOMATIC, Quality, choose_quality
from carsim.render.rings import Rings
from carsim.render.road.stream import RoadStream
from carsim.render.skids import Skids, scuffing
from carsim.render.sky import Sky
from carsim.render.solids import Solids
from carsim.render.surface_map import by_surface
from carsim.render.view import Sight, View
from carsim.sim.tunes import TuneSet
from carsim.world.gym import Gym
from carsim.world.road.road import Road
from carsim.world.surfaces import BUILT_IN_SURFACES

_OVER: Any = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA, moderngl.ZERO, moderngl.ONE
"""Blends colours, and leaves the picture opaque."""


class Scene:
    def __init__(self, ctx: moderngl.Context, quality: Quality | None = None) -> None:
        self.coarser = 0
        """How many of the quality's coarser `resolutions` to take."""
        self._ctx = ctx
        self._solids = Solids(ctx, quality or choose_quality(AUTOMATIC, ctx))
        self._resources = resources = Resources(ctx)
        self._frame = resources.buffer(np.zeros((6, 4), np.float32))
        self._rings = Rings(resources)
        self._sky = Sky(resources)
        self._skids = Skids(resources)
        self._particles = Particles(resources)
        self._paths = Paths(resources)
        self._overlay = Overlay(resources)
        self._gym, self._seed = Gym("", (), surfaces=BUILT_IN_SURFACES), 0
        self._prop_states: Props | None = None
        self._by_surface = False

    @property
    def quality(self) -> Quality:
        """Set it at any time, as in `scene.quality = choose_quality("high", ctx)`."""
        return self._solids.quality

    @quality.setter
    def quality(self, quality: Quality) -> None:
        if quality != self.quality:
            old, self._solids = self._solids, Solids(self._ctx, quality)
            old.release()
            self._show_ground()

    @property
    def by_surface(self) -> bool:
        """Whether to colour the ground by surface. `surface_map.surface_legend` has the colours."""
        return self._by_surface

    @by_surface.setter
    def by_surface(self, on: bool) -> None:
        if on != self._by_surface:
            self._by_surface = on
            self._show_ground()

    @property
    def triangles_drawn(self) -> int:
        """The number of the gym's triangles that were drawn in the last frame."""
        return self._solids.ground.drawn

    @property
    def road(self) -> RoadStream | None:
        return self._solids.road

    def load(self, gym: Gym, seed: int = 0) -> None:
        """Shows this gym in place of everything so far. The seed chooses its road, if any."""
        self._skids.clear()
        self._particles.clear()
        self._rings.load(gym)
        self._gym, self._seed, self._prop_states = gym, seed, None
        self._show_ground()

    def track(self, cars: Cars, tune: Tune | TuneSet) -> None:
        """Adds skid marks and smoke. Call it once a frame. Rewinding removes marks."""
        if len(cars):
            fits = fits_of(tune, len(cars))
            scuffs = scuffing(cars, fits, [LOOKS[surface.like] for surface in self._gym.surfaces])
            self._skids.track(cars, fits, scuffs)
            self._particles.track(cars, fits, scuffs)

    def pose_props(self, props: Props) -> None:
        """Until this is called, the props are drawn where the gym's file puts them."""
        self._prop_states = props
        self._solids.pose_props(props)

    def draw(
        self,
        framebuffer: moderngl.Framebuffer,
        view: View,
        cars: Cars,
        tune: Tune | TuneSet,
        overlay: bool = False,
        ghosts: Sequence[GhostCar] = (),
        paths: Sequence[PathLine] = (),
    ) -> None:
        """Fills the framebuffer's viewport. Leaves it bound, with every GL switch off."""
        tunes = tune if isinstance(tune, TuneSet) else TuneSet(tune)
        ctx, scene_buffer = self._ctx, self._solids.scene_buffer
        _, _, width, height = framebuffer.viewport
        if not width or not height:
            return
        self._frame.write(_frame_block(view, cars, width / height))
        self._frame.bind_to_uniform_block(0)
        scene_buffer.fit(width, height, self.coarser)
        fits = fits_of(tunes, len(cars))
        subject = cars["position"][0] if len(cars) else view.eye
        sight = view.sight(width / height, scene_buffer.solid.size, subject)
        self._solids.draw(view, sight, cars, tunes, fits)
        ctx.enable_only(moderngl.DEPTH_TEST)
        self._rings.draw(int(cars[0]["checkpoints"]) if len(cars) else 0, view.eye)
        self._sky.draw()
        self._draw_translucent(view, sight, cars, fits)
        self._paths.draw(paths, view, scene_buffer.solid)
        self._solids.ghosts.draw(ghosts, cars, tunes.first, view.eye, scene_buffer.solid)
        ctx.enable_only(moderngl.NOTHING)
        if overlay and len(cars):
            self._overlay.draw(cars, tunes, view)
        scene_buffer.show(framebuffer)

    def release(self) -> None:
        self._solids.release()
        self._resources.release()

    def _show_ground(self) -> None:
        gym = by_surface(self._gym) if self._by_surface else self._gym
        self._solids.ground.show(gym.pieces, gym.surfaces)
        self._solids.show_props(gym.props)
        self._solids.show_road(Road(gym.road, gym.surfaces, self._seed) if gym.road else None)
        self._solids.pose_props(self._prop_states)

    def _draw_translucent(
        self, view: View, sight: Sight, cars: Cars, fits: Sequence[CarFit]
    ) -> None:
        ctx, scene_buffer = self._ctx, self._solids.scene_buffer
        ctx.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        ctx.blend_func = _OVER
        scene_buffer.solid.depth_mask = False
        ctx.polygon_offset = layer_offset(MAX_LAYER + 1)
        self._skids.draw(view.eye)
        self._solids.draw_veils(view, sight)
        ctx.polygon_offset = 0.0, 0.0
        scene_buffer.solid.depth_mask = True
        # Anti-alias now. It would dim the small things drawn next, which have soft edges anyway.
        scene_buffer.smooth()
        ctx.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        scene_buffer.solid.depth_mask = False
        self._particles.draw(view, flame_rows(cars, fits))
        scene_buffer.solid.depth_mask = True


def _frame_block(view: View, cars: Cars, aspect: float) -> bytes:
    """The uniforms of frame.glsl."""
    block = np.zeros((6, 4), np.float32)
    block[:4], block[5, 0] = view.projection(aspect).T, view.near_m
    if len(cars) and (centre := cars["position"][0] - view.eye) @ view.forward > 0:
        block[4] = *centre, view.scale
    return block.tobytes()
