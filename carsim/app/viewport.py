"""The 3D picture of a drive or a replay, through the chosen camera, between two ticks."""

import moderngl

from carsim.app.shown import Stage
from carsim.app.tuning.exhibit import Exhibit
from carsim.render.camera import MODES, Camera, CameraSettings
from carsim.render.interpolation import between
from carsim.render.scene import Scene
from carsim.render.space import Vector
from carsim.render.trackside import trackside_view
from carsim.world.gym import Gym

ORBIT_DEG_PER_HEIGHT = 200.0


class Viewport:
    def __init__(self, ctx: moderngl.Context) -> None:
        self.camera = Camera()
        self.stand: Vector | None = None
        """Where a trackside camera stands. While there is one, it takes the picture."""
        self.overlay = False
        self._exhibit = Exhibit()
        self._scene = Scene(ctx)
        self._shown: tuple[Gym, int] | None = None

    def next_camera(self) -> str:
        self.camera.mode = MODES[(MODES.index(self.camera.mode) + 1) % len(MODES)]
        return self.camera.mode

    def toggle_overlay(self) -> None:
        self.overlay = not self.overlay

    def orbit(self, right: float, up: float) -> None:
        """Follows a drag by these shares of the window's height."""
        camera = self._exhibit.overview or self.camera
        camera.orbit(-right * ORBIT_DEG_PER_HEIGHT, -up * ORBIT_DEG_PER_HEIGHT)

    def zoom(self, steps: float) -> None:
        (self._exhibit.overview or self.camera).zoom(steps)

    def draw(
        self,
        framebuffer: moderngl.Framebuffer,
        stage: Stage,
        elapsed_s: float,
        settings: CameraSettings,
        exhibit: Exhibit | None = None,
    ) -> None:
        """An `exhibit` adds its paths and ghosts, and may take over the camera."""
        exhibit = self._exhibit = exhibit or Exhibit()
        shown = stage.shown
        sim = shown.world
        if (sim.gym, sim.seed) != self._shown:
            self._scene.load(sim.gym, sim.seed)
            self._shown = sim.gym, sim.seed
        cars = between(shown.before, shown.cars, shown.share)
        view = self.camera.follow(cars[0], elapsed_s * shown.rate, settings, sim.ray)
        if self.stand is not None:
            view = trackside_view(self.stand, cars[0])
        self._scene.track(cars)
        view = exhibit.view(view, framebuffer.width / framebuffer.height, elapsed_s)
        ghosts = [*shown.ghosts, *exhibit.ghosts]
        self._scene.draw(framebuffer, view, cars, sim.tune, self.overlay, ghosts, exhibit.paths)

    def release(self) -> None:
        self._scene.release()
