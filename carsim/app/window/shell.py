"""Opens a window, runs a Screen in it, and closes everything however that ends."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import moderngl
import pyglet

from carsim.app.window.framebuffer import WindowFramebuffer
from carsim.app.window.hardware import open_display
from carsim.app.window.key_positions import name_keys_by_position
from carsim.app.window.screen import Screen
from carsim.app.window.text import printable
from carsim.app.window.x11_keys import forget_pressed_keys
from carsim.stopping import stops_held

if TYPE_CHECKING:
    from pyglet.window import BaseWindow

    from carsim.app.window.gui import Gui

MAX_FPS = 250
"""For displays on which swapping buffers doesn't wait."""
MIN_SIZE = (320, 180)


def run_window(
    make_screen: Callable[[moderngl.Context], Screen],
    *,
    frames: int | None = None,
    screenshot: Path | None = None,
) -> None:
    """Runs until the screen is finished, the window is closed or `frames` have been drawn.

    Prints `ready` once the first frame is up, and saves the last as `screenshot`. Raises
    DeviceError without a display or OpenGL.
    """
    window, ctx = open_display()
    # These load OpenGL as they are imported, which is now known to work.
    from carsim.app.window.events import Events
    from carsim.app.window.gui import Gui
    from carsim.app.window.x11_drops import mend_drops

    with ExitStack() as stack:
        stack.callback(window.close)
        stack.callback(ctx.release)
        gui = Gui(window)
        stack.callback(gui.release)
        screen = make_screen(ctx)
        stack.callback(screen.release)
        target = WindowFramebuffer(window, ctx)
        stack.callback(target.release)
        loop = _Loop(window, target, gui, screen, frames)
        events = Events(window, gui, screen)  # pyglet holds its handlers only weakly
        window.push_handlers(events)
        name_keys_by_position(window)
        mend_drops(window)
        window.set_minimum_size(*MIN_SIZE)
        window.set_visible(True)

        pyglet.clock.schedule_interval(loop.frame, 1 / MAX_FPS)
        stack.callback(pyglet.clock.unschedule, loop.frame)
        try:
            with stops_held() as loop.stops:
                pyglet.app.run(None)  # gamepads are heard only under pyglet's own loop
        finally:
            if screenshot and loop.drawn:
                loop.save(screenshot)


class _Loop:
    def __init__(
        self,
        window: "BaseWindow",
        target: WindowFramebuffer,
        gui: "Gui",
        screen: Screen,
        frames: int | None,
    ) -> None:
        self.drawn = 0
        self.stops: Sequence[int] = ()
        """A stop signal ends the loop after its frame."""
        self._window, self._target, self._gui, self._screen = window, target, gui, screen
        self._frames = frames
        self._began = 0.0

    def frame(self, _scheduled_s: float) -> None:
        window, screen = self._window, self._screen
        now = time.perf_counter()
        elapsed_s, self._began = now - self._began if self.drawn else 0.0, now
        display = screen.settings.current.display
        if display.fullscreen != window.fullscreen:
            self._set_fullscreen(display.fullscreen)
        window.switch_to()
        self._target.fit()
        self._gui.begin(elapsed_s, display.largest_scale)
        screen.frame(self._target.framebuffer, elapsed_s)
        self._target.framebuffer.use()
        self._gui.draw()
        self._target.present()
        if window.caption != (title := printable(screen.title)):
            window.set_caption(title)

        self.drawn += 1
        if self.drawn == 1:
            print("ready", flush=True)
            self._began = time.perf_counter()  # compiling shaders is no time to catch up on
        if screen.finished or self.stops or self.drawn == self._frames:
            pyglet.app.exit()

    def save(self, path: Path) -> None:
        from carsim.render.picture import save_picture

        save_picture(self._target.framebuffer, path)

    def _set_fullscreen(self, fullscreen: bool) -> None:
        window = self._window
        window.set_fullscreen(fullscreen)
        # On X11 that made a new window, which will hear no release of the keys that are down.
        self._screen.keys_lost()
        forget_pressed_keys(window)
        if not fullscreen:
            window.set_minimum_size(*MIN_SIZE)
        window.activate()
