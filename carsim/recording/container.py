"""Writes MCAP, one chunk at a time.

The library's `Writer` keeps an index entry in memory for every chunk, and takes longer over a
block than the block's ticks may cost. So its record types write all but the messages and chunks.
"""

import shutil
import struct
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import IO

import zstandard
from mcap import records
from mcap.data_stream import RecordBuilder
from mcap.opcode import Opcode

from carsim.units import TICK_HZ

MAGIC = b"\x89MCAP0\r\n"
ZSTD = b"\x04\x00\x00\x00zstd"
RECORD = struct.Struct("<BQ")
"""Opcode and length."""
MESSAGE = struct.Struct("<BQHIQQ")
"""Then channel, sequence, log time and publish time."""
CHUNK = struct.Struct("<BQQQQI8sQ")
"""Then first and last time, unpacked size, its CRC, compression and packed size."""
CHUNK_INDEX = struct.Struct("<BQQQQQIQ8sQQ")
"""Then first and last time, offset, length, no message indexes, compression and both sizes."""
FOOTER = struct.Struct("<BQQQ")
"""Then where the summary and its offsets begin. A CRC follows."""

_MESSAGE, _CHUNK, _CHUNK_INDEX = map(int, (Opcode.MESSAGE, Opcode.CHUNK, Opcode.CHUNK_INDEX))
_WAITING_BYTES = 4_000_000
_INDEX_BYTES = 32_000


def serialized(parts: Iterable[records.McapRecord]) -> bytes:
    builder = RecordBuilder()
    for part in parts:
        part.write(builder)
    return bytes(builder.end())  # type: ignore[no-untyped-call]


def message(channel: int, tick: int, data: bytes) -> bytes:
    time_ns = tick * 1_000_000_000 // TICK_HZ
    length = MESSAGE.size - RECORD.size + len(data)
    return MESSAGE.pack(_MESSAGE, length, channel, 0, time_ns, time_ns) + data


class Packer:
    """Makes chunks, which can go into any number of files."""

    def __init__(self, level: int = -1) -> None:
        """At zstd's level 1 a block takes twice as long, and is hardly smaller."""
        self._compress = zstandard.ZstdCompressor(level=level).compress

    def chunk(self, messages: Sequence[bytes], first_tick: int, last_tick: int) -> bytes:
        data = b"".join(messages)
        packed = self._compress(data)
        times = (first_tick * 1_000_000_000 // TICK_HZ, last_tick * 1_000_000_000 // TICK_HZ)
        length = CHUNK.size - RECORD.size + len(packed)
        sizes = (len(data), zlib.crc32(data), ZSTD, len(packed))
        return CHUNK.pack(_CHUNK, length, *times, *sizes) + packed


class McapStream:
    """Holds what it is given until `attach` names the file. Any method may raise OSError."""

    def __init__(self, definitions: bytes) -> None:
        """`definitions` are the schema and channel records."""
        self._definitions = definitions
        self._file: IO[bytes] = SpooledTemporaryFile(_WAITING_BYTES)  # noqa: SIM115
        self._index = SpooledTemporaryFile(_INDEX_BYTES)  # noqa: SIM115
        opening = MAGIC + serialized([records.Header(profile="", library="carsim")]) + definitions
        self._size = self._file.write(opening)

    def attach(self, file: IO[bytes]) -> None:
        """It will close the file."""
        waiting, self._file = self._file, file
        with waiting:
            waiting.seek(0)
            shutil.copyfileobj(waiting, file)
        file.flush()

    def add(self, chunk: bytes) -> None:
        """The system has the chunk on return, so it outlives this process."""
        self._file.write(chunk)
        self._file.flush()
        _, _, first, last, size, _, _, packed_size = CHUNK.unpack_from(chunk)
        place = (first, last, self._size, len(chunk), 0, 0, ZSTD, packed_size, size)
        length = CHUNK_INDEX.size - RECORD.size
        self._index.write(CHUNK_INDEX.pack(_CHUNK_INDEX, length, *place))
        self._size += len(chunk)

    def finish(self) -> None:
        """Writes the index, which lets other tools seek, and the footer."""
        summary_start = self._size + self._file.write(serialized([records.DataEnd(0)]))
        self._file.write(self._definitions)
        crc = zlib.crc32(self._definitions)
        self._index.seek(0)
        while entries := self._index.read(_INDEX_BYTES):
            self._file.write(entries)
            crc = zlib.crc32(entries, crc)
        footer = FOOTER.pack(Opcode.FOOTER, FOOTER.size - RECORD.size + 4, summary_start, 0)
        self._file.write(footer + zlib.crc32(footer, crc).to_bytes(4, "little") + MAGIC)
        self._file.flush()

    def close(self) -> None:
        for file in (self._file, self._index):
            with suppress(OSError):  # whatever is still buffered has failed once already
                file.close()
