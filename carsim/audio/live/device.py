"""The machine's sound output, through PortAudio."""

import time
from contextlib import suppress
from itertools import product
from typing import Any

from carsim.audio.live.conversion import Fill, converted
from carsim.audio.samples import BLOCK_S, RATE_HZ
from carsim.errors import DeviceError

LATENCY_S = 0.032
RESCAN_S = 1.0
_CD_RATE_HZ = 44_100


class MissingPortAudio(DeviceError):
    """No device can appear, however long we wait."""


def output_name() -> str:
    """The name of the device that would play. Raises DeviceError if there is none."""
    return str(_default_output()["name"])


def open_stream(fill: Fill) -> Any:
    """A running stream, in the best format that the device takes. Raises DeviceError.

    `fill` is always given a block of the mixer's format to write into.
    """
    sounddevice, output = _port_audio(), _default_output()
    channel_counts = (2, 1) if output["max_output_channels"] > 1 else (1,)
    rates_hz = dict.fromkeys((RATE_HZ, round(output["default_samplerate"]), _CD_RATE_HZ))
    refusals = []
    for channels, rate_hz in product(channel_counts, rates_hz):
        try:
            return _started(converted(fill, rate_hz, channels), rate_hz, channels)
        except sounddevice.PortAudioError as error:
            refusals.append(error.args[0])
    raise DeviceError(f"the output device won't open ({refusals[0]}).")


def wait_for_device() -> None:
    """Returns when a device can be opened. Call it only while no stream is open."""
    while True:
        time.sleep(RESCAN_S)
        with suppress(DeviceError):
            _rescan()
            open_stream(lambda out: out.fill(0.0)).close()
            return


def _started(fill: Fill, rate_hz: int, channels: int) -> Any:
    sounddevice = _port_audio()
    stream = sounddevice.OutputStream(
        rate_hz,
        round(rate_hz * BLOCK_S),
        channels=channels,
        dtype="float32",
        latency=LATENCY_S,
        callback=lambda out, *_: fill(out),
    )
    try:
        stream.start()
    except sounddevice.PortAudioError:
        stream.close()
        raise
    return stream


def _default_output() -> Any:
    sounddevice = _port_audio()
    try:
        return sounddevice.query_devices(kind="output")
    except (sounddevice.PortAudioError, ValueError) as error:
        raise DeviceError("there is no output device.") from error


def _rescan() -> None:
    """PortAudio lists the devices only when it starts, and sounddevice has no public restart."""
    sounddevice = _port_audio()
    with suppress(sounddevice.PortAudioError):  # the last start may have failed
        sounddevice._terminate()
    with suppress(sounddevice.PortAudioError):  # then no device is found
        sounddevice._initialize()


def _port_audio() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise MissingPortAudio(
            "PortAudio is missing (on Debian, install libportaudio2)."
        ) from error
    except Exception as error:  # its own error class, which a failed import doesn't give
        raise DeviceError(f"PortAudio won't start ({error}).") from error
    return sounddevice
