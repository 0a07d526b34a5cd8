"""Frames per second in the real window at 1280×720, and Python's share of a frame.

A built-in driver drives, and each frame advances 1/30 s, so every run draws the same pictures.
Python's share is the time that ticks, camera, scene and HUD take with drawing switched off.
Without a display the window opens on Xvfb.
"""

import io
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from itertools import pairwise
from unittest.mock import patch

import moderngl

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


def measure() -> None:
    with (
        tempfile.TemporaryDirectory() as home,
        patch.dict(os.environ, CARSIM_HOME=home),
        some_display(),
    ):
        for gym, driver in DRIVES.items():
            began_s, _ = _drive(gym, driver)
            frames_ms = sorted(1e3 * (later - earlier) for earlier, later in pairwise(began_s))
            with ExitStack() as stack:
                for owner, name in _DRAWING:
                    stack.enter_context(patch.object(owner, name, lambda *_, **__: None))
                python_ms = 1e3 * statistics.fmean(_drive(gym, driver)[1])
            mean_ms = statistics.fmean(frames_ms)
            row(f"{gym}: frame rate", 1e3 / mean_ms, "frames/s")
            for name, value_ms in (
                ("mean frame", mean_ms),
                ("slowest frame", frames_ms[-1]),
                ("Python in a frame", python_ms),
            ):
                row(f"{gym}: {name}", value_ms, "ms", value_ms / mean_ms)


def _drive(gym: str, driver: str) -> tuple[list[float], list[float]]:
    """When each frame began, and how long the driving screen took over it."""
    from carsim.app.driving import DrivingScreen
    from carsim.app.window.shell import run_window
    from carsim.drivers.built_in import make_driver
    from carsim.play.drive import Drive
    from carsim.sim.simulation import Simulation

    began_s: list[float] = []
    took_s: list[float] = []

    class Timed(DrivingScreen):
        def frame(self, framebuffer: moderngl.Framebuffer, elapsed_s: float) -> None:
            began_s.append(time.perf_counter())
            super().frame(framebuffer, FRAME_S)
            took_s.append(time.perf_counter() - began_s[-1])

    with Simulation(gym) as sim, redirect_stdout(io.StringIO()):
        drive = Drive(sim, driver=make_driver(driver))
        run_window(lambda ctx: Timed(ctx, drive, {}), frames=WARM_UP + FRAMES)
    return began_s[WARM_UP:], took_s[WARM_UP:]


@contextmanager
def some_display() -> Iterator[None]:
    if sys.platform != "linux" or os.environ.get("DISPLAY"):
        yield
        return
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            with patch.dict(os.environ, DISPLAY=f":{int(server.stdout.readline())}"):
                yield
        finally:
            server.terminate()
