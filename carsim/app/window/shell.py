"""Opens a window, runs a Screen in it, and closes everything however that ends."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import moderngl
import pyglet

from carsim.app.input.gamepad_manager import is_gamepad_failure
from carsim.app.window.cocoa_quit import close_on_quit
from carsim.app.window.framebuffer import WindowFramebuffer
from carsim.app.window.fullscreen import Fullscreen
from carsim.app.window.hardware import MIN_SIZE, open_display
from carsim.app.window.key_positions import name_keys_by_position
from carsim.app.window.screen import Screen
from carsim.app.window.text import printable
from carsim.app.window.win32_logoff import stopping_at_logoff
from carsim.app.window.x11_connection import close_window, watching_connection
from carsim.app.window.x11_drops import mend_drops
from carsim.errors import DeviceError
from carsim.stopping import stops_held

if TYPE_CHECKING:
    from pyglet.window import BaseWindow

    from carsim.app.window.gui import Gui

MAX_FPS = 250
"""For displays on which swapping buffers doesn't wait."""


def run_window(
    make_screen: Callable[[moderngl.Context], Screen],
    *,
    frames: int | None = None,
    screenshot: Path | None = None,
) -> None:
    """Runs until the screen is finished, the window is closed or `frames` have been drawn.

    Prints `ready` once the first frame is up, and saves the last as `screenshot`. Raises
    DeviceError without a display or OpenGL. However the window ends, the screen is released.
    """
    window, ctx = open_display()
    # These load OpenGL as they are imported, which is now known to work.
    from carsim.app.window.events import Events
    from carsim.app.window.gui import Gui

    # The outer stack closes last, so that a stop signal also waits while the screen saves.
    with watching_connection(window) as display_lost, ExitStack() as outer, ExitStack() as stack:
        stack.callback(close_window, window)
        stack.callback(ctx.release)
        gui = Gui(window)
        stack.callback(gui.release)
        screen = make_screen(ctx)
        stack.callback(screen.release)
        target = WindowFramebuffer(window, ctx)
        stack.callback(target.release)
        stops = outer.enter_context(stops_held())
        outer.enter_context(stopping_at_logoff())
        loop = _Loop(
            window, target, gui, screen, frames, lambda: bool(stops) or display_lost.is_set()
        )
        events = Events(window, gui, screen)  # pyglet holds its handlers only weakly
        window.push_handlers(events)
        # Windows and macOS send events as the window closes, when Dear ImGui's memory is freed.
        stack.callback(window.remove_handlers, events)
        _mend(window)
        window.set_minimum_size(*MIN_SIZE)
        window.set_visible(True)
        try:
            loop.run()
        finally:
            if screenshot and loop.drawn:
                loop.save(screenshot)
    if display_lost.is_set():
        raise DeviceError("the display went away, so the window has closed.")


def _mend(window: "BaseWindow") -> None:
    """Corrects what pyglet does differently on each platform."""
    name_keys_by_position(window)
    mend_drops(window)
    close_on_quit()
    # While a window is dragged on Windows, pyglet draws it too, between our frames. That swaps in
    # a buffer with an old picture, which flickers.
    window.draw = lambda dt: None  # type: ignore[method-assign]


class _Loop:
    def __init__(
        self,
        window: "BaseWindow",
        target: WindowFramebuffer,
        gui: "Gui",
        screen: Screen,
        frames: int | None,
        must_stop: Callable[[], bool],
    ) -> None:
        self.drawn = 0
        self._window, self._target, self._gui, self._screen = window, target, gui, screen
        self._frames, self._must_stop = frames, must_stop
        self._fullscreen = Fullscreen(window)
        self._began = 0.0
        self._failure: BaseException | None = None

    def run(self) -> None:
        pyglet.clock.schedule_interval(self._on_time, 1 / MAX_FPS)
        try:
            while not self._run_pyglet():
                pass
        finally:
            pyglet.clock.unschedule(self._on_time)
        if self._failure:
            raise self._failure

    def save(self, path: Path) -> None:
        from carsim.render.picture import save_picture

        save_picture(self._target.framebuffer, path)

    def _run_pyglet(self) -> bool:
        """False if a gamepad's failure ended it."""
        try:
            pyglet.app.run(None)  # gamepads are heard only under pyglet's own loop
        except Exception as error:
            if not is_gamepad_failure(error):
                raise
            self._screen.gamepads_failed(error)
            return self._is_over()
        return True

    def _is_over(self) -> bool:
        has_ended = self._screen.finished or self.drawn == self._frames
        return has_ended or self._failure is not None or self._must_stop()

    def _on_time(self, _scheduled_s: float) -> None:
        try:
            if not self._is_over():
                self._frame()
        except BaseException as error:
            # On macOS, and during a drag on Windows, the system calls this. It would drop the
            # error, and leave a frozen window that can no longer be closed.
            self._failure = error
        if self._is_over():
            pyglet.app.exit()

    def _frame(self) -> None:
        window, screen = self._window, self._screen
        now = time.perf_counter()
        elapsed_s, self._began = now - self._began if self.drawn else 0.0, now
        display = screen.settings.current.display
        if display.fullscreen != window.fullscreen:
            self._fullscreen.switch()
            screen.keys_lost()  # on X11 and macOS that made a new window, which hears no releases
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
