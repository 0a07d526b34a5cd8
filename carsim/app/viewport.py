"""The 3D picture of a drive: the scene, through the chosen camera, between two ticks."""

import moderngl

from carsim.app.cockpit import Cockpit
from carsim.render.camera import MODES, Camera, CameraSettings
from carsim.render.interpolation import between
from carsim.render.scene import Scene
from carsim.world.gym import Gym

ORBIT_DEG_PER_HEIGHT = 200.0


class Viewport:
    def __init__(self, ctx: moderngl.Context) -> None:
        self.camera = Camera()
        self.overlay = False
        self._scene = Scene(ctx)
        self._shown: tuple[Gym, int] | None = None

    def next_camera(self) -> str:
        self.camera.mode = MODES[(MODES.index(self.camera.mode) + 1) % len(MODES)]
        return self.camera.mode

    def toggle_overlay(self) -> None:
        self.overlay = not self.overlay

    def orbit(self, right: float, up: float) -> None:
        """Follows a drag by these shares of the window's height."""
        self.camera.orbit(-right * ORBIT_DEG_PER_HEIGHT, -up * ORBIT_DEG_PER_HEIGHT)

    def draw(
        self,
        framebuffer: moderngl.Framebuffer,
        cockpit: Cockpit,
        elapsed_s: float,
        settings: CameraSettings,
    ) -> None:
        sim, pacer = cockpit.sim, cockpit.pacer
        if (sim.gym, sim.seed) != self._shown:
            self._scene.load(sim.gym, sim.seed)
            self._shown = sim.gym, sim.seed
        cars = between(cockpit.before, sim.cars, pacer.share)
        view = self.camera.follow(cars[0], elapsed_s * pacer.rate, settings, sim.ray)
        self._scene.track(cars)
        self._scene.draw(framebuffer, view, cars, sim.tune, overlay=self.overlay)

    def release(self) -> None:
        self._scene.release()
