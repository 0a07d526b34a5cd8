"""The machine's sound output, through PortAudio."""

from collections.abc import Callable
from typing import Any

from carsim.audio.samples import BLOCK, RATE_HZ
from carsim.errors import DeviceError

LATENCY_S = 0.032


def output_name() -> str:
    """The name of the device that would play. Raises DeviceError if there is none."""
    sounddevice = _port_audio()
    try:
        return str(sounddevice.query_devices(kind="output")["name"])
    except (sounddevice.PortAudioError, ValueError) as error:
        raise DeviceError("there is no output device.") from error


def open_stream(fill: Callable[[Any], None]) -> Any:
    """A running stream, which calls `fill` with each block to be written."""
    sounddevice = _port_audio()
    try:
        stream = sounddevice.OutputStream(
            RATE_HZ,
            BLOCK,
            channels=2,
            dtype="float32",
            latency=LATENCY_S,
            callback=lambda out, *_: fill(out),
        )
        stream.start()
    except sounddevice.PortAudioError as error:
        raise DeviceError(f"the output device won't open ({error.args[0]}).") from error
    return stream


def _port_audio() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise DeviceError("PortAudio is missing (on Debian, install libportaudio2).") from error
    except Exception as error:  # its own error class, which a failed import doesn't give
        raise DeviceError(f"PortAudio won't start ({error}).") from error
    return sounddevice
