"""A framebuffer's contents, as an array or a file."""

from pathlib import Path

import moderngl
import numpy as np
from numpy.typing import NDArray

from carsim.errors import InputError
from carsim.files.writing import replacing

Pixels = NDArray[np.uint8]

FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".bmp": "BMP"}


def read_pixels(framebuffer: moderngl.Framebuffer) -> Pixels:
    """The viewport as RGB: (height, width, 3), top row first."""
    _, _, width, height = viewport = framebuffer.viewport
    rows = np.frombuffer(framebuffer.read(viewport, components=4), np.uint8)
    return rows.reshape(height, width, 4)[::-1, :, :3].copy()


def picture_format(path: Path) -> str:
    """The format that a file's name asks for. Call it early to refuse a name before a drive."""
    found = FORMATS.get(path.suffix.lower())
    if found is None:
        raise InputError(f"{path}: not a picture's name. End it with one of {', '.join(FORMATS)}.")
    return found


def save_picture(framebuffer: moderngl.Framebuffer, path: Path) -> None:
    """Writes the picture atomically."""
    from PIL import Image

    kind = picture_format(path)
    with replacing(path) as draft:
        Image.fromarray(read_pixels(framebuffer)).save(draft, kind, quality=92)
