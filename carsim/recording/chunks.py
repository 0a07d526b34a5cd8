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
from carsim.recording.container import (
    CHUNK,
    CHUNK_INDEX_END,
    DATA_END_BYTES,
    FOOTER,
    MAGIC,
    MESSAGE,
    MESSAGE_ENTRY,
    RECORD,
    ZSTD,
    MessageEntries,
    PackedChunk,
)

MAX_FILE_BYTES = 4_000_000_000
MAX_CHUNK_BYTES = 400_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
"""For a whole file, which may also unpack to MAX_RATIO times its own size."""
MAX_RATIO = 200
MAX_CHUNK_MESSAGES = 10_000
MAX_DAMAGED_PLACES = 1000

Messages = list[tuple[int, bytes]]
"""Each one's channel and data."""

_FIRST_SEARCH_BYTES, _SEARCH_BYTES = 1 << 9, 1 << 16
_ZSTD_OFFSET = CHUNK.size - 8 - len(ZSTD)
_TAIL = CHUNK_INDEX_END.size + FOOTER.size + 4 + len(MAGIC)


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
        _, data = self._unpacked(offset)
        return [(channel, data[at + MESSAGE.size : end]) for channel, _, at, end in _places(data)]

    def chunk(self, offset: int) -> PackedChunk:
        """One that `scan` has found, for another file."""
        record, data = self._unpacked(offset)
        entries: MessageEntries = {}
        for channel, time_ns, start, _ in _places(data):
            entries.setdefault(channel, []).append(MESSAGE_ENTRY.pack(time_ns, start))
        return record, entries

    def last_messages(self) -> Messages:
        """Those of a finished file's last chunk, found by its index. Raises ValueError."""
        tail = self._read(max(self.size - _TAIL, 0), _TAIL)
        if len(tail) < _TAIL or not tail.endswith(MAGIC):
            raise ValueError("the file has no end")
        index_bytes, _, packed_size, _ = CHUNK_INDEX_END.unpack_from(tail)
        summary_start = FOOTER.unpack_from(tail, CHUNK_INDEX_END.size)[2]
        offset = summary_start - DATA_END_BYTES - index_bytes - packed_size - CHUNK.size
        return self.messages(min(max(offset, 0), self.size))

    def _unpacked(self, offset: int) -> tuple[bytes, bytes]:
        """A chunk's record, and its contents. Raises ValueError if it is damaged."""
        length, size = self._sizes(offset)
        record = self._read(offset, length)
        try:
            packed = memoryview(record)[CHUNK.size :]
            if not length or zstandard.frame_content_size(packed) != size:
                raise ValueError("a chunk has the wrong size")
            data = self._unpack(packed)
        except zstandard.ZstdError as error:
            raise ValueError(str(error)) from None
        if zlib.crc32(data) != CHUNK.unpack_from(record)[5]:
            raise ValueError("a chunk has the wrong checksum")
        return record, data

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
        length = _FIRST_SEARCH_BYTES  # usually, only a short message index lies between
        while offset < self.size:
            found = self._read(offset + _ZSTD_OFFSET, length + len(ZSTD)).find(ZSTD)
            if found >= 0:
                return offset + found
            offset, length = offset + length, _SEARCH_BYTES
        return None

    def _read(self, offset: int, length: int) -> bytes:
        try:
            self._file.seek(offset, os.SEEK_SET)
            return self._file.read(length)
        except OSError as error:
            raise InputError(f"{self.path}: cannot read it ({error.strerror}).") from None

    def _too_large(self, cause: str) -> InputError:
        return InputError(f"{self.path}: too large for a recording: {cause}. Give another file.")


def _places(data: bytes) -> list[tuple[int, int, int, int]]:
    """Each message's channel, log time, start and end. Raises ValueError."""
    places: list[tuple[int, int, int, int]] = []
    offset = 0
    while offset < len(data):
        try:
            opcode, length, channel, _, time_ns, _ = MESSAGE.unpack_from(data, offset)
        except struct.error as error:
            raise ValueError(str(error)) from None
        end = offset + RECORD.size + length
        if opcode != Opcode.MESSAGE or end > len(data) or len(places) == MAX_CHUNK_MESSAGES:
            raise ValueError("a chunk holds something other than a run's messages")
        places.append((channel, time_ns, offset, end))
        offset = end
    return places
