"""Opens the display, OpenGL and the gamepads, or says in plain words why not.

pyglet loads the system's libraries as it is imported, so the imports are inside the functions.
"""

import os
import re
import sys
from typing import TYPE_CHECKING

import pyglet

from carsim.errors import DeviceError

if TYPE_CHECKING:
    import moderngl
    from pyglet.input import ControllerManager
    from pyglet.window import BaseWindow

WINDOW_SIZE = (1280, 720)

_WITHOUT_WINDOW = "`carsim run` simulates without a window."


def open_display() -> tuple["BaseWindow", "moderngl.Context"]:
    """A window that is still hidden, and its OpenGL context."""
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise DeviceError(
            f"no display: DISPLAY is not set. Start carsim from a desktop. {_WITHOUT_WINDOW}"
        )
    _configure_pyglet()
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


def gamepad_manager() -> "ControllerManager":
    """pyglet's list of gamepads, which also reports when one is plugged in or out."""
    _configure_pyglet()
    try:
        from pyglet.input import ControllerManager

        if sys.platform == "linux":
            # Fail before pyglet does: its half-built manager prints a traceback when collected.
            os.close(os.open("/proc/bus/input/devices", os.O_RDONLY))
        return ControllerManager()
    except (OSError, ImportError) as error:
        cause = re.sub(r"^\[Errno \d+\] ", "", str(error))
        raise DeviceError(f"no gamepads: input devices cannot be listed ({cause}).") from error


def gamepad_names() -> list[str]:
    return [controller.name for controller in gamepad_manager().get_controllers()]


def _configure_pyglet() -> None:
    pyglet.options.shadow_window = False  # it would need a display at import
    pyglet.options.debug_gl = False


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
