"""Plays the real window for a long time, and looks for leaks: `tools/endurance.py [MINUTES]`.

It has an X server, a sound server and a user folder of its own, and xdotool presses the keys. A lap
visits every gym, drives, rewinds, opens the panel, and saves the gym's and the car's file. After
each lap it prints what is in use. The status is 1 if any of that has grown.
"""

import argparse
import gc
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import psutil
from benchmarks.sound_server import sound_server
from virtual_screen import virtual_screen

if TYPE_CHECKING:
    from carsim.app.drive.screen import DrivingScreen

SCREEN = (480, 270)
GL_KINDS = ("Buffer", "Texture", "VertexArray", "Framebuffer", "Renderbuffer", "Program", "Shader")
GL_NAMES_SEARCHED = 50_000
WARM_UP_LAPS = 2
ALLOWED_GROWTH = {"MB": 0.05, "objects": 0.02, "GL": 0.0, "files": 0.0, "threads": 0.0}
"""From the first half of the laps to the second, as a share of the median."""

Census = dict[str, float]
Script = Iterator[float]
"""Yields the seconds to wait. At least two frames are drawn in each wait."""


def main() -> int:
    parser = argparse.ArgumentParser(description="Look for leaks in the real window.")
    parser.add_argument("minutes", nargs="?", type=float, default=30.0)
    minutes = parser.parse_args().minutes
    with (
        TemporaryDirectory(prefix="carsim-") as home,
        virtual_screen(SCREEN) as name,
        sound_server() as sound,
    ):
        os.environ.update(sound.environment, DISPLAY=name, CARSIM_HOME=home)
        laps = _play(Path(home), minutes)[WARM_UP_LAPS:]
    if len(laps) < 2:
        print(f"Too short to judge: that takes {WARM_UP_LAPS + 2} laps. Give it more minutes.")
        return 2
    grown = False
    for what, allowed in ALLOWED_GROWTH.items():
        values = [lap[what] for lap in laps]
        early, late = median(values[: len(laps) // 2]), median(values[len(laps) // 2 :])
        grew = late > early * (1 + allowed)
        print(f"{what}: {early:.0f}, then {late:.0f}{'. It has grown.' if grew else ''}")
        grown |= grew
    return int(grown)


def _play(home: Path, minutes: float) -> list[Census]:
    from carsim.app.drive.screen import DrivingScreen
    from carsim.cli.commands import app
    from carsim.world.gym_file import built_in_gyms

    gym, car = home / "yard.toml", home / "mine.toml"
    shutil.copy(built_in_gyms()["ramps"], gym)
    car.write_text("grip.sliding = 2\n", encoding="utf-8")
    laps: list[Census] = []

    def whole_script(screen: DrivingScreen) -> Script:
        began = time.monotonic()
        _xdotool("search", "--name", "^carsim", "windowfocus")
        while time.monotonic() < began + 60 * minutes:
            yield from _reload(screen, gym, car, len(laps))
            for _ in range(len(built_in_gyms()) + 1):
                yield from _visit(screen)
            laps.append(_census())
            counts = "  ".join(f"{what} {count:.0f}" for what, count in laps[-1].items())
            print(f"{(time.monotonic() - began) / 60:5.1f} min  {counts}", flush=True)
        screen.finished = True

    draw, script, due, drawn = DrivingScreen.frame, None, 0.0, 0

    def frame(screen: DrivingScreen, *arguments: Any) -> None:
        nonlocal script, due, drawn
        draw(screen, *arguments)
        script, drawn = script or whole_script(screen), drawn + 1
        if drawn > 2 and time.monotonic() >= due:
            due, drawn = next(script, 0.0) + time.monotonic(), 0

    DrivingScreen.frame = frame  # type: ignore[assignment]
    app(["drive", str(gym), "--car", str(car), "--rivals", "2"], standalone_mode=False)
    return laps


def _reload(screen: "DrivingScreen", gym: Path, car: Path, lap: int) -> Script:
    sim, sliding = screen.session.sim, 3.0 + lap % 2
    before = sim.gym
    gym.write_text(gym.read_text(encoding="utf-8") + "\n", encoding="utf-8")
    car.write_text(f"grip.sliding = {sliding}\n", encoding="utf-8")
    yield from _until("the reload", lambda: sim.gym is not before)
    yield from _until("the new tune", lambda: sim.tune.values["grip.sliding"] == sliding)


def _visit(screen: "DrivingScreen") -> Script:
    """Every switch is pressed until it is back where it was, so that all laps end alike."""
    sim = screen.session.sim
    _xdotool("keydown", "w", "key", "z", "c")
    yield 1.0
    _xdotool("keydown", "a", "space", "key", "c", "F3")
    yield 0.5
    _xdotool("keyup", "w", "a", "space", "key", "c", "F3", "keydown", "BackSpace")
    yield from _until("the rewind", lambda: screen.session.rewinding.active)
    yield 0.3
    _xdotool("keyup", "BackSpace", "key", "x", "Tab", "F4")
    yield from _until("the panel", lambda: screen.panel.open)
    yield 0.5
    before = sim.gym
    _xdotool("key", "F4", "Tab", "r", "g")
    yield from _until("the next gym", lambda: sim.gym is not before)


def _until(what: str, happened: Callable[[], bool]) -> Script:
    deadline = time.monotonic() + 60
    while not happened():
        if time.monotonic() > deadline:
            raise TimeoutError(f"{what} never came")
        yield 0.0


def _census() -> Census:
    from pyglet import gl

    gc.collect()
    me = psutil.Process()
    family = [me, *(child for child in me.children() if child.name().startswith("python"))]
    # Asking the driver also finds what pyglet and Dear ImGui have made.
    tests = [getattr(gl, f"glIs{kind}") for kind in GL_KINDS]
    return {
        "MB": sum(process.memory_info().rss for process in family) / 1e6,
        "objects": len(gc.get_objects()),
        "GL": sum(bool(test(name)) for test in tests for name in range(1, GL_NAMES_SEARCHED)),
        "files": me.num_fds(),
        "threads": me.num_threads(),
    }


def _xdotool(*arguments: str) -> None:
    subprocess.run(["xdotool", *arguments], check=True)


if __name__ == "__main__":
    sys.exit(main())
