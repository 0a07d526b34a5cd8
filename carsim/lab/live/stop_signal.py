"""Stops a task that another process has begun, without ending that process."""

import secrets
import tempfile
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any


class Abandoned(Exception):
    """Nobody wants the task's result any more."""


class StopSignal:
    """It is sent along with the task. An empty file carries it, which works on every system."""

    def __init__(self) -> None:
        self.path = Path(tempfile.gettempdir(), f"carsim-stop-{secrets.token_hex(8)}")
        self._is_sent = False

    def send(self, task: Future[Any]) -> None:
        if self._is_sent:
            return
        self._is_sent = True
        with suppress(OSError):  # then the task runs to its end
            self.path.touch()
            task.add_done_callback(self._remove)

    def check(self) -> None:
        """The task calls this now and then."""
        if self.path.exists():
            raise Abandoned

    def _remove(self, _: Future[Any]) -> None:
        with suppress(OSError):
            self.path.unlink()
