"""Ends a command quietly, and by an exception, so that open files are completed."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache

STOP_SIGNALS = tuple(
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
)
"""Ctrl-C, `kill`, and a closed terminal."""

GRACE_S = 5.0
"""How long a command may take to save and end. Windows allows as much when a console closes."""

_RETRY_S = 0.02
_CONSOLE_ENDS = (2, 5, 6)  # CTRL_CLOSE_EVENT, CTRL_LOGOFF_EVENT, CTRL_SHUTDOWN_EVENT


class _Stops:
    """The stop signals received so far."""

    def __init__(self) -> None:
        self.numbers: list[int] = []
        self.grace_ends_s = 0.0

    def add(self, number: int) -> bool:
        """False for a mere repeat, which must not interrupt the saving.

        A closing terminal or a log-out sends several signals at once. A second Ctrl-C is meant.
        """
        if number != signal.SIGINT and time.monotonic() < self.grace_ends_s:
            return False
        self.numbers.append(number)
        self.grace_ends_s = time.monotonic() + GRACE_S
        _silence_closed_terminal()
        return True


@contextmanager
def stoppable() -> Iterator[None]:
    """Within this, a stop signal ends in exit status 128 plus its number, with no traceback."""
    stops = _Stops()
    received = stops.numbers
    handlers = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    report = sys.unraisablehook

    def stop(number: int, _frame: object) -> None:
        if stops.add(number):
            # After a KeyboardInterrupt within `exec`, even a caught one, Python ends by the signal.
            raise SystemExit(128 + number)

    def retry(lost: "sys.UnraisableHookArgs") -> None:
        """Python drops what is raised in a finaliser or a C callback. The compiler runs many."""
        if received and issubclass(lost.exc_type, SystemExit):
            stops.grace_ends_s = 0.0
            timer = threading.Timer(_RETRY_S, signal.raise_signal, received[-1:])
            timer.daemon = True
            timer.start()
        elif not received:  # after a stop, half-made objects fail in their finalisers
            report(lost)

    _stop_when_console_closes()
    for number, handler in handlers.items():
        if handler != signal.SIG_IGN:  # as under nohup
            signal.signal(number, stop)
    sys.unraisablehook = retry
    try:
        yield
    except Exception:
        if not received:
            raise
        sys.exit(128 + received[0])  # an extension that is stopped as it loads raises ImportError
    finally:
        if not received:  # else the process is ending, and its finalisers are still to run
            sys.unraisablehook = report
        for number, handler in handlers.items():
            signal.signal(number, handler)


@contextmanager
def stops_held() -> Iterator[Sequence[int]]:
    """Yields the stop signals received so far. The first takes effect when the block ends.

    An exception in the middle of a tick would leave half-updated state for the last telemetry row.
    """
    stops = _Stops()
    before = {number: signal.getsignal(number) for number in STOP_SIGNALS}

    def pass_on(number: int) -> None:
        if callable(handler := before[signal.Signals(number)]):
            handler(number, None)
        else:  # the default action would end a user's script with its files still open
            raise SystemExit(128 + number)

    def hold(number: int, _frame: object) -> None:
        if stops.add(number) and len(stops.numbers) > 1:
            pass_on(number)

    _stop_when_console_closes()
    for number, handler in before.items():
        if handler != signal.SIG_IGN:
            signal.signal(number, hold)
    try:
        yield stops.numbers
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    if stops.numbers:
        pass_on(stops.numbers[0])


def stop_and_wait() -> None:
    """Stops the main thread as `kill` would, and gives it time to save and exit.

    It is for the thread that Windows tells of the end. Once that thread answers, Windows ends the
    process.
    """
    signal.raise_signal(signal.SIGTERM)
    time.sleep(4 * GRACE_S)  # at a log-off, Windows asks the user whether to wait longer


@cache  # once, and it keeps the callback alive
def _stop_when_console_closes() -> object:
    """On Windows a closed console sends no signal. It ends the process at once."""
    if sys.platform == "win32":
        import ctypes

        def handle(event: int) -> bool:
            if event in _CONSOLE_ENDS:
                stop_and_wait()
            return False  # Python's own handler takes Ctrl-C

        callback = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(handle)
        ctypes.WinDLL("kernel32").SetConsoleCtrlHandler(callback, True)
        return callback
    return None


def _silence_closed_terminal() -> None:
    """Printing to it would raise an error, and that would cut the saving short."""
    for stream in (1, 2):
        try:
            os.write(stream, b"")
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
