"""The memory that the game and the sound process share.

There is no lock. Each number is written whole, and a mix of two frames' numbers sounds like either.
"""

import mmap
import os
import secrets
import sys
import tempfile
from typing import IO

import numpy as np

from carsim.audio.cue import Cue
from carsim.audio.knocks import SUMS_SHAPE
from carsim.audio.mix_levels import BUSES, MAX_LAYERS
from carsim.audio.rivals import VOICES, RivalCue
from carsim.audio.samples import BLOCK, Signal

KEPT_BLOCKS = 16
LAYOUT = np.dtype(
    [
        ("cue", "f8", len(Cue._fields)),
        ("rivals", "f8", (VOICES, len(RivalCue._fields))),
        ("knocks", "f8", SUMS_SHAPE),
        ("levels", "f8", len(BUSES) + 1 + MAX_LAYERS),
        ("blocks", "i8"),
        ("asked", "i8"),
        ("heard", "f8", (KEPT_BLOCKS, BLOCK)),
    ]
)


class SharedMemory:
    """Made with no key by the game, and with its key by the sound process.

    No file names it, so nothing is left behind when both are killed.
    """

    def __init__(self, key: str | None = None) -> None:
        self.key = key or ""
        self.problem: OSError | None = None
        """Why it can't be shared. The game can still write to it."""
        self._file: IO[bytes] | None = None
        try:
            memory: mmap.mmap | bytearray = self._shared()
        except OSError as error:
            self.problem, memory = error, bytearray(LAYOUT.itemsize)
        record = np.frombuffer(memory, LAYOUT)
        self.cue, self.levels = record["cue"][0], record["levels"][0]
        self.rivals, self.knocks = record["rivals"][0], record["knocks"][0]
        self._blocks, self._heard = record["blocks"], record["heard"][0]
        self._asked = record["asked"]

    @property
    def descriptors(self) -> tuple[int, ...]:
        """What a new process has to inherit."""
        return () if self._file is None else (self._file.fileno(),)

    @property
    def blocks(self) -> int:
        """How many have been played."""
        return int(self._blocks[0])

    @property
    def asked(self) -> int:
        """The number of the latest request for a pack."""
        return int(self._asked[0])

    def ask(self) -> int:
        self._asked += 1
        return self.asked

    def note(self, block: Signal) -> None:
        self._heard[self.blocks % KEPT_BLOCKS] = (block[:, 0] + block[:, 1]) / 2
        self._blocks += 1

    def heard(self) -> Signal:
        """The latest sound as one channel, without the oldest blocks: they may be written over."""
        order = (self.blocks + np.arange(4, KEPT_BLOCKS)) % KEPT_BLOCKS
        return np.asarray(self._heard[order].ravel())

    def close(self) -> None:
        if self._file is not None:
            self._file.close()

    def _shared(self) -> mmap.mmap:
        if sys.platform == "win32":
            self.key = self.key or f"carsim-{secrets.token_hex(8)}"
            return mmap.mmap(-1, LAYOUT.itemsize, tagname=self.key)
        if not self.key:
            self._file = _nameless_file()
            # Written, not just given a size: on a full disk, touching a hole kills the process.
            if self._file.write(bytes(LAYOUT.itemsize)) < LAYOUT.itemsize:
                raise OSError("no space for its shared memory")
            self.key = str(self._file.fileno())
        return mmap.mmap(int(self.key), LAYOUT.itemsize)


def _nameless_file() -> IO[bytes]:
    """In memory where the system has such files, so that no disk is involved."""
    if hasattr(os, "memfd_create"):
        return os.fdopen(os.memfd_create("carsim"), "wb", buffering=0)
    return tempfile.TemporaryFile(buffering=0)
