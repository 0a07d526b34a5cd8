"""Drops files on an X window, as a file manager does: python -m this WINDOW PATH..."""

import ctypes
import signal
import sys
from pathlib import Path

from pyglet.libs.x11 import xlib

XDND_VERSION = 5


def drop(target, paths):
    display = xlib.XOpenDisplay(None)
    own = xlib.XCreateSimpleWindow(display, xlib.XDefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0)

    def atom(name):
        return xlib.XInternAtom(display, name.encode(), False)

    def send(window, event):
        xlib.XSendEvent(display, window, False, 0, ctypes.byref(event))

    def wait_for(is_it):
        event = xlib.XEvent()
        while not is_it(event):
            xlib.XNextEvent(display, ctypes.byref(event))
        return event

    xlib.XSetSelectionOwner(display, atom("XdndSelection"), own, 0)
    for name, *data in (
        ("XdndEnter", XDND_VERSION << 24, atom("text/uri-list")),
        ("XdndPosition", 0, 100 << 16 | 100, 0, atom("XdndActionCopy")),
        ("XdndDrop",),
    ):
        event = xlib.XEvent()
        message = event.xclient
        message.type, message.window, message.format = xlib.ClientMessage, target, 32
        message.message_type = atom(name)
        message.data.l[: 1 + len(data)] = (own, *data)
        send(target, event)

    asked = wait_for(lambda event: event.type == xlib.SelectionRequest).xselectionrequest
    text = "".join(f"{Path(path).as_uri()}\r\n" for path in paths).encode()
    data = (ctypes.c_ubyte * len(text))(*text)
    place = (asked.requestor, asked.property, asked.target)
    xlib.XChangeProperty(display, *place, 8, xlib.PropModeReplace, data, len(text))
    event = xlib.XEvent()
    answer = event.xselection
    answer.type, answer.selection = xlib.SelectionNotify, asked.selection
    answer.requestor, answer.property, answer.target = place
    send(asked.requestor, event)
    wait_for(lambda event: event.xclient.message_type == atom("XdndFinished"))


if __name__ == "__main__":
    signal.alarm(20)  # if the window never answers
    drop(int(sys.argv[1]), sys.argv[2:])
