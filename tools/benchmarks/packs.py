"""How long a sound pack at every limit takes to load, and how soon an edit on the bench is heard.

Each pack is loaded by a new process, whose CPU time and peak memory include starting Python. The
recordings are engines under loud white noise, which needs the largest tables.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import soundfile
import tomlkit

from benchmarks.sound_server import count_gaps, sound_server, wait_for
from benchmarks.timing import row
from carsim.audio.cue import MAX_RPM, steady_cue
from carsim.audio.live.sound import LiveSound
from carsim.audio.mix_levels import MAX_LAYERS
from carsim.audio.packs.editing import with_changes
from carsim.audio.packs.entries import MAX_SAMPLES, RAMP_WEIGHT
from carsim.audio.packs.pack_file import read_pack
from carsim.audio.packs.recorded_samples import MAX_ALL_S
from carsim.audio.packs.slicing import MAX_SWEEP_S
from carsim.audio.packs.sound_file import MAX_CHANNELS, MAX_FILE_BYTES, MAX_USED_S, RATES_HZ
from carsim.audio.packs.tables import MAX_CYLINDERS, MIN_LAYER_RPM
from carsim.audio.samples import RATE_HZ, Signal

LOAD = """
import sys, time
from carsim.audio.packs.pack import load_pack
load_pack(sys.argv[1])
with open("/proc/self/status") as status:
    print(time.process_time(), next(line.split()[1] for line in status if "VmHWM" in line))
"""
EDITS = 10

Tables = list[dict[str, object]]


def measure() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        samples = _samples(folder)
        for title, tables in (
            ("32 loops of 10 s", {"layer": _loops(folder)}),
            ("32 stacked loops of 100 MB", {"layer": _largest_loops(folder)}),
            ("4 sweeps of 60 s and 100 MB", {"ramp": _largest_sweeps(folder)}),
            ("32 recipes, not cached", {"recipe": {}, "layer": [{"rpm": r} for r in _rpms()]}),
        ):
            document = {"cylinders": MAX_CYLINDERS, **tables, "sample": samples}
            (folder / "pack.toml").write_text(tomlkit.dumps(document))
            seconds, megabytes = _loading(folder)
            row(f"{title}, 64 samples: loading", seconds, "s of CPU")
            row(f"{title}, 64 samples: memory", megabytes, "MB")
    _edits()


def _loading(folder: Path) -> tuple[float, float]:
    environment = os.environ | {"CARSIM_CACHE": str(folder / "cache")}
    command = [sys.executable, "-c", LOAD, str(folder)]
    seconds, kilobytes = subprocess.check_output(command, env=environment, text=True).split()
    return float(seconds), int(kilobytes) * 1024 / 1e6


def _rpms() -> list[int]:
    return [round(rpm) for rpm in np.geomspace(MIN_LAYER_RPM, MAX_RPM, MAX_LAYERS)]


def _write(path: Path, rpms: tuple[float, float], seconds: float, rate: int, channels: int) -> str:
    random, turns = np.random.default_rng(0), 0.0
    frames = int(min(seconds * rate, (MAX_FILE_BYTES - 100) / 2 / channels))
    with soundfile.SoundFile(path, "w", rate, channels, "PCM_16") as file:
        for start in range(0, frames, rate):
            shares = np.arange(start, min(start + rate, frames)) / frames
            cycles = turns + np.cumsum(np.interp(shares, (0, 1), rpms)) / 120 / rate
            turns, angles = cycles[-1], (cycles % 1 * 2 * np.pi).astype(np.float32)
            engine = sum(np.sin(number * angles) for number in (5, 7, 12, 17, 24, 48))
            noise = random.random((len(cycles), channels), np.float32) - 0.5
            file.write(0.04 * np.asarray(engine)[:, None] + noise)
    return path.name


def _loops(folder: Path) -> Tables:
    return [
        {"file": _write(folder / f"{rpm}.wav", (rpm, rpm), MAX_USED_S, RATE_HZ, 2), "rpm": rpm}
        for rpm in _rpms()
    ]


def _linked(folder: Path, name: str, count: int) -> list[str]:
    """Names of their own, so that each is read."""
    for number in range(count):
        os.link(folder / name, folder / f"{number}-{name}")
    return [f"{number}-{name}" for number in range(count)]


def _largest_loops(folder: Path) -> Tables:
    """At the lowest RPM and alone in their stacks, each needs a table for every octave.

    With more channels, the largest file would be shorter than the longest loop.
    """
    rpm = MIN_LAYER_RPM
    name = _write(folder / "large.wav", (rpm, rpm), MAX_USED_S, RATES_HZ[1], MAX_CHANNELS - 2)
    return [{"file": file, "rpm": rpm} for file in _linked(folder, name, MAX_LAYERS)]


def _largest_sweeps(folder: Path) -> Tables:
    name = _write(folder / "sweep.wav", (1000, 12_000), MAX_SWEEP_S, 384_000, 2)
    files = _linked(folder, name, MAX_LAYERS // RAMP_WEIGHT)
    return [{"file": file, "from_rpm": 1000, "to_rpm": 12_000} for file in files]


def _samples(folder: Path) -> Tables:
    name = _write(folder / "hiss.wav", (3000, 3000), 0.99 * MAX_ALL_S / MAX_SAMPLES, 96_000, 2)
    return [{"voice": "wind", "file": file} for file in _linked(folder, name, MAX_SAMPLES)]


def _edits() -> None:
    """From moving the muffler's slider until the output's treble is half way to its new level."""
    cue, pack, waits_s = steady_cue(3500.0), read_pack(), []

    def treble_db() -> float:
        return _treble_db(sound.heard()[-RATE_HZ // 25 :])

    def play_until(condition: Callable[[], object]) -> None:
        def is_met() -> object:
            sound.play(cue)
            return condition()

        wait_for(is_met)

    def edit(number: int) -> None:
        hz = (200.0, 8000.0)[number % 2]
        sound.choose(pack.edited(with_changes(pack.text, {"recipe": {"muffler_hz": hz}})))

    with (
        sound_server() as server,
        patch.dict(os.environ, server.environment),
        LiveSound(pack, print) as sound,
    ):
        play_until(lambda: sound.latency_s and server.captured()[-1].any())
        levels_db = []
        for number in range(2):
            edit(number)
            play_until(lambda: sound.is_settled)
            time.sleep(0.2)
            levels_db.append(_treble_db(sound.heard()))
        first, middle_db = len(server.captured()), sum(levels_db) / 2
        for number in range(EDITS):
            began = time.monotonic()
            edit(number)
            play_until(lambda: (treble_db() > middle_db) == number % 2)  # noqa: B023
            waits_s.append(time.monotonic() - began + (sound.latency_s or 0.0))
            play_until(lambda: sound.is_settled)
        gaps = count_gaps(server.captured()[first:])
    row("an edit of the recipe is heard after: median", 1000 * float(np.median(waits_s)), "ms")
    row("an edit of the recipe is heard after: longest", 1000 * max(waits_s), "ms")
    row(f"gaps in the sound during {EDITS} edits", gaps, "gaps")


def _treble_db(sound: Signal) -> float:
    return float(20 * np.log10(np.std(np.diff(sound)) / np.std(sound)))
