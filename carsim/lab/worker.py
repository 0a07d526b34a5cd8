"""A process of a `Pool`: it reads pickled calls from one pipe, and answers on another."""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
import warnings
from contextlib import suppress
from contextvars import Context
from pathlib import Path
from typing import IO, Any, NoReturn

Answer = tuple[Any, Exception | None, list[tuple[type[Warning], str]]]
"""The result or else the error, and the warnings that the call gave."""

LOOK_S = 0.05
"""How often a worker checks that its parent is alive."""
_START = (
    "import sys; sys.path[:] = sys.argv[3:]; "
    "from carsim.lab.worker import main; main(int(sys.argv[1]), bool(int(sys.argv[2])))"
)


def spawned(background: bool) -> subprocess.Popen[bytes]:
    """A new interpreter, which imports what this one does. Ctrl-C doesn't reach it."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | background * subprocess.IDLE_PRIORITY_CLASS
    return subprocess.Popen(
        [sys.executable, "-c", _START, str(os.getpid()), str(int(background)), *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        creationflags=flags,
        process_group=None if sys.platform == "win32" else 0,
    )


def forked(background: bool) -> tuple[int, IO[bytes], IO[bytes]]:
    """A copy of this process: its id, the pipe for calls and the pipe for answers."""
    (their_calls, calls), (answers, their_answers), parent = os.pipe(), os.pipe(), os.getpid()
    if (pid := os.fork()) == 0:
        try:
            _let_go_of_files(but={2, their_calls, their_answers})
            Context().run(_serve, their_calls, their_answers, parent, background)
        finally:
            os._exit(1)
    os.close(their_calls)
    os.close(their_answers)
    return pid, os.fdopen(calls, "wb"), os.fdopen(answers, "rb")


def _let_go_of_files(but: set[int]) -> None:
    """Or a fork would keep its parent's pipes, sockets and locks open."""
    nothing = os.open(os.devnull, os.O_RDWR)
    for number in {int(path.name) for path in Path("/proc/self/fd").iterdir()} - but - {nothing}:
        os.dup2(nothing, number)


def main(parent: int, background: bool) -> NoReturn:
    calls, answers = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # so that a library's printing spoils no answer
    _serve(calls, answers, parent, background)


def _serve(calls_fd: int, answers_fd: int, parent: int, background: bool) -> NoReturn:
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
        if background and sys.platform != "win32":
            os.nice(19)
        from carsim.lab.worlds import kept_worlds

        calls, answers = os.fdopen(calls_fd, "rb"), os.fdopen(answers_fd, "wb")
        with kept_worlds():
            while True:
                pickle.dump(_answer(pickle.load(calls)), answers)
                answers.flush()
    finally:
        os._exit(0)


def _answer(call: bytes) -> bytes:
    result, error = None, None
    with warnings.catch_warnings(record=True) as caught:
        try:
            function, arguments, keywords = pickle.loads(call)
            result = function(*arguments, **keywords)
        except Exception as raised:
            raised.add_note(f"In the worker:\n{traceback.format_exc()}")
            error = raised
    warned = [(each.category, str(each.message)) for each in caught]
    try:
        return pickle.dumps((result, pickle.loads(pickle.dumps(error)), warned))
    except Exception as raised:
        return pickle.dumps((None, RuntimeError(repr(error or raised)), []))


def _end_with(parent: int) -> None:
    """Even if the parent is killed in the middle of a long task."""
    if sys.platform == "win32":
        import _winapi

        with suppress(OSError):
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
            _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
    else:
        while os.getppid() == parent:
            time.sleep(LOOK_S)
    os._exit(1)
