"""The props' sections of a block. A prop that has never moved is in none of them."""

import struct
import zlib
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.compiler import Records
from carsim.recording.layout import Layout
from carsim.sim.prop_state import PROP, MovedProps

_TRACKED = ("position", "orientation", "velocity", "impacts_mps", "moving", "number")
_SAMPLE = np.dtype([("step", "<f4"), *((name, "<f4", PROP[name].shape) for name in _TRACKED)])
_ORIGIN = struct.Struct("<3d")
_LARGEST = 1e9


class StoredProps(NamedTuple):
    keyframe: MovedProps = MovedProps()
    resting_at: int | None = None
    """The first tick of an earlier block, whose resting props are this keyframe's too."""
    digests: bytes = b""
    """After each step. Empty if nothing moved."""
    track: bytes = b""

    def first_wrong(self, moved: Sequence[MovedProps]) -> int | None:
        """`moved` begins with this keyframe. Returns an index into it."""
        found = _digests(moved)
        stored = np.frombuffer(self.digests, np.uint32) if self.digests else found[0]
        wrong = np.flatnonzero(found[1:] != stored)
        return int(wrong[0]) + 1 if len(wrong) else None


def pack_props(
    moved: Sequence[MovedProps], steps: Sequence[int], resting_at: int | None
) -> dict[str, bytes]:
    """`moved` is the keyframe, then the props after each step. `steps` are the track's samples."""
    sections = {"props.moving": moved[0].moving}
    if resting_at is None:
        sections["props.resting"] = moved[0].resting
    else:
        sections["props.resting_at"] = resting_at.to_bytes(8, "little")
    if moved.count(moved[0]) < len(moved):
        sections["props.digests"] = _digests(moved[1:]).tobytes()
        sections["props.track"] = _pack_track(moved, steps)
    return {name: data for name, data in sections.items() if data}


def read_props(sections: Mapping[str, memoryview], layout: Layout, ticks: int) -> StoredProps:
    """Raises ValueError unless the simulation can safely use them."""
    resting, moving, resting_at, digests, track = (
        bytes(sections.get(f"props.{name}", b""))
        for name in ("resting", "moving", "resting_at", "digests", "track")
    )
    if len(digests) not in (0, 4 * ticks) or 0 < len(track) < _ORIGIN.size:
        raise ValueError("a block has the wrong size")
    keyframe = [layout.prop_records(data) for data in (resting, moving)]
    for rows in (*keyframe, _samples(track)):
        sizes = np.linalg.norm(rows["orientation"].clip(-2, 2), axis=-1)
        in_range = all((np.abs(rows[name]) < _LARGEST).all() for name in rows.dtype.names)
        if not (in_range and (np.abs(sizes - 1.0) < 0.01).all()):
            raise ValueError("a prop has impossible numbers")
    earlier = int.from_bytes(resting_at, "little") if resting_at else None
    return StoredProps(MovedProps(*(rows.tobytes() for rows in keyframe)), earlier, digests, track)


def tracked_props(first: Records, track: bytes, steps: Sequence[int]) -> list[MovedProps]:
    """At the keyframe and after each step, from the track alone. `first` is every prop's record."""
    samples = _samples(track)
    samples = samples[(samples["number"] >= 0) & (samples["number"] < len(first))]
    moved, before = [MovedProps.of(first)], first
    for start, end in pairwise(steps):
        rows, after = samples[samples["step"] == end], before.copy()
        numbers = rows["number"].astype(np.intp)
        for name in _TRACKED:
            after[name][numbers] = rows[name]
        after["disturbed"][numbers] = True
        here, there = before["orientation"][numbers], after["orientation"][numbers]
        here = here * np.where((here * there).sum(axis=1, keepdims=True) < 0, -1, 1)
        for step in range(start + 1, end):
            share, between = (step - start) / (end - start), after.copy()
            between["position"] += (1 - share) * (before["position"] - after["position"])
            turn = here + share * (there - here)
            between["orientation"][numbers] = turn / np.linalg.norm(turn, axis=1, keepdims=True)
            between["moving"][numbers] = True
            moved.append(MovedProps.of(between))
        moved.append(MovedProps.of(before := after))
    return moved


def _digests(moved: Sequence[MovedProps]) -> NDArray[np.uint32]:
    of_resting = cache(zlib.crc32)
    return np.array([zlib.crc32(each.moving, of_resting(each.resting)) for each in moved], "<u4")


def _pack_track(moved: Sequence[MovedProps], steps: Sequence[int]) -> bytes:
    """Each prop that changed since the sample before. Positions count from an origin among them."""
    parts, labels = [], []
    for start, end in pairwise(steps):
        parts.append(moved[end].moving)
        if moved[end].resting != moved[start].resting:
            now, known = (
                np.frombuffer(moved[step].resting, f"V{PROP.itemsize}") for step in (end, start)
            )
            parts[-1] += now[~np.isin(now, known)].tobytes()
        labels += [end] * (len(parts[-1]) // PROP.itemsize)
    rows = np.frombuffer(b"".join(parts), PROP)
    if not len(rows):
        return b""
    samples, origin = np.empty(len(rows), _SAMPLE), rows["position"][0]
    for name in _TRACKED:
        samples[name] = rows[name]
    samples["step"], samples["position"] = labels, rows["position"] - origin
    return _ORIGIN.pack(*origin) + samples.tobytes()


def _samples(track: bytes) -> Records:
    wide = [(name, "f8", _SAMPLE[name].shape) for name in _SAMPLE.names or ()]
    samples: Records = np.frombuffer(track[_ORIGIN.size :], _SAMPLE).astype(wide)
    if track:
        samples["position"] += _ORIGIN.unpack_from(track)
    return samples
