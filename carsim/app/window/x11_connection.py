"""Lets carsim save when the X server goes away, as at a log-out or a dropped `ssh -X`.

By default Xlib ends the process at once. From version 1.7 it can be told to return instead.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import CDLL, CFUNCTYPE, c_int, c_void_p
from threading import Event
from typing import Any


@contextmanager
def watching_connection(window: Any) -> Iterator[Event]:
    """Yields a flag that is set once the display is lost. On other platforms it never is."""
    lost, display = Event(), getattr(window, "_x_display", None)
    xlib = _xlib() if display else None
    if xlib is None:
        yield lost
        return
    quiet = CFUNCTYPE(c_int, c_void_p)(lambda _display: 0)
    note = CFUNCTYPE(None, c_void_p, c_void_p)(lambda _display, _data: lost.set())
    before = c_void_p(xlib.XSetIOErrorHandler(quiet))
    xlib.XSetIOErrorExitHandler(display, note, None)
    try:
        yield lost
    finally:
        xlib.XSetIOErrorExitHandler(display, None, None)
        xlib.XSetIOErrorHandler(before)


def close_window(window: Any) -> None:
    """pyglet would wait for the server to hide it first, and Xlib crashes if that has gone."""
    if hasattr(window, "_x_display"):
        window._mapped = False
    window.close()


def _xlib() -> CDLL | None:
    try:
        xlib = CDLL("libX11.so.6")
    except OSError:
        return None
    xlib.XSetIOErrorHandler.restype = c_void_p
    return xlib if hasattr(xlib, "XSetIOErrorExitHandler") else None
