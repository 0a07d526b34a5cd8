"""The 3D picture of a drive or a replay, through the chosen camera, between two ticks."""

import math
import time

import moderngl

from carsim.app.tuning.what_if_view import WhatIfView
from carsim.app.window.settings import Settings
from carsim.play.frame_state import FrameSource
from carsim.render.camera import MODES, Camera, CameraSettings
from carsim.render.dynamic_resolution import DynamicResolution
from carsim.render.interpolation import between, props_between
from carsim.render.quality import AUTOMATIC, Quality, choose_quality
from carsim.render.scene import Scene
from carsim.render.space import UP, Vector
from carsim.render.trackside import trackside_view
from carsim.render.view import View
from carsim.world.gym import Gym

ORBIT_DEG_PER_HEIGHT = 200.0
MENU_CAMERA_DPS = 7.0
MENU_CAMERA_FOV_DEG = 46.0


class Viewport:
    def __init__(self, ctx: moderngl.Context) -> None:
        self.camera = Camera()
        self.stand: Vector | None = None
        """Where a trackside camera stands. While there is one, it takes the picture."""
        self.overlay = False
        self.by_surface = False
        self.dynamic_resolution = DynamicResolution()
        self._what_if_view = WhatIfView()
        self._scene = Scene(ctx)
        self._shown: tuple[Gym, int] | None = None
        self._ctx, self._asked_quality = ctx, AUTOMATIC
        self._menu_camera: Camera | None = None
        self._covered = 0.0

    @property
    def quality(self) -> Quality:
        return self._scene.quality

    def circle_car(self, covered: float) -> None:
        """Circles the car, beside a menu that has this share of the width. At 0 it stops."""
        self._covered = covered
        if not covered:
            self._menu_camera = None
        elif self._menu_camera is None:
            self._menu_camera = Camera("orbit")
            self._menu_camera.zoom(-2.5)

    def reset(self) -> None:
        """For another drive or replay, which has none of these skid marks."""
        self._shown, self._menu_camera, self.camera = None, None, Camera(self.camera.mode)

    def next_camera(self) -> str:
        self.camera.mode = MODES[(MODES.index(self.camera.mode) + 1) % len(MODES)]
        return self.camera.mode

    def toggle_overlay(self) -> None:
        self.overlay = not self.overlay

    def toggle_surfaces(self) -> None:
        self.by_surface = not self.by_surface

    def orbit(self, right: float, up: float) -> None:
        """Follows a drag by these shares of the window's height."""
        camera = self._menu_camera or self._what_if_view.camera or self.camera
        camera.orbit(-right * ORBIT_DEG_PER_HEIGHT, -up * ORBIT_DEG_PER_HEIGHT)

    def zoom(self, steps: float) -> None:
        (self._menu_camera or self._what_if_view.camera or self.camera).zoom(steps)

    def draw(
        self,
        framebuffer: moderngl.Framebuffer,
        source: FrameSource,
        elapsed_s: float,
        settings: Settings,
        what_if_view: WhatIfView | None = None,
    ) -> None:
        """An `what_if_view` adds its paths and ghosts, and may take over the camera."""
        what_if_view = self._what_if_view = what_if_view or WhatIfView()
        if settings.display.quality != self._asked_quality:
            self._asked_quality = settings.display.quality
            self._scene.quality = choose_quality(self._asked_quality, self._ctx)
            self.dynamic_resolution = DynamicResolution()
        if what_if_view.stage:
            coarser = self._coarser(framebuffer.size, adapts=settings.display.dynamic_resolution)
            what_if_view.stage.draw(framebuffer, self.quality, elapsed_s, coarser)
            return
        frame_state = source.frame_state
        sim = frame_state.world
        if (sim.gym, sim.seed) != self._shown:
            self._scene.load(sim.gym, sim.seed)
            self._shown = sim.gym, sim.seed
        self._scene.by_surface = self.by_surface
        moment = frame_state.before, frame_state.cars, frame_state.share
        cars = between(*moment, sim.tune_set)
        self._scene.pose_props(props_between(frame_state.props, *moment))
        view = self.camera.follow(
            cars[0], elapsed_s * frame_state.rate, settings.camera, sim.ray, sim.tune
        )
        if self._menu_camera:
            self._menu_camera.orbit(MENU_CAMERA_DPS * elapsed_s, 0.0)
            view = self._menu_camera.follow(cars[0], elapsed_s, CameraSettings(), sim.ray, sim.tune)
            view = _aside(view, self._covered * framebuffer.width / framebuffer.height)
        if self.stand is not None:
            view = trackside_view(self.stand, cars[0], view.scale)
        self._scene.track(cars, sim.tune_set)
        adapts = settings.display.dynamic_resolution and not frame_state.paused
        self._scene.coarser = self._coarser(framebuffer.size, adapts=adapts)
        view = what_if_view.view(view, framebuffer.width / framebuffer.height, elapsed_s)
        ghosts = [*frame_state.ghosts, *what_if_view.ghosts]
        self._scene.draw(
            framebuffer, view, cars, sim.tune_set, self.overlay, ghosts, what_if_view.paths
        )

    def release(self) -> None:
        self._scene.release()

    def _coarser(self, size: tuple[int, int], *, adapts: bool) -> int:
        if not adapts:
            self.dynamic_resolution.skip()
            return 0
        steps = len(self.quality.resolutions(*size)) - 1
        self.dynamic_resolution.follow(time.perf_counter(), steps, self.quality.slow_fps)
        return self.dynamic_resolution.step


def _aside(view: View, half_heights: float) -> View:
    """Turned so that what was in the middle is this far to the right."""
    past = half_heights * math.tan(math.radians(MENU_CAMERA_FOV_DEG / 2))
    return View.looking(
        view.eye, view.eye + view.forward - past * view.right, UP, MENU_CAMERA_FOV_DEG, view.scale
    )
