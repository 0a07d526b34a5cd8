"""Reads the chunks of a run file, and finds its way past damaged ones.

The library's readers stop at the first fault, and unpack whatever size a chunk claims.
"""

import os
import stat
import struct
import weakref
import zlib
from collections.abc import Iterator
from pathlib import Path

import zstandard
from mcap.opcode import Opcode

from carsim.errors import InputError
from carsim.recording.container import CHUNK, CHUNK_INDEX, FOOTER, MAGIC, MESSAGE, RECORD, ZSTD

MAX_FILE_BYTES = 4_000_000_000
MAX_CHUNK_BYTES = 400_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
"""For a whole file, which may also unpack to MAX_RATIO times its own size."""
MAX_RATIO = 200
MAX_CHUNK_MESSAGES = 10_000
MAX_DAMAGED_PLACES = 1000

Messages = list[tuple[int, bytes]]
"""Each one's channel and data."""

_SEARCH_BYTES = 1 << 16
_ZSTD_OFFSET = CHUNK.size - 8 - len(ZSTD)
_TAIL = CHUNK_INDEX.size + FOOTER.size + 4 + len(MAGIC)


class ChunkFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):
                raise InputError(f"{path}: this is not a file. Give a recording's .mcap file.")
            self._file = path.open("rb")
        except OSError as error:
            raise InputError(
                f"{path}: cannot read it ({error.strerror}). Check the path."
            ) from None
        self.close = weakref.finalize(self, self._file.close)
        self.size = status.st_size
        self._unpack = zstandard.ZstdDecompressor().decompress
        if self.size > MAX_FILE_BYTES:
            raise self._too_large(f"it has more than {MAX_FILE_BYTES / 1e9:g} GB")
        if self._read(0, len(MAGIC)) != MAGIC:
            cause = "it is not an MCAP file" if self.size else "it is empty"
            raise InputError(f"{path}: {cause}. Give a recording, as `carsim runs` lists them.")

    def scan(self) -> Iterator[tuple[int, Messages]]:
        """Every intact chunk, with its offset."""
        offset, faults = len(MAGIC), 0
        room = max(MAX_UNPACKED_BYTES, MAX_RATIO * self.size)
        while faults < MAX_DAMAGED_PLACES and (found := self._find(offset)) is not None:
            length, size = self._sizes(found)
            room -= max(size, length)
            if room < 0:
                raise self._too_large(f"it unpacks to over {MAX_RATIO} times its size")
            try:
                messages = self.messages(found)
            except ValueError:
                offset, faults = found + 1, faults + 1
            else:
                yield found, messages
                offset = found + length

    def messages(self, offset: int) -> Messages:
        """Those of one chunk. Raises ValueError if it is damaged."""
        length, size = self._sizes(offset)
        chunk = self._read(offset, length)
        try:
            packed = memoryview(chunk)[CHUNK.size :]
            if not length or zstandard.frame_content_size(packed) != size:
                raise ValueError("a chunk has the wrong size")
            data = self._unpack(packed)
            if zlib.crc32(data) != CHUNK.unpack_from(chunk)[5]:
                raise ValueError("a chunk has the wrong checksum")
            return _split(data)
        except (zstandard.ZstdError, struct.error) as error:
            raise ValueError(str(error)) from None

    def chunk(self, offset: int) -> bytes:
        """As it is in the file."""
        return self._read(offset, self._sizes(offset)[0])

    def last_messages(self) -> Messages:
        """Those of a finished file's last chunk, found by its index. Raises ValueError."""
        tail = self._read(max(self.size - _TAIL, 0), _TAIL)
        if len(tail) < _TAIL or not tail.endswith(MAGIC):
            raise ValueError("the file has no end")
        return self.messages(min(CHUNK_INDEX.unpack_from(tail)[4], self.size))

    def _sizes(self, offset: int) -> tuple[int, int]:
        """A chunk's length in the file, and unpacked. Zeros if no chunk can be there."""
        head = self._read(offset, CHUNK.size)
        if len(head) < CHUNK.size:
            return 0, 0
        opcode, length, _, _, size, _, compression, packed_size = CHUNK.unpack(head)
        length += RECORD.size
        framed = (opcode, compression, length) == (Opcode.CHUNK, ZSTD, CHUNK.size + packed_size)
        fits = offset + length <= self.size and max(size, length) <= MAX_CHUNK_BYTES
        return (length, size) if framed and fits else (0, 0)

    def _find(self, offset: int) -> int | None:
        """The first place from `offset` on that looks like a chunk."""
        if self._read(offset + _ZSTD_OFFSET, len(ZSTD)) == ZSTD:
            return offset
        while offset < self.size:
            found = self._read(offset + _ZSTD_OFFSET, _SEARCH_BYTES + len(ZSTD)).find(ZSTD)
            if found >= 0:
                return offset + found
            offset += _SEARCH_BYTES
        return None

    def _read(self, offset: int, length: int) -> bytes:
        try:
            self._file.seek(offset, os.SEEK_SET)
            return self._file.read(length)
        except OSError as error:
            raise InputError(f"{self.path}: cannot read it ({error.strerror}).") from None

    def _too_large(self, cause: str) -> InputError:
        return InputError(f"{self.path}: too large for a recording: {cause}. Give another file.")


def _split(data: bytes) -> Messages:
    messages: Messages = []
    offset = 0
    while offset < len(data):
        opcode, length, channel, _, _, _ = MESSAGE.unpack_from(data, offset)
        end = offset + RECORD.size + length
        if opcode != Opcode.MESSAGE or end > len(data) or len(messages) == MAX_CHUNK_MESSAGES:
            raise ValueError("a chunk holds something other than a run's messages")
        messages.append((channel, data[offset + MESSAGE.size : end]))
        offset = end
    return messages
