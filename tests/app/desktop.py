"""A private X server, and a person at it: xdotool for the hands, and a probe for the eyes."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from tests.linux_only import needs_linux
from tools.virtual_screen import virtual_screen

ROOT = Path(__file__).resolve().parents[2]
SIZE = (640, 360)
PATIENCE_S = 180
"""Only a failing test waits this long. The first start may have to compile the tick."""
FRAME_PATIENCE_S = 20


def x_server(*options):
    needs_linux("Xvfb")
    return virtual_screen(SIZE, *options)


def python(display, *arguments):
    """Runs Python to its end on that display, or with none."""
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=environment | ({"DISPLAY": display} if display else {}),
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=PATIENCE_S,
    )


class Window:
    """A program that runs under `probe.py`, in a process of its own."""

    def __init__(self, display, home, module, *arguments):
        self.home, self.display = home, display
        self._report, self._errors = home / "report.json", home / "stderr.txt"
        self._environment = os.environ | {"DISPLAY": display, "CARSIM_HOME": str(home)}
        with self._errors.open("w") as errors:
            self.process = subprocess.Popen(
                [sys.executable, "-m", module, *map(str, arguments)],
                env=self._environment | {"PROBE_REPORT": str(self._report)},
                cwd=ROOT,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )

    def __enter__(self):
        try:
            assert self.process.stdout.readline() == "ready\n", self.errors
            self.focus()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    @property
    def errors(self):
        return self._errors.read_text()

    @property
    def now(self):
        return json.loads(self._report.read_text())

    def until(self, condition):
        """Waits for a frame that meets the condition, and returns its report."""
        deadline = time.monotonic() + FRAME_PATIENCE_S
        while not condition(report := self.now):
            assert self.process.poll() is None, self.errors
            assert time.monotonic() < deadline, report
            time.sleep(0.01)
        return report

    def settle(self, frames=4):
        """Waits until all that was done so far has been seen and drawn."""
        first = self.now["frame"]
        return self.until(lambda report: report["frame"] >= first + frames)

    def shows(self, text):
        return self.until(lambda report: any(text in shown for shown in report["texts"]))

    def exit_status(self):
        return self.process.wait(PATIENCE_S)

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        done = subprocess.run(command, env=self._environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def focus(self):
        self.xdotool("search", "--name", "^carsim", "windowfocus", "--sync")

    def unfocus(self):
        self.xdotool("windowfocus", 0)  # no window at all

    def press(self, *keys):
        self.xdotool("key", *keys)

    @contextmanager
    def holding(self, *keys):
        self.xdotool("keydown", *keys)
        try:
            yield
        finally:
            self.xdotool("keyup", *keys)

    def point_at(self, widget, along=0.5, down=0.5):
        self.until(lambda report: widget in report["widgets"])
        left, top, right, bottom = self.settle(2)["widgets"][widget]
        self.xdotool(
            "mousemove", round(left + along * (right - left)), round(top + down * (bottom - top))
        )
        self.settle(3)

    def click(self, widget, along=0.5, button=1):
        self.point_at(widget, along)
        self.xdotool("click", button)
        return self.settle()

    def enter(self, text, *first_keys):
        """The widgets take a key or two each frame, so it waits until they have had them all."""
        self.until(lambda report: report["typing"])
        if first_keys:
            self.press(*first_keys)
        self.xdotool("type", text)
        self.press("Return")
        self.until(lambda report: not report["typing"])
