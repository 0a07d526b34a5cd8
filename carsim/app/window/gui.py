"""Dear ImGui on a pyglet window, in units that grow with the window."""

import os
import sys

from imgui_bundle import imgui
from pyglet.window import BaseWindow, mouse

from carsim.app.window.theme import apply_theme

LAYOUT_SIZE = (1280, 720)
"""A window is at least this many units wide and high, whatever its size in pixels."""

_BUTTONS = {mouse.LEFT: 0, mouse.RIGHT: 1, mouse.MIDDLE: 2}


class Gui:
    def __init__(self, window: BaseWindow) -> None:
        _configure_pyopengl()
        from imgui_bundle.python_backends.pyglet_backend import (  # type: ignore[attr-defined]
            create_renderer,
        )

        self._window = window
        self._context = imgui.create_context()
        self._io = imgui.get_io()
        self._io.set_ini_filename("")  # or it leaves an imgui.ini in the current folder
        apply_theme()
        self._backend = create_renderer(window)
        # It learns of the window only by attaching its handlers, but `Events` routes the input.
        window.pop_handlers()

    @property
    def typing(self) -> bool:
        return self._io.want_text_input

    @property
    def has_mouse(self) -> bool:
        return self._io.want_capture_mouse

    def begin(self, elapsed_s: float, largest_scale: float) -> None:
        """A unit is as many pixels as fit, up to `largest_scale`."""
        width, height = (max(side, 1) for side in self._window.get_framebuffer_size())
        scale = min(width / LAYOUT_SIZE[0], height / LAYOUT_SIZE[1], largest_scale)
        # The backend multiplies these again and rounds down, which must not lose a pixel.
        self._io.display_size = imgui.ImVec2((width + 0.01) / scale, (height + 0.01) / scale)
        self._io.display_framebuffer_scale = imgui.ImVec2(scale, scale)
        self._io.delta_time = max(elapsed_s, 1e-4)
        imgui.new_frame()

    def draw(self) -> None:
        imgui.render()
        self._backend.render(imgui.get_draw_data())

    def key(self, symbol: int, *, down: bool) -> None:
        (self._backend.on_key_press if down else self._backend.on_key_release)(symbol, 0)

    def text(self, text: str) -> None:
        self._io.add_input_characters_utf8(text)

    def focus(self, focused: bool) -> None:
        self._io.add_focus_event(focused)

    def point(self, x: float, y: float) -> None:
        """Takes pyglet's coordinates, which start at the bottom left."""
        units = self._io.display_size.y / max(self._window.height, 1)
        self._io.add_mouse_pos_event(x * units, self._io.display_size.y - y * units)

    def button(self, button: int, *, down: bool) -> None:
        if button in _BUTTONS:
            self._io.add_mouse_button_event(_BUTTONS[button], down)

    def scroll(self, sideways: float, steps: float) -> None:
        self._io.add_mouse_wheel_event(sideways, steps)

    def release(self) -> None:
        self._backend.shutdown()
        imgui.destroy_context(self._context)


def _configure_pyopengl() -> None:
    if sys.platform == "linux":
        # On a Wayland desktop PyOpenGL would look for an EGL context, and pyglet's is GLX.
        os.environ.setdefault("PYOPENGL_PLATFORM", "glx")
    import OpenGL

    OpenGL.ERROR_CHECKING = False  # it waits for the driver after every call
