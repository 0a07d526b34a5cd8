"""What-if on `ramps`: how fast 5 s are driven again, and how soon the window shows them.

The segment holds a run-up, a jump and its landing. The window is real, at 1280×720, and its frames
are compared with those of the same what-if at rest. Without a display it opens on Xvfb.
"""

import io
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import redirect_stdout
from itertools import count
from unittest.mock import patch

import moderngl

from benchmarks.frames import some_display
from benchmarks.timing import best_us, row
from carsim import Controls, Simulation
from carsim.play.drive import Drive
from carsim.play.what_if import FAN, WhatIf
from carsim.sim.start import Start
from carsim.units import TICK_HZ

SECONDS = 5
KEY = "inertia.pitch"
ROUNDS = 10
REST_FRAMES = 20


def measure() -> None:
    with Simulation("ramps", start=Start("ramp-20")) as sim:
        drive = Drive(sim, history_s=60)
        jump(drive)
        _without_a_window(drive)
        with (
            tempfile.TemporaryDirectory() as home,
            patch.dict(os.environ, CARSIM_HOME=home),
            some_display(),
        ):
            _in_the_window(drive)


def jump(drive: Drive, top_mps: float = 100.0) -> None:
    """Drives straight ahead, until half a second after the first landing."""
    car, left = drive.sim.cars[0], TICK_HZ // 2
    while left:
        drive.tick(Controls(throttle=min(max(top_mps - float(car["speed_mps"]), 0.0), 1.0)))
        left -= bool(car["jumps"])


def _without_a_window(drive: Drive) -> None:
    segment, values = drive.recent(SECONDS), (1.0 + n / 100 for n in count())
    with segment.simulation() as second:
        what_if = WhatIf(segment, second)
        what_if.finish()

        def trace() -> None:
            what_if.ask({KEY: next(values)})
            what_if.finish()

        took_s = best_us({"trace": trace}, rounds=40)["trace"] / 1e6
    row(f"{SECONDS} s driven again, and on until it settles", 1e3 * took_s, "ms")
    row("speed", len(what_if.traces[0].whole) / TICK_HZ / took_s, "× real time")


def _in_the_window(drive: Drive) -> None:
    from carsim.app.drive.screen import DrivingScreen
    from carsim.app.window.shell import run_window

    frames_ms: dict[str, list[float]] = {}
    waits: dict[str, list[int]] = {"new path": [], "fan": []}

    def script(screen: DrivingScreen) -> Iterator[str]:
        """Yields before each frame, with the kind that it will be."""
        comparison = screen.panel.comparison
        screen.session.pacer.toggle_pause()
        screen.panel.toggle()
        yield from ["warming up"] * REST_FRAMES
        for number in range(ROUNDS):
            screen.session.editor.tune({KEY: (value := 1.0 + number / 10)})
            waits["new path"].append(0)
            while comparison.entries[-1].trace.tune.values[KEY] != value:
                waits["new path"][-1] += 1
                yield "after a change"
            yield from ["at rest"] * 3
            screen.panel.commands["fan"]()
            waits["fan"].append(0)
            while len(comparison.entries) <= FAN:
                waits["fan"][-1] += 1
                yield "while the fan is made"
            yield from ["with the fan at rest"] * 3
            screen.panel.commands["fan"]()
        screen.session.editor.revert()

    class Timed(DrivingScreen):
        def __init__(self, ctx: moderngl.Context) -> None:
            super().__init__(ctx, drive, {}, muted=True)
            self._script, self._kind, self._began_s = script(self), "", 0.0

        def frame(self, framebuffer: moderngl.Framebuffer, elapsed_s: float) -> None:
            now_s = time.perf_counter()
            frames_ms.setdefault(self._kind, []).append(1e3 * (now_s - self._began_s))
            self._kind, self._began_s = next(self._script, ""), now_s
            self.finished = not self._kind
            super().frame(framebuffer, elapsed_s)

    with redirect_stdout(io.StringIO()):
        run_window(Timed)
    for name, frames in waits.items():
        row(f"{name}: shown after at most", max(frames), "frames")
    rest_ms = statistics.median(frames_ms["at rest"])
    for kind in ("at rest", "after a change", "while the fan is made", "with the fan at rest"):
        median_ms = statistics.median(frames_ms[kind])
        row(f"median frame {kind}", median_ms, "ms", median_ms / rest_ms)
    slowest_ms = max(frames_ms["while the fan is made"])
    row("slowest frame while the fan is made", slowest_ms, "ms", slowest_ms / rest_ms)
