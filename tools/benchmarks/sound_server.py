"""A private PulseAudio with one silent output, and a recording of what is played to it."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from carsim.audio.samples import RATE_HZ, Signal

PATIENCE_S = 60.0
SHORTEST_GAP = 16
"""Frames. The server fills in for a late block with zeros."""


def private_output(folder: Path) -> dict[str, str]:
    """Environment variables under which PortAudio finds only a server in `folder`, if any."""
    server = f"unix:{folder / 'pa.sock'}"
    alsa = f'pcm.default {{ type pulse server "{server}" device "cap" }}\n'
    (folder / "alsa.conf").write_text(alsa)
    return {
        "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
        "PULSE_SERVER": server,
        "PULSE_COOKIE": str(folder / "cookie"),
        "JACK_DEFAULT_SERVER": folder.name,
        "JACK_NO_START_SERVER": "1",
    }


@dataclass(frozen=True)
class SoundServer:
    environment: dict[str, str]
    """Variables under which it is the only output."""
    process: subprocess.Popen[bytes]
    recording: Path

    def captured(self) -> Signal:
        samples = np.fromfile(self.recording, "<f4")
        return samples[: len(samples) // 2 * 2].reshape(-1, 2).astype(np.float64)


@contextmanager
def sound_server() -> Iterator[SoundServer]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="carsim-")))
        variables = private_output(folder)
        private = {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
        private |= {"DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={folder / 'no-bus'}"}
        env = {"PATH": os.environ["PATH"]} | variables | private

        def start(*command: str, output: Path) -> subprocess.Popen[bytes]:
            with output.open("wb") as file:
                process = subprocess.Popen(command, env=env, stdout=file, stderr=subprocess.DEVNULL)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        server = start(
            *("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"),
            "--disable-shm=yes",
            f"--load=module-native-protocol-unix socket={folder / 'pa.sock'} auth-anonymous=1",
            f"--load=module-null-sink sink_name=cap rate={RATE_HZ} format=float32le norewinds=1",
            output=folder / "log",
        )
        ask = ["pactl", "get-sink-volume", "cap"]
        wait_for(lambda: not subprocess.run(ask, env=env, capture_output=True).returncode)
        recording = folder / "captured.raw"
        start(
            *("parec", "--device=cap.monitor", "--raw", "--format=float32le", "--channels=2"),
            *(f"--rate={RATE_HZ}", "--latency-msec=10"),
            output=recording,
        )
        wait_for(lambda: recording.stat().st_size > 0)
        yield SoundServer(variables, server, recording)


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {PATIENCE_S:g} s")
        time.sleep(0.01)


def count_gaps(sound: Signal) -> int:
    silent = np.concatenate([[0], ~sound.any(axis=1), [0]])
    edges = np.flatnonzero(np.diff(silent))
    return int(np.sum(edges[1::2] - edges[::2] >= SHORTEST_GAP))
