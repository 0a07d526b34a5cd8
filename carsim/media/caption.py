"""The words on a video's picture: speed, score and a title."""

from importlib.metadata import distribution

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from carsim.play.speed_units import SpeedUnit
from carsim.render.picture import Pixels
from carsim.sim.state import CRASHES

# The window's own typeface and colours.
FONT = "imgui_bundle/assets/fonts/Roboto/Roboto-Bold.ttf"
PLATE = (11, 15, 23, 170)
TEXT = (242, 245, 250)
ACCENT = (255, 184, 51)
BAD = (255, 102, 92)

LINES = 26
"""The shorter side of a picture is this many times the text's height."""
SMALLEST_PX = 10


class Caption:
    def __init__(self, size: tuple[int, int], speed_unit: SpeedUnit) -> None:
        self._size, self._speed_unit = size, speed_unit
        self._em = max(round(min(size) / LINES), SMALLEST_PX)
        path = distribution("imgui-bundle").locate_file(FONT)  # importing it would take long
        self._font = ImageFont.truetype(str(path), self._em)

    def over(self, pixels: Pixels, car: np.void, title: str) -> Pixels:
        """Draws the caption.

        The score appears once it is above 0, and a crash replaces the title.
        """
        image = Image.fromarray(pixels)
        draw = ImageDraw.Draw(image, "RGBA")
        speed = self._speed_unit.words(car["speed_mps"])
        self._label(draw, speed, TEXT, right=True, bottom=True)
        if car["score"] > 0:
            self._label(draw, f"Score {float(car['score']):,.0f}", ACCENT, bottom=True)
        if 0 < car["crashed"] < len(CRASHES):
            self._label(draw, CRASHES[car["crashed"]], BAD)
        elif title:
            self._label(draw, title, TEXT)
        return np.asarray(image)

    def _label(
        self,
        draw: ImageDraw.ImageDraw,
        text: str,
        color: tuple[int, int, int],
        *,
        right: bool = False,
        bottom: bool = False,
    ) -> None:
        em = self._em
        width, height, margin = round(self._font.getlength(text)) + em, em * 8 // 5, em * 2 // 3
        x = self._size[0] - margin - width if right else margin
        y = self._size[1] - margin - height if bottom else margin
        draw.rounded_rectangle((x, y, x + width, y + height), em // 3, PLATE)
        draw.text((x + width // 2, y + height // 2), text, color, self._font, "mm")
