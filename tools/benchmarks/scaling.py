"""Processor time and added memory at a usual size, and at ten times that. 10× is linear.

Each measurement is a forked process, after the job has been done once at a tiny size.
"""

import ctypes
import io
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
import trimesh

from benchmarks.timing import row
from carsim.audio.packs.pack import load_pack
from carsim.cli.commands import app
from carsim.units import TICK_HZ

Job = Callable[[], object]
Case = Callable[[Path, int], Job]
"""Writes what a job of that size needs into a folder."""

_PEAK_UNIT_MB = 1e-6 if sys.platform == "darwin" else 1e-3


def measure() -> None:
    cases: dict[str, tuple[Case, int]] = {
        "triangles in an OBJ": (lambda folder, size: _mesh(folder / "hills.obj", size), 50_000),
        "triangles in a GLB": (lambda folder, size: _mesh(folder / "hills.glb", size), 50_000),
        "pieces": (_pieces, 500),
        "rivals, for 5 s": (_rivals, 6),
        "s of inputs, with telemetry": (_inputs, 30),
        "s on the road, recorded": (_recording, 60),
        "s of a recording, verified": (_verifying, 60),
        "s of an engine loop": (_loop, 1),
        "points of a sweep": (_sweep, 20),
    }
    for name, (case, usual) in cases.items():
        with TemporaryDirectory() as top:
            tiny, small, large = (Path(top, part) for part in ("tiny", "small", "large"))
            for folder in (tiny, small, large):
                folder.mkdir()
            case(tiny, max(usual // 50, 1))()  # imports, and compiles
            time_s, memory_mb = cost_apart(case(small, usual))
            more_s, more_mb = cost_apart(case(large, 10 * usual))
        row(f"{usual:,} {name}", time_s, f"s {memory_mb:6.0f} MB")
        row("  ten times that", more_s, f"s {more_mb:6.0f} MB", more_s / time_s)


def cost_apart(job: Job) -> tuple[float, float]:
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)  # or the job fills freed memory, and seems to need none
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=lambda: sender.send(_cost(job)))
    process.start()
    sender.close()
    cost: tuple[float, float] = receiver.recv()
    process.join()
    return cost


def _cost(job: Job) -> tuple[float, float]:
    before, began = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    job()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - began, (peak - before) * _PEAK_UNIT_MB


def _command(*words: object) -> Job:
    def run() -> None:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            if status := app([str(word) for word in words], standalone_mode=False):
                raise RuntimeError(f"carsim {words[0]} ended with status {status}")

    return run


def _gym(folder: Path, text: str) -> Job:
    (folder / "gym.toml").write_text(text, encoding="utf-8")
    return _command("run", folder / "gym.toml", "--seconds", 0.1)


def _mesh(path: Path, triangles: int) -> Job:
    side = round((triangles / 2) ** 0.5) + 1
    x, z = np.indices((side, side)).reshape(2, -1) - side / 2
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    faces = (corners + np.array([0, 1, side, 1, side + 1, side])).reshape(-1, 3)
    trimesh.Trimesh(np.stack([x, np.sin(x / 9) * np.sin(z / 9), z], 1), faces).export(path)
    return _gym(path.parent, f'[[piece]]\ntype = "mesh"\nfile = "{path.name}"\n')


def _pieces(folder: Path, count: int) -> Job:
    box = '[[piece]]\ntype = "box"\nposition = [{}, {}, 0]\n'
    return _gym(folder, "".join(box.format(n % 70 * 9, n // 70 * 9 + 9) for n in range(count)))


def _rivals(_: Path, count: int) -> Job:
    return _command("run", "flat", "--rivals", count, "--seconds", 5)


def _inputs(folder: Path, seconds: int) -> Job:
    rows = (f"{tick / TICK_HZ},0.5,{tick % 90 / 90}\n" for tick in range(seconds * TICK_HZ))
    (folder / "in.csv").write_text("time_s,throttle,steer\n" + "".join(rows), encoding="utf-8")
    return _command("run", "flat", "--inputs", folder / "in.csv", "--csv", folder / "out.csv")


def _recording(folder: Path, seconds: int) -> Job:
    options = ("--driver", "autopilot", "--seconds", seconds, "--record", folder / "run.mcap")
    return _command("run", "road", *options)


def _verifying(folder: Path, seconds: int) -> Job:
    _recording(folder, seconds)()
    return _command("replay", folder / "run.mcap", "--verify")


def _loop(folder: Path, seconds: int) -> Job:
    soundfile.write(folder / "a.wav", np.arange(seconds * 48_000) % 480 / 480 - 0.5, 48_000)
    text = 'cylinders = 4\n[[layer]]\nfile = "a.wav"\nrpm = 3000\n'
    (folder / "pack.toml").write_text(text, encoding="utf-8")
    return lambda: load_pack(folder)


def _sweep(folder: Path, points: int) -> Job:
    axis = f"inertia.pitch=1:8:{max(points, 2)}"
    return _command("sweep", axis, "--metric", "braking_100_m", "--jobs", 1, "-o", folder / "out")
