"""Writes MCAP, one chunk at a time.

The `mcap` library's `Writer` is not used: it keeps every chunk's index in memory, and it is too
slow for the tick (docs/performance.md has both figures). The library's record types still write
the records that occur once in a file.
"""

import shutil
import struct
import zlib
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple

import zstandard
from mcap import records
from mcap.data_stream import RecordBuilder
from mcap.opcode import Opcode

from carsim.units import TICK_HZ

MAGIC = b"\x89MCAP0\r\n"
ZSTD = b"\x04\x00\x00\x00zstd"
RECORD = struct.Struct("<BQ")
"""Opcode and length. Every record begins with these."""
MESSAGE = struct.Struct("<BQHIQQ")
"""Then channel, sequence, log time and publish time."""
CHUNK = struct.Struct("<BQQQQI8sQ")
"""Then first and last time, unpacked size, its CRC, compression and packed size."""
CHUNK_INDEX_END = struct.Struct("<Q8sQQ")
"""How a chunk index ends: length of the message indexes, compression, packed and unpacked size."""
FOOTER = struct.Struct("<BQQQ")
"""Then where the summary and its offsets begin. A CRC follows."""
MESSAGE_ENTRY = struct.Struct("<QQ")
"""An entry of a message index: log time, and offset in the unpacked chunk."""
DATA_END_BYTES = RECORD.size + 4

_MESSAGE_INDEX = struct.Struct("<BQHI")
"""Then channel, and the length of the entries that follow."""
_CHUNK_INDEX = struct.Struct("<BQQQQQI")
"""Then first and last time, offset, length, and the length of the entries that follow."""
_pack_channel_entry = struct.Struct("<HQ").pack
"""Channel, and the offset of its message index in the file."""
_MESSAGE_OP, _CHUNK_OP, _MESSAGE_INDEX_OP, _CHUNK_INDEX_OP = map(
    int, (Opcode.MESSAGE, Opcode.CHUNK, Opcode.MESSAGE_INDEX, Opcode.CHUNK_INDEX)
)
_MESSAGE_FIELDS = MESSAGE.size - RECORD.size
_WAITING_BYTES = 4_000_000
_INDEX_BYTES, _LATEST_INDEX_BYTES = 32_000, 4_000

TickMessage = tuple[int, int, bytes]
"""Channel, tick and data."""
MessageEntries = dict[int, list[bytes]]
"""For each channel, the entries of its message index."""
PackedChunk = tuple[bytes, MessageEntries]
"""A chunk's record, and where its messages are. It can go into any number of files."""


class Definitions(NamedTuple):
    """A file's schemas and channels."""

    data: bytes
    schema_count: int
    channel_count: int


def serialized(parts: Iterable[records.McapRecord]) -> bytes:
    builder = RecordBuilder()
    for part in parts:
        part.write(builder)
    return bytes(builder.end())  # type: ignore[no-untyped-call]


class Packer:
    """Makes chunks of messages."""

    def __init__(self, level: int = -2) -> None:
        """At zstd's level 1 a block takes twice as long, and is hardly smaller."""
        self._compress = zstandard.ZstdCompressor(level=level).compress

    def chunk(self, messages: Iterable[TickMessage]) -> PackedChunk:
        parts: list[bytes] = []
        entries: MessageEntries = {}
        times, offset = [], 0
        for channel, tick, data in messages:
            time_ns, size = tick * 1_000_000_000 // TICK_HZ, len(data)
            head = MESSAGE.pack(_MESSAGE_OP, _MESSAGE_FIELDS + size, channel, 0, time_ns, time_ns)
            parts += head, data
            entries.setdefault(channel, []).append(MESSAGE_ENTRY.pack(time_ns, offset))
            times.append(time_ns)
            offset += MESSAGE.size + size
        data = b"".join(parts)
        packed = self._compress(data)
        length, crc = CHUNK.size - RECORD.size + len(packed), zlib.crc32(data)
        head = CHUNK.pack(_CHUNK_OP, length, min(times), max(times), offset, crc, ZSTD, len(packed))
        return head + packed, entries


class McapStream:
    """Holds what it is given until `attach` names the file. Any method may raise OSError.

    A run starts at time 0.
    """

    def __init__(self, definitions: Definitions) -> None:
        self._definitions = definitions
        self._file: IO[bytes] = SpooledTemporaryFile(_WAITING_BYTES)  # noqa: SIM115
        self._index = SpooledTemporaryFile(_INDEX_BYTES)  # noqa: SIM115
        self._latest_index = bytearray()
        """Chunk indexes that have not gone into `_index` yet."""
        header = serialized([records.Header(profile="", library="carsim")])
        self._size = self._file.write(MAGIC + header + definitions.data)
        self._message_counts: dict[int, int] = defaultdict(int)
        self._chunk_count = self._end_ns = 0

    def attach(self, file: IO[bytes]) -> None:
        """It will close the file."""
        waiting, self._file = self._file, file
        with waiting:
            waiting.seek(0)
            shutil.copyfileobj(waiting, file)
        file.flush()

    def add(self, chunk: PackedChunk) -> None:
        """The operating system has the chunk on return, so it survives if this process dies."""
        record, entries = chunk
        indexes, channels, start = b"", b"", self._size + len(record)
        for channel, places in entries.items():
            channels += _pack_channel_entry(channel, start + len(indexes))
            data = b"".join(places)
            length = _MESSAGE_INDEX.size - RECORD.size + len(data)
            indexes += _MESSAGE_INDEX.pack(_MESSAGE_INDEX_OP, length, channel, len(data)) + data
            self._message_counts[channel] += len(places)
        self._file.write(record + indexes)
        self._file.flush()

        _, _, first, last, size, _, _, packed_size = CHUNK.unpack_from(record)
        rest = channels + CHUNK_INDEX_END.pack(len(indexes), ZSTD, packed_size, size)
        length = _CHUNK_INDEX.size - RECORD.size + len(rest)
        head = _CHUNK_INDEX.pack(
            _CHUNK_INDEX_OP, length, first, last, self._size, len(record), len(channels)
        )
        self._latest_index += head + rest
        if len(self._latest_index) > _LATEST_INDEX_BYTES:
            self._store_index()
        self._size = start + len(indexes)
        self._chunk_count += 1
        self._end_ns = max(self._end_ns, last)

    def finish(self) -> None:
        """Writes the summary, which lets other tools seek, and the footer."""
        summary_start = self._size + self._file.write(serialized([records.DataEnd(0)]))
        # The chunk indexes come last: `ChunkFile.last_messages` reads the end of the last one.
        opening = self._definitions.data + serialized([self._statistics()])
        self._file.write(opening)
        crc = zlib.crc32(opening)
        self._store_index()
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

    def _store_index(self) -> None:
        self._index.write(self._latest_index)
        self._latest_index.clear()

    def _statistics(self) -> records.Statistics:
        return records.Statistics(
            attachment_count=0,
            channel_count=self._definitions.channel_count,
            channel_message_counts=self._message_counts,
            chunk_count=self._chunk_count,
            message_count=sum(self._message_counts.values()),
            message_end_time=self._end_ns,
            message_start_time=0,
            metadata_count=0,
            schema_count=self._definitions.schema_count,
        )
