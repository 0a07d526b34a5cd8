"""What a window shows. Driving is one screen; a viewer or a bench is another."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import moderngl


class Screen(ABC):
    """It gets only the input that no widget has taken. Keys have the names in `input.names`."""

    title = "carsim"
    finished = False
    """Set it to close the window after this frame."""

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

    def release(self) -> None:  # noqa: B027
        """The window is closing, for any reason. Its OpenGL context is still current."""
