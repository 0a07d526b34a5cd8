"""Reads a user's sound file: WAV of any kind, AIFF, FLAC, Ogg or MP3."""

import io
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.audio.packs.resampling import Sound, decimated
from carsim.audio.samples import amplitude
from carsim.errors import InputError
from carsim.files.reading import opened

MAX_FILE_BYTES = 100_000_000
MAX_USED_S = 10.0
RATES_HZ = (4_000, 768_000)
MAX_CHANNELS = 8
SILENT_RMS = 1e-4
DEAD_CHANNEL_DB = -30.0
"""A channel this far below the loudest is unused, as when a stereo recorder had one microphone."""
ENOUGH_HZ = 44_100
"""A file at a multiple of this rate is reduced. The extra frequencies are never played."""
_MAX_CHUNKS = 1000
_MISCOUNT = 100
"""A tolerance in bytes, since some programs count the header as sound."""
_BLOCK_FRAMES = 32_768
_PROBES = 32


class SoundClip(NamedTuple):
    """The part of a file that was read."""

    sound: Sound
    """Stereo, with any DC offset removed."""
    rate_hz: float
    start_s: float
    whole_s: float
    """What there was to read: the whole file, or what lies within its loop points."""

    @property
    def seconds(self) -> float:
        return len(self.sound) / self.rate_hz


def read_sound(path: Path, max_s: float = MAX_USED_S) -> SoundClip:
    """Up to `max_s` from within the file's loop points."""
    import soundfile

    with opened(path, MAX_FILE_BYTES) as stream:
        chunks = _wav_chunks(stream, path)
        stream.seek(0)
        source: BinaryIO = stream
        if chunks.get(b"data") == b"":  # a recorder that was switched off never wrote the size
            source = io.BytesIO(stream.read().replace(b"data\0\0\0\0", b"data\xff\xff\xff\xff", 1))
        try:
            with soundfile.SoundFile(_Nameless(source)) as file:
                clip = _read(file, chunks.get(b"smpl", b""), max_s, path)
        except soundfile.SoundFileError as error:
            cause = getattr(error, "error_string", str(error)).rstrip(".")
            raise InputError(
                f"{path}: cannot read it as sound ({cause}). "
                "Save it again as WAV, FLAC, Ogg or MP3."
            ) from error
    if np.linalg.norm(clip.sound) < SILENT_RMS * np.sqrt(clip.sound.size):
        what, remedy = "it is", "Export it again, louder."
        if clip.whole_s > max_s:
            what, remedy = f"its first {max_s:g} s are", "Trim the silence, or export it louder."
        raise InputError(f"{path}: {what} silent (under -80 dBFS). {remedy}")
    return clip


class _Nameless:
    """A stream that hides its name. Otherwise soundfile would take the format from the name."""

    def __init__(self, stream: Any) -> None:
        self.readinto, self.tell, self._stream = stream.readinto, stream.tell, stream

    def seek(self, offset: int, whence: int = 0) -> None:
        """Ignores errors.

        A damaged header can point anywhere, and soundfile would only print them.
        """
        with suppress(OSError, ValueError):
            self._stream.seek(offset, whence)


def _read(file: Any, sampler: bytes, max_s: float, path: Path) -> SoundClip:
    rate_hz = int(file.samplerate)
    if not RATES_HZ[0] <= rate_hz <= RATES_HZ[1] or file.channels > MAX_CHANNELS:
        raise InputError(
            f"{path}: it has {file.channels} channels at {rate_hz} Hz. "
            "Save it as mono or stereo, at a usual rate such as 48000 Hz."
        )
    start, end = _loop_points(sampler, file.frames, path)
    used, step = min(end - start, int(max_s * rate_hz)), max(rate_hz // ENOUGH_HZ, 1)
    channels = _first_live(file, start, used, path)
    if start or (file.seekable() and file.tell()):  # some codecs can't seek at all
        file.seek(start)
    sides = decimated(_blocks(file, used, step, channels, path), step)
    if not sides.size:
        raise InputError(f"{path}: too short: it has no samples. Export it again.")
    sides -= sides.mean(axis=1, keepdims=True)
    sound = np.stack([sides[side] for side in np.resize(_live(sides), 2)], axis=1)
    # A compressed file that is cut off may claim any length.
    whole = end - start if len(sound) >= used // step else len(sound) * step
    return SoundClip(sound, rate_hz / step, start / rate_hz, whole / rate_hz)


def _blocks(file: Any, frames: int, step: int, channels: list[int], path: Path) -> Iterator[Sound]:
    """As (channels, frames). There is at least one."""
    is_16_bit = file.subtype == "PCM_16"  # 16-bit samples are read several times faster unconverted
    # soundfile seeks after each read, which leaves a gap in an MP3 file's sound.
    size = (frames + step if file.format == "MP3" else _BLOCK_FRAMES) // step * step
    for done in range(0, max(frames, 1), size):
        read = file.read(min(size, frames - done), "int16" if is_16_bit else "float32", True)
        block = np.stack([read[:, channel] for channel in channels], dtype=np.float32)
        if is_16_bit:
            block *= 2.0**-15
        elif block.size and not -1e12 < block.min() <= block.max() < 1e12:
            raise InputError(f"{path}: some samples are not numbers. Export it again.")
        yield block
        if len(read) < size:
            return


def _first_live(file: Any, start: int, frames: int, path: Path) -> list[int]:
    """The first two channels that have sound, in a file with more than two."""
    every = list(range(file.channels))
    if file.channels <= 2 or not (file.seekable() and frames):
        return every[:2]
    probes: list[Sound] = []
    for at in range(start, start + frames, -(-frames // _PROBES)):
        file.seek(at)
        probes += _blocks(file, min(4096, start + frames - at), 1, every, path)
    heard = np.concatenate(probes, axis=1)
    return [int(channel) for channel in _live(heard)[:2]] if heard.size else every[:2]


def _live(channels: Sound) -> NDArray[np.intp]:
    levels = channels.std(axis=1)
    return np.flatnonzero(~(levels < amplitude(DEAD_CHANNEL_DB) * levels.max()))


def _wav_chunks(stream: BinaryIO, path: Path) -> dict[bytes, bytes]:
    """The start of each WAV chunk. libsndfile gives no loop points, and hides a truncated file."""
    chunks: dict[bytes, bytes] = {}
    is_wav, length, at = stream.read(4) == b"RIFF", stream.seek(0, io.SEEK_END), 12
    for _ in range(_MAX_CHUNKS if is_wav else 0):
        if at + 8 > length:
            break
        stream.seek(at)
        name, size = struct.unpack("<4sI", stream.read(8))
        # A program that writes to a pipe leaves a huge number in place of the size.
        if name == b"data" and length - at + _MISCOUNT < size <= MAX_FILE_BYTES:
            raise InputError(f"{path}: the file is cut off before its end. Copy or save it again.")
        chunks[name] = stream.read(min(size, 64))
        at += 8 + size + size % 2
    return chunks


def _loop_points(sampler: bytes, frames: int, path: Path) -> tuple[int, int]:
    if len(sampler) < 52 or struct.unpack_from("<I", sampler, 28) == (0,):
        return 0, frames
    start, last = struct.unpack_from("<II", sampler, 44)
    if start == 0 and last in (0, 0xFFFFFFFF):  # how some editors write that none are set
        return 0, frames
    if not start < last <= frames:
        raise InputError(
            f"{path}: its loop points, {start} to {last}, don't fit its {frames} samples. "
            "Set them again, or remove them."
        )
    return start, min(last + 1, frames)
