"""The memory that the game and the sound process share.

There is no lock. Each number is written whole, and a mix of two frames' numbers sounds like either.
"""

import mmap
import secrets
import sys
import tempfile

import numpy as np

from carsim.audio.cue import Cue
from carsim.audio.desk import BUSES, MAX_LAYERS
from carsim.audio.rivals import VOICES, RivalCue
from carsim.audio.samples import BLOCK, Signal

KEPT_BLOCKS = 16
LAYOUT = np.dtype(
    [
        ("cue", "f8", len(Cue._fields)),
        ("rivals", "f8", (VOICES, len(RivalCue._fields))),
        ("levels", "f8", len(BUSES) + 1 + MAX_LAYERS),
        ("blocks", "i8"),
        ("heard", "f8", (KEPT_BLOCKS, BLOCK)),
    ]
)


class Board:
    """Made with no key by the game, and with its key by the sound process.

    No file names it, so nothing is left behind when both are killed.
    """

    def __init__(self, key: str | None = None) -> None:
        self._file = None
        if sys.platform == "win32":
            self.key = key or f"carsim-{secrets.token_hex(8)}"
            memory = mmap.mmap(-1, LAYOUT.itemsize, tagname=self.key)
        else:
            if key is None:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115  (see `close`)
                self._file.truncate(LAYOUT.itemsize)
                key = str(self._file.fileno())
            self.key = key
            memory = mmap.mmap(int(key), LAYOUT.itemsize)
        record = np.frombuffer(memory, LAYOUT)
        self.cue, self.levels = record["cue"][0], record["levels"][0]
        self.rivals = record["rivals"][0]
        self._blocks, self._heard = record["blocks"], record["heard"][0]

    @property
    def descriptors(self) -> tuple[int, ...]:
        """What a new process has to inherit."""
        return () if self._file is None else (self._file.fileno(),)

    @property
    def blocks(self) -> int:
        """How many have been played."""
        return int(self._blocks[0])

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
