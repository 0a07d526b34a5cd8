"""What the viewer's cards are made of."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from imgui_bundle import imgui

from carsim.app.hud.canvas import Canvas, Point
from carsim.app.window.theme import FIXED_WINDOW, TEXT

BUTTON_HEIGHT = 26.0

Icon = Sequence[Sequence[Point]]
"""Convex shapes around the origin, each clockwise."""


def _arrow(x: float, width: float = 8) -> list[Point]:
    return [(x, -6), (x + width, 0), (x, 6)]


def _bar(x: float, width: float = 2) -> list[Point]:
    return [(x, -6), (x + width, -6), (x + width, 6), (x, 6)]


def mirrored(icon: Icon) -> Icon:
    return [[(-x, y) for x, y in reversed(shape)] for shape in icon]


PLAY: Icon = [_arrow(-4, 11)]
PAUSE: Icon = [_bar(-5, 4), _bar(1, 4)]
STEP: Icon = [_bar(-6), _arrow(-2)]
SKIP: Icon = [_arrow(-8, 7), _arrow(-1, 7), _bar(6)]


@contextmanager
def card_window(name: str, corner: Point, size: Point) -> Iterator[Canvas]:
    """A card that takes the mouse, and a canvas to draw on it."""
    imgui.set_next_window_pos(corner)
    imgui.set_next_window_size(size)
    imgui.set_next_window_bg_alpha(0.82)
    imgui.begin(name, flags=FIXED_WINDOW | imgui.WindowFlags_.no_focus_on_appearing)
    try:
        shapes = imgui.get_window_draw_list()
        yield Canvas(shapes, corner[0], corner[0] + size[0], corner[1] + size[1])
    finally:
        imgui.end()


def icon_button(canvas: Canvas, name: str, icon: Icon, width: float = 32.0) -> bool:
    x, y = imgui.get_cursor_screen_pos()
    clicked = imgui.button(f"##{name}", (width, BUTTON_HEIGHT))
    for shape in icon:
        canvas.polygon([(x + width / 2 + dx, y + BUTTON_HEIGHT / 2 + dy) for dx, dy in shape], TEXT)
    return clicked
