"""Ends a command quietly, and by an exception, so that open files are completed."""

import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

STOP_SIGNALS = tuple(
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
)
"""Ctrl-C, `kill`, and a closed terminal."""

_RETRY_S = 0.02


@contextmanager
def stoppable() -> Iterator[None]:
    """Within this, a stop signal ends in exit status 128 plus its number, with no traceback."""
    received: list[int] = []
    handlers = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    report = sys.unraisablehook

    def stop(number: int, _frame: object) -> None:
        received.append(number)
        # After a KeyboardInterrupt within `exec`, even a caught one, Python ends by the signal.
        raise SystemExit(128 + number)

    def retry(lost: "sys.UnraisableHookArgs") -> None:
        """Python drops what is raised in a finaliser or a C callback. The compiler runs many."""
        if received and issubclass(lost.exc_type, SystemExit):
            timer = threading.Timer(_RETRY_S, signal.raise_signal, received[-1:])
            timer.daemon = True
            timer.start()
        elif not received:  # after a stop, half-made objects fail in their finalisers
            report(lost)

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
    stops: list[int] = []
    before = {number: signal.getsignal(number) for number in STOP_SIGNALS}

    def hold(number: int, _frame: object) -> None:
        stops.append(number)
        signal.signal(number, before[number])  # a second one doesn't wait

    for number, handler in before.items():
        if handler != signal.SIG_IGN:
            signal.signal(number, hold)
    try:
        yield stops
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    if stops:
        signal.raise_signal(stops[0])
