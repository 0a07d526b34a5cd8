"""Makes Cmd+Q close the window in the usual way, so that everything is saved.

By default macOS ends the process from inside the event loop, and no Python runs after that. Quit
in the Dock and a log-out do the same. First it asks the application's delegate, which is pyglet's
and has no answer. This adds one.
"""

import sys
from functools import cache
from typing import Any

import pyglet

_CANCEL = 0  # NSTerminateCancel: carsim ends by itself a moment later


@cache  # a class takes a method only once
def close_on_quit() -> None:
    """Elsewhere than on macOS, or in a pyglet that has renamed its delegate, it does nothing."""
    delegate = getattr(sys.modules.get("pyglet.app.cocoa"), "_AppDelegate_Implementation", None)
    if subclass := getattr(delegate, "_AppDelegate", None):
        subclass.method("Q@")(applicationShouldTerminate_)
        loop: Any = pyglet.app.platform_event_loop
        if instance := getattr(loop, "appdelegate", None):
            for each in (None, instance):  # so that macOS looks again at what it can answer
                loop.NSApp.setDelegate_(each)


def applicationShouldTerminate_(_delegate: object, _application: object) -> int:
    """pyglet makes the Objective-C selector from this name."""
    for window in list(pyglet.app.windows):
        window.dispatch_event("on_close")
    return _CANCEL
