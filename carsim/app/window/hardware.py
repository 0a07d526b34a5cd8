"""Opens the display and OpenGL, or says in plain words why not.

pyglet loads the system's libraries as it is imported, so the imports are inside the functions.
"""

import os
import signal
import sys
from importlib import import_module
from typing import TYPE_CHECKING

import pyglet

from carsim.errors import DeviceError
from carsim.stopping import STOP_SIGNALS

if TYPE_CHECKING:
    import moderngl
    from pyglet.window import BaseWindow

WINDOW_SIZE = (1280, 720)
MIN_SIZE = (320, 180)

_WITHOUT_WINDOW = "`carsim run` simulates without a window."


def open_display() -> tuple["BaseWindow", "moderngl.Context"]:
    """A window that is still hidden, and its OpenGL context."""
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise DeviceError(
            f"no display: DISPLAY is not set. Start carsim from a desktop. {_WITHOUT_WINDOW}"
        )
    configure_pyglet()
    try:
        return _hidden_window()
    except Exception as error:  # drivers, ctypes, pyglet and moderngl share no narrower class
        if not _is_missing_display(error):
            problem = "no OpenGL 3.3"
            remedy = "Install a graphics driver (on Debian: libgl1 and libgl1-mesa-dri)."
        else:
            problem, remedy = "no display", "Check DISPLAY, or start carsim from a desktop."
        cause = str(error).rstrip(".") or type(error).__name__
        raise DeviceError(f"{problem} ({cause}). {remedy} {_WITHOUT_WINDOW}") from error


def display_problem() -> str | None:
    """Why no window can be opened, or None if one can."""
    try:
        window, ctx = open_display()
    except DeviceError as error:
        return str(error)
    ctx.release()
    window.close()
    return None


def configure_pyglet() -> None:
    """Call it before anything else of pyglet is used."""
    pyglet.options.shadow_window = False  # it would need a display at import
    pyglet.options.debug_gl = False
    handlers = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    import_module("pyglet.app")
    # On macOS that has replaced them with handlers that end the process without saving.
    for number, handler in handlers.items():
        if signal.getsignal(number) is not handler:
            signal.signal(number, handler)


def _hidden_window() -> tuple["BaseWindow", "moderngl.Context"]:
    import moderngl
    from pyglet.display import get_display
    from pyglet.gl import Config
    from pyglet.window import Window

    screen = get_display().get_default_screen()
    dense = 1.0 if sys.platform == "darwin" else max(screen.get_scale(), 1.0)  # macOS does it
    width, height = (round(side * dense) for side in WINDOW_SIZE)
    size = min(width, screen.width), min(height, screen.height)
    config = Config(  # type: ignore[abstract]  # pyglet puts the platform's own class here
        double_buffer=True, depth_size=0, major_version=3, minor_version=3, forward_compatible=True
    )
    window = Window(
        *size, caption="carsim", resizable=True, visible=False, config=config, file_drops=True
    )
    try:
        return window, moderngl.create_context(require=330)
    except Exception:
        window.close()
        raise


def _is_missing_display(error: Exception) -> bool:
    # Each of pyglet's platforms has its own class of this name.
    return type(error).__name__ == "NoSuchDisplayException"
