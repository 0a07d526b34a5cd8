"""Text and shapes over the scene and under any panel. The origin is at the top left."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from imgui_bundle import imgui

from carsim.app.window.text import printable
from carsim.app.window.theme import FONT_SIZE, INK, TEXT, Color, faded, font

Point = tuple[float, float]

CENTRE, RIGHT = 0.5, 1.0
KEY_HEIGHT = 22.0

_KEY_FONT_SIZE = 14.0


@dataclass(frozen=True)
class Canvas:
    shapes: imgui.ImDrawList
    left: float
    """Where the part of the window begins that no panel covers."""
    right: float
    bottom: float
    opacity: float = 1.0

    @staticmethod
    def of_window(*, left: float = 0.0, floor: float = 0.0, on_top: bool = False) -> "Canvas":
        size = imgui.get_io().display_size
        shapes = imgui.get_foreground_draw_list() if on_top else imgui.get_background_draw_list()
        return Canvas(shapes, left, size.x, size.y - floor)

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def fading(self, left_s: float, over_s: float = 0.4) -> "Canvas":
        """This canvas for something that disappears in `left_s`."""
        return replace(self, opacity=self.opacity * min(max(left_s / over_s, 0.0), 1.0))

    def measure(
        self, text: str, size: float = FONT_SIZE, *, bold: bool = False, wrap: float = 0.0
    ) -> Point:
        imgui.push_font(font(bold=bold), size)
        extent = imgui.calc_text_size(printable(text), wrap_width=wrap or -1.0)
        imgui.pop_font()
        return extent.x, extent.y

    def shortened(self, text: str, width: float, size: float, *, bold: bool = False) -> str:
        """The text, or as much as fits in this width with dots after it."""
        full = self.measure(text, size, bold=bold)[0]
        return text if full <= width else f"{text[: max(int(len(text) * width / full) - 3, 1)]}..."

    def text(
        self,
        at: Point,
        text: str,
        color: Color = TEXT,
        size: float = FONT_SIZE,
        *,
        bold: bool = False,
        align: float = 0.0,
        wrap: float = 0.0,
    ) -> float:
        """Draws text whose top is at `at`, and returns its width."""
        text = printable(text)
        width = self.measure(text, size, bold=bold, wrap=wrap)[0]
        corner = (at[0] - width * align, at[1])
        ink = self._packed(color)
        self.shapes.add_text(font(bold=bold), size, corner, ink, text, wrap_width=wrap)
        return width

    def box(self, corner: Point, size: Point, color: Color, rounding: float = 0.0) -> None:
        far = (corner[0] + size[0], corner[1] + size[1])
        self.shapes.add_rect_filled(corner, far, self._packed(color), rounding)

    def card(self, corner: Point, size: Point, opacity: float = 0.72) -> None:
        """A dark backing, on which text reads against sky and ice alike."""
        self.box(corner, size, faded(INK, opacity), 9.0)

    def disc(self, centre: Point, radius: float, color: Color) -> None:
        self.shapes.add_circle_filled(centre, radius, self._packed(color))

    def arc(
        self, centre: Point, radius: float, angles: Point, color: Color, thickness: float
    ) -> None:
        """Angles are in radians, clockwise from the right."""
        self.shapes.path_arc_to(centre, radius, *angles)
        self.shapes.path_stroke(self._packed(color), thickness=thickness)

    def line(self, points: Sequence[imgui.ImVec2Like], color: Color, thickness: float) -> None:
        self.shapes.add_polyline(list(points), self._packed(color), flags=0, thickness=thickness)

    def polygon(self, points: Iterable[Point], color: Color) -> None:
        """A convex one, clockwise."""
        self.shapes.add_convex_poly_filled(list(points), self._packed(color))

    def key_width(self, label: str) -> float:
        return max(self.measure(label, _KEY_FONT_SIZE, bold=True)[0] + 12.0, KEY_HEIGHT)

    def key(self, corner: Point, label: str, color: Color = TEXT) -> float:
        """Draws a key's cap, and returns its width."""
        width = self.key_width(label)
        self.box(corner, (width, KEY_HEIGHT), faded(color, 0.18), 5.0)
        centre = (corner[0] + width / 2, corner[1] + (KEY_HEIGHT - _KEY_FONT_SIZE) / 2)
        self.text(centre, label, color, _KEY_FONT_SIZE, bold=True, align=CENTRE)
        return width

    def _packed(self, color: Color) -> int:
        return imgui.color_convert_float4_to_u32(faded(color, self.opacity))
