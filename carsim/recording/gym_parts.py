"""A level's arrays in parts, each known by its hash, so that it is stored only once.

The gym's description, followed by its parts in their order, is what `pack_gym` gives.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Annotated, Any

import zstandard
from numpy.typing import NDArray
from pydantic import Field

from carsim.recording.chunks import MAX_CHUNK_BYTES
from carsim.recording.container import PackedChunk, Packer
from carsim.recording.messages import Topic, checked
from carsim.recording.shared_files import HASH_LENGTH, SharedFolder
from carsim.recording.stored_gym import description, gym_contents, read_description
from carsim.world.gym import Gym

OWN_PART_BYTES = 250_000
"""An array this large is a part by itself, so a change elsewhere doesn't store it again."""
SMALL_LEVEL_BYTES, SMALL_GYM_BYTES = 250_000, 2_000_000
"""A smaller gym is stored in one piece. The first limit is for one with a mesh file or a track."""
LARGEST_PART_BYTES = 32_000_000
MAX_PARTS = 100_000

Hash = Annotated[str, Field(pattern=rf"^[0-9a-f]{{{HASH_LENGTH}}}$")]


class PackedGym:
    def __init__(self, gym: Gym) -> None:
        self.gym = gym
        table, arrays = gym_contents(gym)
        is_level = any(piece.kind in ("mesh", "track") for piece in gym.pieces)
        self._parts: dict[str, list[NDArray[Any]]] = {}
        if sum(a.nbytes for a in arrays) > (SMALL_LEVEL_BYTES if is_level else SMALL_GYM_BYTES):
            parts = [(_hash(batch), batch) for batch in _batches(arrays)]
            table["parts"], self._parts, arrays = [digest for digest, _ in parts], dict(parts), []
        self._message = b"".join((description(table), *(array.tobytes() for array in arrays)))
        self._first: PackedChunk | None = None

    @property
    def parts(self) -> list[str]:
        return list(self._parts)

    def chunk(self, number: int, tick: int) -> PackedChunk:
        """All that is not in a part. Attempts in one gym share the chunk that they begin with."""
        if number == tick == 0 and self._first:
            return self._first
        data = number.to_bytes(4, "little") + self._message
        chunk = Packer(level=1).chunk([(Topic.GYM, tick, data)])
        self._first = chunk if number == tick == 0 else self._first
        return chunk

    def part(self, digest: str) -> bytes:
        return b"".join(array.tobytes() for array in self._parts[digest])

    def share(self, folder: SharedFolder) -> None:
        """Raises OSError."""
        for digest in self._parts:
            folder.add(digest, lambda: zstandard.compress(self.part(digest), 1))  # noqa: B023


def part_chunk(digest: str, part: bytes, tick: int) -> PackedChunk:
    return Packer(level=1).chunk([(Topic.GYM_PART, tick, digest.encode() + part)])


def parts_named(data: bytes) -> list[str]:
    """The hashes of the parts that a stored gym refers to. Raises ValueError."""
    if b'"parts":' not in data[: 4 + int.from_bytes(data[:4], "little")]:
        return []
    parts = checked(list[Hash], read_description(data)[0].get("parts", []))
    if len(parts) > MAX_PARTS:
        raise ValueError("a gym has too many parts")
    return parts


def shared_part(folder: SharedFolder, digest: str) -> bytes | None:
    """None unless it is there and intact."""
    if (packed := folder.read(digest)) is None:
        return None
    with suppress(zstandard.ZstdError):
        if 0 <= zstandard.frame_content_size(packed) <= MAX_CHUNK_BYTES:
            part = zstandard.decompress(packed)
            if _hash([part]) == digest:
                return part
    folder.discard(digest)
    return None


def _hash(buffers: Iterable[Any]) -> str:
    digest = hashlib.sha256()
    for buffer in buffers:
        digest.update(buffer)
    return digest.hexdigest()[:HASH_LENGTH]


def _batches(arrays: list[NDArray[Any]]) -> Iterator[list[NDArray[Any]]]:
    batch: list[NDArray[Any]] = []
    size = 0
    for array in _slices(arrays):
        is_full = size + array.nbytes > LARGEST_PART_BYTES
        if batch and (is_full or max(array.nbytes, batch[-1].nbytes) >= OWN_PART_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(array)
        size += array.nbytes
    yield batch


def _slices(arrays: list[NDArray[Any]]) -> Iterator[NDArray[Any]]:
    for array in arrays:
        data = array.reshape(-1).view("u1")
        for start in range(0, len(data), LARGEST_PART_BYTES):
            yield data[start : start + LARGEST_PART_BYTES]
