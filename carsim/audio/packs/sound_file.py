"""Reads a user's sound file: WAV of any kind, FLAC or Ogg."""

import io
import struct
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import signal

from carsim.audio.samples import Signal, amplitude, rms
from carsim.errors import InputError
from carsim.files.reading import read_bytes

MAX_FILE_BYTES = 100_000_000
MAX_USED_S = 10.0
RATES_HZ = (4_000, 768_000)
MAX_CHANNELS = 8
SILENT_RMS = 1e-4
DEAD_CHANNEL_DB = -30.0
"""Below the loudest, as when a stereo recorder had one microphone."""
ENOUGH_HZ = 44_100
"""A multiple of this rate holds nothing more that is played, and only costs time and memory."""
_MAX_CHUNKS = 1000
_MISCOUNT = 100
"""Bytes. Some programs count the header as sound."""


def read_sound(path: Path) -> tuple[Signal, float]:
    """Up to MAX_USED_S from within the file's loop points, as stereo; and its sample rate."""
    import soundfile

    data = read_bytes(path, MAX_FILE_BYTES)
    chunks = _wav_chunks(data, path)
    if chunks.get(b"data") == b"":  # a recorder that was switched off never wrote the size
        data = data.replace(b"data\0\0\0\0", b"data\xff\xff\xff\xff", 1)
    try:
        with soundfile.SoundFile(io.BytesIO(data)) as file:
            rate_hz = int(file.samplerate)
            if not RATES_HZ[0] <= rate_hz <= RATES_HZ[1] or file.channels > MAX_CHANNELS:
                raise InputError(
                    f"{path}: it has {file.channels} channels at {rate_hz} Hz. "
                    "Save it as mono or stereo, at a usual rate such as 48000 Hz."
                )
            start, end = _loop_points(chunks.get(b"smpl", b""), file.frames, path)
            if start:  # some codecs can't seek at all
                file.seek(start)
            used = min(end - start, int(MAX_USED_S * rate_hz))
            channels = file.read(used, "float32", always_2d=True)
    except soundfile.SoundFileError as error:
        cause = getattr(error, "error_string", str(error)).rstrip(".")
        raise InputError(
            f"{path}: cannot read it as sound ({cause}). Save it again as WAV, FLAC or Ogg."
        ) from error
    if not len(channels):
        raise InputError(f"{path}: too short: it has no samples. Export the loop again.")
    if not -1e12 < channels.min() <= channels.max() < 1e12:
        raise InputError(f"{path}: some samples are not numbers. Export the loop again.")
    sound = _stereo(channels)
    if rms(sound) < SILENT_RMS:
        what = f"its first {MAX_USED_S:g} s are" if used < end - start else "it is"
        raise InputError(f"{path}: {what} silent (under -80 dBFS). Export the loop again, louder.")
    step = max(rate_hz // ENOUGH_HZ, 1)
    return signal.resample_poly(sound, 1, step, window=("kaiser", 9.0)), rate_hz / step


def _stereo(channels: NDArray[np.float32]) -> Signal:
    """The first two that have sound, or the only one twice, without any offset."""
    levels = np.array([channel.std() for channel in channels.T])
    live = np.flatnonzero(levels >= amplitude(DEAD_CHANNEL_DB) * levels.max())
    sound = channels[:, np.resize(live, 2)].astype(np.float64)
    sound -= sound.mean(axis=0)
    return sound


def _wav_chunks(data: bytes, path: Path) -> dict[bytes, bytes]:
    """The start of each chunk. libsndfile gives no loop points, and hides a cut-off end."""
    chunks: dict[bytes, bytes] = {}
    at = 12
    for _ in range(_MAX_CHUNKS if data[:4] == b"RIFF" else 0):
        if at + 8 > len(data):
            break
        name, size = struct.unpack_from("<4sI", data, at)
        # A program that writes to a pipe leaves a huge number in place of the size.
        if name == b"data" and len(data) - at + _MISCOUNT < size <= MAX_FILE_BYTES:
            raise InputError(f"{path}: the file is cut off before its end. Copy or save it again.")
        chunks[name] = data[at + 8 : at + 8 + min(size, 64)]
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
