"""Records docs/pictures/what-if.gif: `.venv/bin/python tools/what_if_gif.py`.

It is the real window, on Xvfb if there is no display. A script moves the mouse.
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any
from unittest.mock import patch

import moderngl
import numpy as np
from benchmarks.frames import some_display
from benchmarks.what_if import KEY, jump
from imgui_bundle import imgui
from PIL import Image

from carsim import Simulation
from carsim.files.writing import replacing
from carsim.play.drive import Drive
from carsim.render.picture import read_pixels
from carsim.sim.start import Start

PATH = Path(__file__).resolve().parents[1] / "docs" / "pictures" / "what-if.gif"
SIZE = (960, 540)
MAX_BYTES = 1_500_000
APPROACH_MPS = 18.0
FRAME_MS = 80
DRAG = (0.69, 0.98, 0.02)
"""Where the mouse takes hold, turns and lets go, as shares of the slider."""
SHARE_A_FRAME = 0.035

Shot = tuple[Image.Image, int]
"""A picture, and for how many milliseconds it stays."""


def main() -> int:
    with (
        tempfile.TemporaryDirectory() as home,
        patch.dict(os.environ, CARSIM_HOME=home),
        some_display(),
        Simulation("ramps", start=Start("ramp-20")) as sim,
    ):
        drive = Drive(sim, history_s=60)
        jump(drive, APPROACH_MPS)
        shots = _film(drive)
    with replacing(PATH) as draft:
        _write(shots, draft)
        if (size := draft.stat().st_size) > MAX_BYTES:
            sys.exit(f"Not written: {size:,} bytes is more than {MAX_BYTES:,}.")
    print(f"{PATH}: {len(shots)} frames, {size:,} bytes")
    return 0


def _film(drive: Drive) -> list[Shot]:
    from carsim.app.drive.screen import DrivingScreen
    from carsim.app.window.shell import run_window

    shots: list[Shot] = []
    slider: list[imgui.ImVec2] = []
    draw_slider = imgui.slider_float

    def noting(name: str, *arguments: Any) -> tuple[bool, float]:
        result = draw_slider(name, *arguments)
        if name == f"##{KEY}":
            slider[:] = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        return result

    def point(share: float) -> None:
        low, high = slider
        imgui.get_io().add_mouse_pos_event(low.x + share * (high.x - low.x), (low.y + high.y) / 2)

    def script(screen: DrivingScreen) -> Iterator[int]:
        """Yields before each frame, with how long it is to stay: 0 leaves it out."""
        imgui.get_io().mouse_draw_cursor = True
        screen.session.pacer.toggle_pause()
        screen.panel.toggle()
        yield from [0] * 12
        point(DRAG[0])
        yield from (0, 0, 1200)
        imgui.get_io().add_mouse_button_event(0, True)
        for start, end in pairwise(DRAG):
            for share in np.linspace(start, end, round(abs(end - start) / SHARE_A_FRAME)):
                point(share)
                yield FRAME_MS
            yield from (0, 900)
        imgui.get_io().add_mouse_button_event(0, False)
        yield 0
        screen.panel.commands["fan"]()
        yield from [0] * 12
        yield 3000
        screen.session.editor.revert()

    class Filmed(DrivingScreen):
        def __init__(self, ctx: moderngl.Context) -> None:
            super().__init__(ctx, drive, {}, muted=True)
            self._script, self._stays_ms = script(self), 0

        def frame(self, framebuffer: moderngl.Framebuffer, elapsed_s: float) -> None:
            if self._stays_ms:  # it still holds the last frame, with the panel on top
                picture = Image.fromarray(read_pixels(framebuffer))
                shots.append((picture.resize(SIZE, Image.Resampling.LANCZOS), self._stays_ms))
            self._stays_ms = next(self._script, -1)
            self.finished = self._stays_ms < 0
            super().frame(framebuffer, 0.25)  # so that the camera has come to rest

    with patch.object(imgui, "slider_float", noting):
        run_window(Filmed)
    return shots


def _write(shots: list[Shot], path: Path) -> None:
    """With one palette and no dither, each frame holds only the pixels that changed."""
    pictures, durations = zip(*shots, strict=True)
    sample = Image.fromarray(np.concatenate([pictures[len(shots) // 2], pictures[-1]]))
    palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    first.save(path, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    sys.exit(main())
