"""Frames per second in the real window at 1280×720, and Python's share of a frame.

A built-in driver drives, and each frame advances 1/30 s, so every run draws the same scenes.
The rate is that of low quality. Python's share is the processor time that ticks, camera, scene and
HUD take at high quality with drawing switched off.
Without a display the window opens on Xvfb.
"""

import io
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from itertools import pairwise
from typing import NamedTuple
from unittest.mock import patch

import moderngl
from virtual_screen import virtual_screen

from benchmarks.timing import row

DRIVES = {"playground": "demo", "road": "autopilot"}
FRAMES = 450
WARM_UP = 30
FRAME_S = 1 / 30

_DRAWING = (
    (moderngl.VertexArray, "render"),
    (moderngl.Framebuffer, "clear"),
    (moderngl.Context, "copy_framebuffer"),
)


class _Frame(NamedTuple):
    began_s: float
    cpu_s: float
    """The processor time that all threads had used by then."""
    screen_s: float
    """The processor time that the driving screen took over it."""
    coarser: bool


def measure() -> None:
    with (
        tempfile.TemporaryDirectory() as home,
        patch.dict(os.environ, CARSIM_HOME=home),
        some_display(),
    ):
        for gym, driver in DRIVES.items():
            frames = _drive(gym, driver, "low")
            frames_ms = sorted(1e3 * (b.began_s - a.began_s) for a, b in pairwise(frames))
            cpu_ms = 1e3 * (frames[-1].cpu_s - frames[0].cpu_s) / len(frames_ms)
            with ExitStack() as stack:
                for owner, name in _DRAWING:
                    stack.enter_context(patch.object(owner, name, lambda *_, **__: None))
                undrawn = _drive(gym, driver, "high")
            python_ms = 1e3 * statistics.fmean(frame.screen_s for frame in undrawn)
            mean_ms = statistics.fmean(frames_ms)
            row(f"{gym}, low: frame rate", 1e3 / mean_ms, "frames/s")
            coarser = statistics.fmean(frame.coarser for frame in frames)
            row(f"{gym}, low: frames drawn with fewer pixels", 100 * coarser, "%")
            for name, value_ms in (
                ("low: mean frame", mean_ms),
                ("low: slowest frame", frames_ms[-1]),
                ("low: processor time of all threads", cpu_ms),
                ("high: Python in a frame", python_ms),
            ):
                row(f"{gym}, {name}", value_ms, "ms", value_ms / mean_ms)


def _drive(gym: str, driver: str, quality: str) -> list[_Frame]:
    from carsim.app.drive.screen import DrivingScreen
    from carsim.app.window.settings import SettingsFile
    from carsim.app.window.shell import run_window
    from carsim.drivers.built_in import make_driver
    from carsim.play.drive import Drive
    from carsim.sim.simulation import Simulation

    settings = SettingsFile()
    settings.set("display.quality", quality)
    settings.save()
    frames: list[_Frame] = []

    class Timed(DrivingScreen):
        def frame(self, framebuffer: moderngl.Framebuffer, elapsed_s: float) -> None:
            began_s, cpu_s, own_s = time.perf_counter(), time.process_time(), time.thread_time()
            super().frame(framebuffer, FRAME_S)
            own_s, coarser = time.thread_time() - own_s, self.viewport.dynamic_resolution.step > 0
            frames.append(_Frame(began_s, cpu_s, own_s, coarser))

    with Simulation(gym) as sim, redirect_stdout(io.StringIO()):
        drive = Drive(sim, driver=make_driver(driver))
        run_window(lambda ctx: Timed(ctx, drive, {}), frames=WARM_UP + FRAMES)
    return frames[WARM_UP:]


@contextmanager
def some_display() -> Iterator[None]:
    if sys.platform != "linux" or os.environ.get("DISPLAY"):
        yield
        return
    with virtual_screen() as name, patch.dict(os.environ, DISPLAY=name):
        yield
