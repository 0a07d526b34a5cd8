"""Reads a user's sound file: WAV of any kind, FLAC or Ogg."""

import io
import struct
from pathlib import Path

import numpy as np

from carsim.audio.samples import Signal, rms
from carsim.errors import InputError
from carsim.files.reading import read_bytes

MAX_FILE_BYTES = 100_000_000
MAX_USED_S = 10.0
RATES_HZ = (4_000, 768_000)
MAX_CHANNELS = 8
SILENT_RMS = 1e-4
_MAX_CHUNKS = 1000


def read_sound(path: Path) -> tuple[Signal, int]:
    """Up to MAX_USED_S from within the file's loop points, as stereo; and its sample rate."""
    import soundfile

    data = read_bytes(path, MAX_FILE_BYTES)
    chunks = _wav_chunks(data, path)
    try:
        with soundfile.SoundFile(io.BytesIO(data)) as file:
            rate_hz = int(file.samplerate)
            if not RATES_HZ[0] <= rate_hz <= RATES_HZ[1] or file.channels > MAX_CHANNELS:
                raise InputError(
                    f"{path}: it has {file.channels} channels at {rate_hz} Hz. "
                    "Save it as mono or stereo, at a usual rate such as 48000 Hz."
                )
            start, end = _loop_points(chunks.get(b"smpl", b""), file.frames, path)
            file.seek(start)
            sound: Signal = file.read(min(end - start, int(MAX_USED_S * rate_hz)), always_2d=True)
    except soundfile.SoundFileError as error:
        cause = getattr(error, "error_string", str(error)).rstrip(".")
        raise InputError(
            f"{path}: cannot read it as sound ({cause}). Save it again as WAV, FLAC or Ogg."
        ) from error
    if not np.all(np.abs(sound) < 1e12):
        raise InputError(f"{path}: some samples are not numbers. Export the loop again.")
    if not len(sound):
        raise InputError(f"{path}: too short: it has no samples. Export the loop again.")
    sound = sound[:, [0, min(1, sound.shape[1] - 1)]]
    sound -= sound.mean(axis=0)
    if rms(sound) < SILENT_RMS:
        raise InputError(f"{path}: it is silent (under -80 dBFS). Export the loop again, louder.")
    return sound, rate_hz


def _wav_chunks(data: bytes, path: Path) -> dict[bytes, bytes]:
    """The start of each chunk. libsndfile gives no loop points, and hides a cut-off end."""
    chunks: dict[bytes, bytes] = {}
    at = 12
    for _ in range(_MAX_CHUNKS if data[:4] == b"RIFF" else 0):
        if at + 8 > len(data):
            break
        name, size = struct.unpack_from("<4sI", data, at)
        # A program that writes to a pipe leaves a huge number in place of the size.
        if name == b"data" and len(data) - at - 8 < size <= MAX_FILE_BYTES:
            raise InputError(f"{path}: the file is cut off before its end. Copy or save it again.")
        chunks[name] = data[at + 8 : at + 8 + min(size, 64)]
        at += 8 + size + size % 2
    return chunks


def _loop_points(sampler: bytes, frames: int, path: Path) -> tuple[int, int]:
    if len(sampler) < 52 or struct.unpack_from("<I", sampler, 28) == (0,):
        return 0, frames
    start, last = struct.unpack_from("<II", sampler, 44)
    if not start < last <= frames:
        raise InputError(
            f"{path}: its loop points, {start} to {last}, don't fit its {frames} samples. "
            "Set them again, or remove them."
        )
    return start, min(last + 1, frames)
