"""Films the real window as a GIF, while a script moves the mouse. Xvfb stands in for a display."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

import moderngl
import numpy as np
from benchmarks.frames import some_display
from imgui_bundle import imgui
from pictures import FOLDER
from PIL import Image

from carsim.files.writing import replacing
from carsim.play.drive import Drive
from carsim.render.picture import read_pixels

if TYPE_CHECKING:
    from carsim.app.drive.screen import DrivingScreen

SIZE = (960, 540)
MAX_BYTES = 1_500_000
FRAME_MS = 80

Still = tuple[Image.Image, int]
"""A picture, and for how many milliseconds it stays."""


class Mouse:
    """Points at sliders and dragged values, by their ImGui labels."""

    def __init__(self) -> None:
        self._boxes: dict[str, tuple[imgui.ImVec2, imgui.ImVec2]] = {}

    def noting(self, draw: Callable[..., object]) -> Callable[..., object]:
        def widget(label: str, *arguments: Any, **keywords: Any) -> object:
            result = draw(label, *arguments, **keywords)
            self._boxes[label] = imgui.get_item_rect_min(), imgui.get_item_rect_max()
            return result

        return widget

    def point(self, label: str, share: float) -> None:
        """The share is of the widget's width."""
        low, high = self._boxes[label]
        imgui.get_io().add_mouse_pos_event(low.x + share * (high.x - low.x), (low.y + high.y) / 2)

    def hold(self, down: bool) -> None:
        imgui.get_io().add_mouse_button_event(0, down)


Script = Callable[["DrivingScreen", Mouse], Iterator[int]]
"""Yields before each frame, with how many milliseconds it is to stay. 0 leaves the frame out."""


def film(name: str, drive: Drive, script: Script) -> None:
    """Writes docs/pictures/NAME. The drive is paused, with the panel open."""
    mouse, path = Mouse(), FOLDER / name
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        stack.enter_context(patch.dict(os.environ, CARSIM_HOME=home))
        stack.enter_context(some_display())
        for widget in ("slider_float", "drag_float"):
            stack.enter_context(patch.object(imgui, widget, mouse.noting(getattr(imgui, widget))))
        stills = _stills(drive, script, mouse)
    with replacing(path) as draft:
        _write(stills, draft)
        if (size := draft.stat().st_size) > MAX_BYTES:
            sys.exit(f"Not written: {size:,} bytes is more than {MAX_BYTES:,}.")
    print(f"{path}: {len(stills)} frames, {size:,} bytes")


def _stills(drive: Drive, script: Script, mouse: Mouse) -> list[Still]:
    from carsim.app.drive.screen import DrivingScreen
    from carsim.app.window.shell import run_window

    stills: list[Still] = []

    def whole_script(screen: DrivingScreen) -> Iterator[int]:
        imgui.get_io().mouse_draw_cursor = True
        screen.session.pacer.toggle_pause()
        screen.panel.toggle()
        yield from script(screen, mouse)
        screen.session.editor.revert()

    class Filmed(DrivingScreen):
        def __init__(self, ctx: moderngl.Context) -> None:
            super().__init__(ctx, drive, {}, muted=True)
            self._script, self._stays_ms = whole_script(self), 0

        def frame(self, framebuffer: moderngl.Framebuffer, elapsed_s: float) -> None:
            if self._stays_ms:  # it still holds the last frame, with the panel on top
                picture = Image.fromarray(read_pixels(framebuffer))
                stills.append((picture.resize(SIZE, Image.Resampling.LANCZOS), self._stays_ms))
            self._stays_ms = next(self._script, -1)
            self.finished = self._stays_ms < 0
            super().frame(framebuffer, 0.25)  # so that the camera has come to rest

    run_window(Filmed)
    return stills


def _write(stills: list[Still], path: Path) -> None:
    """With one palette and no dither, each frame holds only the pixels that changed."""
    pictures, durations = zip(*stills, strict=True)
    sample = Image.fromarray(np.concatenate([pictures[len(stills) // 2], pictures[-1]]))
    palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    first.save(path, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
