"""Lets carsim save when the user logs off or shuts Windows down.

Windows tells each window, and ends the process as soon as they have all answered. The main thread
cannot save and exit while it is answering. So another thread has a hidden window, which waits.
"""

import ctypes
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from carsim.stopping import stop_and_wait

_WM_DESTROY, _WM_CLOSE, _WM_ENDSESSION = 0x02, 0x10, 0x16
_WINDOW_PROCEDURE = -4
_FIRST_TO_END = 0x3FF
"""A virtual environment's python.exe is a launcher. If it were ended first, it would end this."""


@contextmanager
def stopping_at_logoff() -> Iterator[None]:
    """Within this, a log-off acts as a stop signal. Elsewhere than Windows it already is one."""
    if sys.platform == "win32":
        listener = _Listener()
        try:
            yield
        finally:
            listener.close()
    else:
        yield


if sys.platform == "win32":
    from ctypes import c_int, c_ssize_t, c_void_p
    from ctypes.wintypes import DWORD, HWND, LPARAM, LPCWSTR, MSG, UINT, WPARAM

    _MESSAGE = (HWND, UINT, WPARAM, LPARAM)

    class _Listener:
        def __init__(self) -> None:
            self._user32 = user32 = ctypes.WinDLL("user32")
            user32.CreateWindowExW.restype = HWND
            user32.CreateWindowExW.argtypes = (
                DWORD, LPCWSTR, LPCWSTR, DWORD, *[c_int] * 4, *[c_void_p] * 4,
            )  # fmt: skip
            user32.SetWindowLongPtrW.argtypes = (HWND, c_int, c_void_p)
            user32.PostMessageW.argtypes = user32.DefWindowProcW.argtypes = _MESSAGE
            user32.DefWindowProcW.restype = c_ssize_t
            ctypes.WinDLL("kernel32").SetProcessShutdownParameters(_FIRST_TO_END, 0)
            self._window: int | None = None
            self._is_ending, self._ready = False, threading.Event()
            self._thread = threading.Thread(target=self._listen, daemon=True)
            self._thread.start()
            self._ready.wait(1.0)

        def close(self) -> None:
            if self._window and not self._is_ending:
                self._user32.PostMessageW(self._window, _WM_CLOSE, 0, 0)
                self._thread.join(1.0)

        def _listen(self) -> None:
            user32, message = self._user32, MSG()
            procedure = ctypes.WINFUNCTYPE(c_ssize_t, *_MESSAGE)(self._handle)
            self._window = user32.CreateWindowExW(0, "STATIC", "carsim", *[0] * 9)
            user32.SetWindowLongPtrW(self._window, _WINDOW_PROCEDURE, procedure)
            self._ready.set()
            while self._window and user32.GetMessageW(ctypes.byref(message), None, 0, 0) > 0:
                user32.DispatchMessageW(ctypes.byref(message))

        def _handle(self, window: int, message: int, first: int, second: int) -> int:
            if message == _WM_ENDSESSION and first:  # 0 means that the log-off was cancelled
                self._is_ending = True
                stop_and_wait()
            elif message == _WM_DESTROY:
                self._user32.PostQuitMessage(0)
            return int(self._user32.DefWindowProcW(window, message, first, second))
