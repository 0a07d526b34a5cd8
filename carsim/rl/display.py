"""Shows an environment's simulation, as an array or in a window."""

import os
import time
from abc import ABC, abstractmethod
from functools import cache

import moderngl

from carsim.app.window.hardware import open_display
from carsim.errors import DeviceError
from carsim.render.camera import Camera, CameraSettings
from carsim.render.offscreen import Offscreen
from carsim.render.picture import Pixels
from carsim.render.scene import Scene
from carsim.sim.simulation import Simulation
from carsim.units import TICK_S


class EnvDisplay(ABC):
    def __init__(self, ctx: moderngl.Context) -> None:
        self._scene = Scene(ctx)
        self.cut()

    def cut(self) -> None:
        """Call it when an episode begins, so that nothing of the last one is drawn."""
        self._camera = Camera()
        self._tick: int | None = None

    @abstractmethod
    def show(self, sim: Simulation) -> Pixels | None: ...

    @abstractmethod
    def close(self) -> None: ...

    def _draw(self, sim: Simulation, framebuffer: moderngl.Framebuffer) -> float:
        """Returns the simulated time since the last picture."""
        if self._tick is None:
            self._scene.load(sim.gym, sim.seed)
        elapsed_s = 0.0 if self._tick is None else (sim.tick - self._tick) * TICK_S
        if sim.tick != self._tick:
            self._tick = sim.tick
            self._view = self._camera.follow(
                sim.cars[0], elapsed_s, CameraSettings(), sim.ray, sim.tune
            )
            self._scene.track(sim.cars.copy(), sim.tune)
        self._scene.pose_props(sim.prop_states)
        self._scene.draw(framebuffer, self._view, sim.cars, sim.tune)
        return elapsed_s


def new_display(mode: str, size: tuple[int, int]) -> EnvDisplay:
    # A forked process lacks the graphics driver's threads, and would wait for them for ever.
    if _first_to_draw() != os.getpid():
        raise DeviceError(
            "This process is a fork of one that has drawn, so it cannot draw. "
            'Give make_vec the option vector_kwargs={"context": "spawn"}.'
        )
    return WindowDisplay(size) if mode == "human" else ArrayDisplay(size)


@cache
def _first_to_draw() -> int:
    return os.getpid()


class ArrayDisplay(EnvDisplay):
    """Each use makes its own context current, since a vector env has several in one process."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._offscreen = Offscreen(*size)
        super().__init__(self._offscreen.ctx)

    def show(self, sim: Simulation) -> Pixels:
        with self._offscreen.ctx:
            self._draw(sim, self._offscreen.framebuffer)
            return self._offscreen.pixels()

    def close(self) -> None:
        # Enter the context and never exit it, since a released context cannot be exited.
        self._offscreen.ctx.__enter__()  # type: ignore[no-untyped-call]
        self._scene.release()
        self._offscreen.release()


class WindowDisplay(EnvDisplay):
    """Runs in real time. If the user closes the window, the environment continues without it."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._window, self._ctx = open_display()
        self._window.set_size(*size)
        self._window.push_handlers(on_close=self._ask_to_close)
        self._window.set_visible(True)
        self._is_open, self._is_wanted, self._shown_at = True, True, time.perf_counter()
        super().__init__(self._ctx)

    def show(self, sim: Simulation) -> None:
        if not self._is_open:
            return
        window, screen = self._window, self._ctx.screen
        window.switch_to()
        window.dispatch_events()
        if not self._is_wanted:
            self.close()
            return
        screen.viewport = screen.scissor = (0, 0, *window.get_framebuffer_size())
        due_at = self._shown_at + self._draw(sim, screen)
        time.sleep(max(due_at - time.perf_counter(), 0.0))
        self._shown_at = time.perf_counter()
        window.flip()

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            self._window.switch_to()
            self._scene.release()
            self._ctx.release()
            self._window.close()

    def _ask_to_close(self) -> bool:
        """pyglet's own handler would destroy the context before the scene is released."""
        self._is_wanted = False
        return True
