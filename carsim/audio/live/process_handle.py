"""Starts the audio process, and exchanges messages with it."""

import json
import math
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from carsim.audio.live.shared_memory import SharedMemory
from carsim.files.folders import PACKAGE

Message = dict[str, Any]

START_S = 30.0
"""A process that has neither played nor said why not by then is reported. It may still start."""


class AudioProcessHandle:
    """Nothing here waits for the process, even if that hangs."""

    def __init__(self, memory: SharedMemory, mix_unheard: bool) -> None:
        """Raises OSError if it cannot start."""
        if memory.problem:
            raise memory.problem
        self._messages: SimpleQueue[Message] = SimpleQueue()
        self._requests: SimpleQueue[Message | None] = SimpleQueue()
        self._due_s = time.monotonic() + START_S
        # -P keeps modules in the working folder from being imported.
        command = [sys.executable, "-P", "-m", "carsim.audio.live.audio_process"]
        paths = filter(None, (os.environ.get("PYTHONPATH"), str(PACKAGE.parent)))
        self._process = subprocess.Popen(
            [*command, memory.key, "mix" if mix_unheard else "wait"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # ALSA complains at length about devices that nobody has
            pass_fds=memory.descriptors,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(paths), "OPENBLAS_NUM_THREADS": "1"},
        )
        threading.Thread(target=self._listen, daemon=True).start()
        threading.Thread(target=self._write, daemon=True).start()

    @property
    def pid(self) -> int:
        return self._process.pid

    def send(self, request: Message) -> None:
        self._requests.put(request)

    def messages(self) -> Iterator[Message]:
        while not self._messages.empty():
            message = self._messages.get()
            if "playing" in message or "silent" in message:
                self._due_s = math.inf
            yield message
        if time.monotonic() > self._due_s:
            self._due_s = math.inf
            yield {"silent": f"the sound process has not started in {START_S:g} s.", "late": True}

    def close(self) -> None:
        self._process.kill()
        self._requests.put(None)
        self._process.wait()

    def _write(self) -> None:
        """In a thread, since a pipe that is full blocks its writer. On Windows it holds 4 kB."""
        assert self._process.stdin is not None
        with suppress(OSError), self._process.stdin as pipe:  # if it has ended, `messages` says so
            for request in iter(self._requests.get, None):
                pipe.write(json.dumps(request).encode() + b"\n")
                pipe.flush()

    def _listen(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as lines:
            for line in lines:
                if line.startswith(b'{"') and line.endswith(b"\n"):  # drivers print here too
                    self._messages.put(json.loads(line))
        self._messages.put({"silent": "the sound process has ended.", "ended": True})
