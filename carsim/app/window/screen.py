"""The base class of what a window shows, such as the drive or the replay viewer."""

from abc import ABC, abstractmethod
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from carsim.app.window.settings import SettingsFile

if TYPE_CHECKING:
    import moderngl


class Screen(ABC):
    """It gets only the input that no widget has taken. Keys have the names in `input.names`."""

    title = "carsim"
    finished = False
    """Set it to close the window after this frame."""

    @cached_property
    def settings(self) -> SettingsFile:
        """The player's. The window follows those for fullscreen and the interface's scale."""
        return SettingsFile()

    @abstractmethod
    def frame(self, framebuffer: "moderngl.Framebuffer", elapsed_s: float) -> None:
        """Advances and draws. What it draws with imgui goes on top of the framebuffer."""

    @abstractmethod
    def key_pressed(self, name: str) -> None:
        """A key went down. It doesn't repeat."""

    def key_released(self, name: str) -> None:  # noqa: B027
        """A key came up. Its press may have gone to a widget."""

    def keys_lost(self) -> None:  # noqa: B027
        """Another window took the keyboard, so no release will come for the keys that are down."""

    def dragged(self, right: float, up: float) -> None:  # noqa: B027
        """The mouse moved with a button down, by these shares of the window's height."""

    def scrolled(self, steps: float) -> None:  # noqa: B027
        """The wheel turned; positive is away from the hand."""

    def files_dropped(self, paths: list[Path]) -> None:  # noqa: B027
        """Files or folders were dropped on the window."""

    def gamepads_failed(self, error: Exception) -> None:  # noqa: B027
        """pyglet's gamepad code raised this between two frames. The window goes on."""

    def release(self) -> None:  # noqa: B027
        """The window is closing, for any reason. Its OpenGL context is still current."""


class ScreenSwitcher(Screen):
    """Shows one of several screens at a time, and hands it the input."""

    screen: Screen

    @property
    def settings(self) -> SettingsFile:
        return self.screen.settings

    def key_pressed(self, name: str) -> None:
        self.screen.key_pressed(name)

    def key_released(self, name: str) -> None:
        self.screen.key_released(name)

    def keys_lost(self) -> None:
        self.screen.keys_lost()

    def dragged(self, right: float, up: float) -> None:
        self.screen.dragged(right, up)

    def scrolled(self, steps: float) -> None:
        self.screen.scrolled(steps)

    def files_dropped(self, paths: list[Path]) -> None:
        self.screen.files_dropped(paths)

    def gamepads_failed(self, error: Exception) -> None:
        self.screen.gamepads_failed(error)
