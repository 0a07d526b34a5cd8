"""Starts the audio process, and exchanges messages with it."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from carsim.audio.live.shared_memory import SharedMemory
from carsim.files.folders import PACKAGE

Message = dict[str, Any]


class AudioProcessHandle:
    """Nothing here waits for it."""

    def __init__(self, memory: SharedMemory, mix_unheard: bool) -> None:
        """Raises OSError if it cannot start."""
        if memory.problem:
            raise memory.problem
        self._messages: SimpleQueue[Message] = SimpleQueue()
        # -P keeps modules in the working folder from being imported.
        command = [sys.executable, "-P", "-m", "carsim.audio.live.audio_process"]
        paths = filter(None, (os.environ.get("PYTHONPATH"), str(PACKAGE.parent)))
        self._process = subprocess.Popen(
            [*command, memory.key, "mix" if mix_unheard else "quit"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # ALSA complains at length about devices that nobody has
            pass_fds=memory.descriptors,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(paths), "OPENBLAS_NUM_THREADS": "1"},
        )
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def pid(self) -> int:
        return self._process.pid

    def send(self, request: Message) -> None:
        assert self._process.stdin is not None
        with suppress(OSError):  # it has ended, which `messages` will say
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()

    def messages(self) -> Iterator[Message]:
        while not self._messages.empty():
            yield self._messages.get()

    def close(self) -> None:
        assert self._process.stdin is not None
        self._process.kill()
        with suppress(OSError):
            self._process.stdin.close()
        self._process.wait()

    def _listen(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as lines:
            for line in lines:
                if line.startswith(b'{"') and line.endswith(b"\n"):  # drivers print here too
                    self._messages.put(json.loads(line))
        self._messages.put({"silent": "the sound process has ended.", "ended": True})
