"""Corrections to how pyglet takes dropped files on X11.

It raises when what is dragged comes in three forms or fewer, or has no files, and it doesn't tell
the file manager that it has finished. This needs names that pyglet does not document. Where one is
missing, as on other platforms or in a later pyglet, nothing is changed.
"""

from ctypes import byref
from typing import Any

_NEEDED = ("_event_drag_enter", "_event_drag_drop", "_xdnd_atoms", "_x_display", "_window")


def mend_drops(window: Any) -> None:
    if not all(hasattr(window, name) for name in _NEEDED):
        return
    try:
        from pyglet.libs.x11 import xlib
    except ImportError:
        return

    enter, drop, atoms = window._event_drag_enter, window._event_drag_drop, window._xdnd_atoms

    def entered(event: Any) -> None:
        source, flags, *forms = event.xclient.data.l
        if flags & 1:  # there are more forms than the message holds
            enter(event)
            return
        window._xdnd_source, window._xdnd_version = source, flags >> 24
        window._xdnd_format = atoms["text/uri-list"] if atoms["text/uri-list"] in forms else None

    def finish(*, is_taken: bool) -> None:
        event = xlib.XEvent()
        message = event.xclient
        message.type, message.window, message.format = xlib.ClientMessage, window._xdnd_source, 32
        message.message_type = atoms["XdndFinished"]
        message.data.l[:3] = (window._window, is_taken, is_taken * atoms["XdndActionCopy"])
        xlib.XSendEvent(window._x_display, message.window, False, xlib.NoEventMask, byref(event))
        xlib.XFlush(window._x_display)

    def dropped(event: Any) -> None:
        if window._xdnd_format:
            drop(event)
        elif window._xdnd_source:
            finish(is_taken=False)

    window._event_drag_enter, window._event_drag_drop = entered, dropped
    window.push_handlers(on_file_drop=lambda *_: finish(is_taken=True))
