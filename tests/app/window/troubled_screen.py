"""A screen that takes a moment to save, and to which the trouble named in the argument happens."""

import os
import signal
import sys
import time
from types import SimpleNamespace
from unittest.mock import Mock

import pyglet

from carsim.app.window.screen import Screen
from carsim.app.window.shell import run_window
from carsim.files.folders import user_folder


class TroubledScreen(Screen):
    def __init__(self, _ctx):
        self.frames = 0

    def frame(self, _framebuffer, _elapsed_s):
        self.frames += 1
        if self.frames == 2:
            pyglet.clock.schedule_once(lambda _: self.trouble(), 0.0)

    def key_pressed(self, name):
        pass

    def release(self):
        print("saving", flush=True)
        time.sleep(0.1)
        (user_folder() / "saved").touch()

    def trouble(self):
        pass


class LoggedOut(TroubledScreen):
    """A log-out sends several signals, and some come while it saves."""

    def trouble(self):
        os.kill(os.getpid(), signal.SIGTERM)

    def release(self):
        for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGHUP):
            signal.raise_signal(number)
        super().release()


class Quit(TroubledScreen):
    """Drags the window as Windows does, quits as macOS does, and loses focus as it closes."""

    def trouble(self):
        (window,), flips, frames = pyglet.app.windows, [], self.frames
        window.flip = lambda: flips.append(None)
        pyglet.app.platform_event_loop.set_timer = Mock()
        while self.frames < frames + 3:
            pyglet.app.event_loop._blocking_timer()
        print("flips", len(flips))
        print("answer", METHODS["applicationShouldTerminate_"](None, None))
        close = window.close
        window.close = lambda: (window.dispatch_event("on_deactivate"), close())

    def keys_lost(self):
        print("an event came after the release")


class BrokenPad(TroubledScreen):
    """A device that fails whenever pyglet polls it, and comes back whenever pads are listed."""

    def trouble(self):
        from carsim.app.input import devices
        from carsim.app.input.bindings import load_bindings

        self.devices = devices.InputDevices(load_bindings(), self.settings, print, print)
        devices.gamepad_manager = broken_manager
        self.devices.find_gamepads()

    def gamepads_failed(self, error):
        self.devices.recover(error)
        if self.devices.pad_problem:
            pyglet.clock.schedule_once(lambda _: setattr(self, "finished", True), 0.05)


def broken_manager():
    from pyglet.input import ControllerManager

    manager = ControllerManager.__new__(ControllerManager)  # its select lacks what it needs
    manager._controllers, manager._devices_file = {}, Mock()
    manager.poll, manager._get_device_names = lambda: True, set
    pyglet.app.platform_event_loop.select_devices.add(manager)
    return manager


METHODS = {}

if __name__ == "__main__":
    delegate = SimpleNamespace(method=lambda _: lambda f: METHODS.update({f.__name__: f}))
    sys.modules["pyglet.app.cocoa"] = SimpleNamespace(
        _AppDelegate_Implementation=SimpleNamespace(_AppDelegate=delegate)
    )
    run_window(globals()[sys.argv[1]])
