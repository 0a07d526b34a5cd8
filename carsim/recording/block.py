"""Up to half a second of a run, in binary: a keyframe, the inputs, digests and the track."""

import struct
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.car.controls import LOWEST
from carsim.compiler import entry
from carsim.recording.layout import IS_WHOLE, TRACKED, Layout, Words, digests
from carsim.recording.messages import MAX_TICK
from carsim.recording.props import StoredProps, read_props
from carsim.recording.sections import pack_sections, read_sections
from carsim.records import Array3D
from carsim.units import TICK_HZ

BLOCK_TICKS = TICK_HZ // 2
TRACK_STEP = 6
"""Ticks between the samples of the track."""

_HEAD = struct.Struct("<QIqddI")
_LARGEST = 1e15


class Head(NamedTuple):
    first: int
    """The run's tick at the keyframe."""
    ticks: int
    clock: int
    """Ticks since the attempt began. Unlike `first`, it goes back with a rewind."""
    distance_m: float
    """Driven in the whole run, by the end of this block."""
    score: float
    """The highest by then."""

    @property
    def last(self) -> int:
        return self.first + self.ticks


@dataclass(frozen=True)
class Block:
    head: Head
    keyframe: Words
    """(cars, columns), after the commands of its tick."""
    inputs: NDArray[np.float64]
    """(ticks, cars, this build's controls)."""
    digests: NDArray[np.uint32]
    """After each step."""
    track: NDArray[np.float32]
    """(samples, cars, tracked columns), less the keyframe's, which keeps them exact far out."""
    props: StoredProps


def sample_ticks(ticks: int) -> list[int]:
    """Where a block of this length is sampled. The first, 0, is the keyframe."""
    return [*range(0, ticks, TRACK_STEP), ticks]


def pack_block(
    head: Head,
    setting: bytes,
    frames: Words,
    inputs: bytes,
    more: Mapping[str, bytes] | None = None,
) -> bytes:
    """`frames` are the keyframe, then the cars after each step. `more` are further sections."""
    track = np.empty((len(TRACKED), frames.shape[1], -(-head.ticks // TRACK_STEP)), np.float32)
    _fill_track(track, frames, frames.view(np.float64))
    sections: dict[str, bytes | memoryview] = {
        "keyframe": frames[0].data,
        "inputs": inputs,
        "digests": digests(frames[1:]).data,
        "track": track.data,
        **(more or {}),
    }
    return b"".join((_HEAD.pack(*head, len(setting)), setting, *pack_sections(sections)))


@entry
def _fill_track(
    track: Array3D[np.float32], words: Array3D[np.int64], numbers: Array3D[np.float64]
) -> None:
    """Column by column, since what stays the same then packs into runs."""
    for place, column in enumerate(TRACKED):
        for car in range(track.shape[1]):
            for sample in range(track.shape[2]):
                tick = min((sample + 1) * TRACK_STEP, len(words) - 1)
                if IS_WHOLE[column]:
                    track[place, car, sample] = words[tick, car, column] - words[0, car, column]
                else:
                    track[place, car, sample] = numbers[tick, car, column] - numbers[0, car, column]


def read_head(data: bytes, layout: Layout) -> tuple[Head, bytes]:
    """A block's head, and its Setting as JSON. Raises ValueError unless all sizes agree."""
    return _split(data, layout)[:2]


def _split(data: bytes, layout: Layout) -> tuple[Head, bytes, dict[str, memoryview]]:
    if len(data) < _HEAD.size:
        raise ValueError("a block is too short")
    *values, setting_size = _HEAD.unpack_from(data)
    head = Head(*values)
    sane = head.ticks <= BLOCK_TICKS and head.last <= MAX_TICK and abs(head.clock) <= MAX_TICK
    if not (sane and abs(head.distance_m) + abs(head.score) < _LARGEST):
        raise ValueError("a block has impossible numbers")
    rest, sizes = memoryview(data)[_HEAD.size + setting_size :], _sizes(head, layout)
    sections = _unnamed(rest, sizes) if layout.format == 1 else read_sections(rest)
    if any(name not in sections or len(sections[name]) != size for name, size in sizes.items()):
        raise ValueError("a block has the wrong size")
    return head, data[_HEAD.size : _HEAD.size + setting_size], sections


def _unnamed(data: memoryview, sizes: dict[str, int]) -> dict[str, memoryview]:
    """Format 1 has the four sections in their order, without names or lengths."""
    ends = [0, *accumulate(sizes.values())][:-1]
    return {
        name: data[start:end]
        for name, start, end in zip(sizes, ends, [*ends[1:], None], strict=True)
    }


def read_block(data: bytes, layout: Layout) -> Block:
    head, _, sections = _split(data, layout)
    # Copies, since a section may begin at any byte.
    keyframe, inputs, sums, track = (bytes(sections[name]) for name in _sizes(head, layout))
    shape = (len(sample_ticks(head.ticks)) - 1, layout.cars, len(layout.tracked))
    controls = np.frombuffer(inputs, np.float64).reshape(
        head.ticks, layout.cars, layout.control_count
    )
    block = Block(
        head,
        np.frombuffer(keyframe, np.int64).reshape(layout.cars, layout.width),
        layout.controls(controls).clip(LOWEST.row, 1.0),
        np.frombuffer(sums, np.uint32),
        np.frombuffer(track, np.float32).reshape(shape, order="F"),
        read_props(sections, layout, head.ticks),
    )
    state = np.where(layout.is_whole, block.keyframe, block.keyframe.view(np.float64))
    if not all((np.abs(part) < _LARGEST).all() for part in (state, block.inputs, block.track)):
        raise ValueError("a block has impossible numbers")
    return block


def _sizes(head: Head, layout: Layout) -> dict[str, int]:
    samples = -(-head.ticks // TRACK_STEP)
    return {
        "keyframe": 8 * layout.cars * layout.width,
        "inputs": 8 * head.ticks * layout.cars * layout.control_count,
        "digests": 4 * head.ticks,
        "track": 4 * samples * layout.cars * len(layout.tracked),
    }
