"""The faces of the road's signs, drawn into one texture."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from carsim.world.road.signs import WARNINGS

FACES = (*WARNINGS, "chevron", "km", *"0123456789")
ACROSS = 4
"""Faces along each side of the texture."""

_CELL = 256
_INK, _WHITE, _GREEN = "#16181f", "#fafaf5", "#12694a"
_GROUNDS = {"ice": "#1f7fe8", "dirt": "#f08a24", "bumpy": "#ffd02e", "crest": "#fafaf5"}
_WORDS = {"bumpy": "BUMPS"}


def sign_faces() -> NDArray[np.uint8]:
    sheet = Image.new("RGBA", (ACROSS * _CELL, ACROSS * _CELL))
    for index, name in enumerate(FACES):
        row, column = divmod(index, ACROSS)
        sheet.paste(_face(name), (column * _CELL, row * _CELL))
    return np.asarray(sheet.reduce(2))


def _face(name: str) -> Image.Image:
    ground = _GROUNDS.get(name, "#e3261c" if name == "chevron" else _GREEN)
    face = Image.new("RGBA", (_CELL, _CELL), ground)
    pen = ImageDraw.Draw(face)
    if name == "chevron":
        pen.polygon([(132, 24), (208, 24), (120, 128), (208, 232), (132, 232), (44, 128)], _WHITE)
    elif name in WARNINGS:
        ink = _WHITE if name == "ice" else _INK
        pen.rounded_rectangle((10, 10, 245, 245), 16, outline=ink, width=8)
        _symbol(pen, name, ink)
        _write(pen, _WORDS.get(name, name.upper()), 202, 58, ink)
    else:
        _write(pen, name, 150 if name == "km" else 128, 140 if name == "km" else 240, _WHITE)
    return face


def _symbol(pen: ImageDraw.ImageDraw, name: str, ink: str) -> None:
    if name == "ice":
        middle = 128 + 98j
        for way in 1j * np.exp(1j * np.pi / 3 * np.arange(6)):
            fork = middle + 40 * way
            tips = (fork + 24 * way * np.exp(1j * turn) for turn in (-0.9, 0.9))
            for a, b in ((middle, middle + 68 * way), *((fork, tip) for tip in tips)):
                pen.line((a.real, a.imag, b.real, b.imag), ink, 11)
    elif name == "dirt":
        pen.polygon([(40, 156), (40, 136), (216, 136), (216, 156)], ink)
        for x, y, radius in ((70, 112, 16), (112, 92, 13), (150, 112, 12), (156, 62, 15),
                             (194, 92, 11), (200, 48, 8), (104, 52, 8)):  # fmt: skip
            pen.regular_polygon((x, y, radius + 2), 5, rotation=x, fill=ink)
    else:
        share = np.linspace(0, 1, 60)
        humps, height = (3, 52) if name == "bumpy" else (1, 96)
        ys = 136 - height * np.sin(np.pi * humps * share) ** 2
        pen.polygon([(36, 156), *zip(36 + 184 * share, ys, strict=True), (220, 156)], ink)


def _write(pen: ImageDraw.ImageDraw, text: str, y: int, size: int, ink: str) -> None:
    font = ImageFont.load_default(size)
    pen.text((_CELL / 2, y), text, ink, font, "mm", stroke_width=size // 26, stroke_fill=ink)
