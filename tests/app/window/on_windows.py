"""Checks the window's Windows-only code. Run it there, or under Wine:

    python3 tools/wine.py --python -m tests.app.window.on_windows

Each ending does what Windows does: it tells the process, waits for the answer, and then kills it.
"""

import ctypes
import os
import subprocess
import sys
import threading
import time
from ctypes import wintypes
from pathlib import Path
from tempfile import TemporaryDirectory

import pyglet

from carsim.app.input.gamepad_manager import gamepad_manager
from carsim.app.window.key_positions import read_keycaps
from carsim.app.window.shell import run_window
from tests.app.window.troubled_screen import TroubledScreen

WM_QUERYENDSESSION, WM_ENDSESSION, WM_KEYDOWN = 0x11, 0x16, 0x100
WM_ENTERSIZEMOVE, WM_EXITSIZEMOVE = 0x231, 0x232
CTRL_CLOSE_EVENT, KILLED, STOPPED = 2, 99, 143


def send(window, message, first=0, second=0):
    user32 = ctypes.WinDLL("user32")
    user32.SendMessageW(wintypes.HWND(window), message, first, wintypes.LPARAM(second))


def own_windows():
    user32, found, process = ctypes.WinDLL("user32"), [], wintypes.DWORD()

    @ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)
    def note(window, _):
        user32.GetWindowThreadProcessId(wintypes.HWND(window), ctypes.byref(process))
        found.extend([window] * (process.value == os.getpid()))
        return True

    user32.EnumWindows(note, 0)
    return found


class Ended(TroubledScreen):
    def trouble(self):
        def end():
            self.warn()
            os.kill(os.getpid(), KILLED)

        threading.Thread(target=end, daemon=True).start()


class ClosedConsole(Ended):
    def warn(self):
        ctypes.WinDLL("kernelbase").CtrlRoutine(CTRL_CLOSE_EVENT)


class LoggedOff(Ended):
    def warn(self):
        for message in (WM_QUERYENDSESSION, WM_ENDSESSION):
            for window in own_windows():
                send(window, message, 1)


class Used(TroubledScreen):
    """It is dragged, gets AZERTY's Z key, and lists the gamepads."""

    def trouble(self):
        (window,), flips, frames, keys = pyglet.app.windows, [], self.frames, []
        window.flip, self.key_pressed = lambda: flips.append(None), keys.append
        send(window._hwnd, WM_ENTERSIZEMOVE)
        deadline_s = time.monotonic() + 20
        while self.frames < frames + 5 and time.monotonic() < deadline_s:
            pyglet.app.platform_event_loop.step(0.01)  # as the drag's own message loop does
        send(window._hwnd, WM_EXITSIZEMOVE)
        assert len(flips) == self.frames - frames >= 5, (len(flips), self.frames - frames)
        send(window._hwnd, WM_KEYDOWN, ord("Z"), 0x11 << 16 | 1)
        assert keys == ["w"], keys
        assert read_keycaps().printed("semicolon") != "semicolon"  # it was read from the layout
        gamepad_manager().get_controllers()
        self.finished = True


def main():
    for screen, status in ((ClosedConsole, STOPPED), (LoggedOff, STOPPED), (Used, 0)):
        with TemporaryDirectory() as home:
            done = subprocess.run(
                [sys.executable, "-m", __spec__.name, screen.__name__],
                env=os.environ | {"CARSIM_HOME": home, "PYTHONFAULTHANDLER": "1"},
                stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300,
            )  # fmt: skip
            assert (Path(home, "saved").exists(), done.returncode) == (True, status), done
            print(f"{screen.__name__}: saved")


if __name__ == "__main__":
    run_window(globals()[sys.argv[1]]) if sys.argv[1:] else main()
