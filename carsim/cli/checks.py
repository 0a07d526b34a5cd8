"""The doctor's checks. Each returns what it found or raises, and runs in a process of its own."""

import json
import os
import platform
import sys
import tempfile
import time
from collections.abc import Callable
from importlib import import_module, metadata
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from carsim.errors import CarsimError, DeviceError


class Check(NamedTuple):
    title: str
    probe: Callable[[], str]
    remedy: str
    essential: bool = False
    """Nothing can be simulated without it."""


def _python() -> str:
    machine = f"{platform.system()} {platform.machine()}"
    return f"{platform.python_version()} on {machine}, with carsim {metadata.version('carsim')}"


def _pybullet() -> str:
    import_module("carsim.sim.bullet")
    # Set-up chooses between two packages that have this module.
    names = ("pybullet", "pybullet-arm64")
    found = [package for name in names for package in metadata.distributions(name=name)]
    return ", ".join(f"{package.name} {package.version}" for package in found) or "imports"


def _tick() -> str:
    from carsim.car.controls import Controls
    from carsim.sim.simulation import Simulation
    from carsim.units import TICK_HZ

    with Simulation("flat") as sim:
        for _ in range(TICK_HZ):
            sim.step(Controls(throttle=1.0))
        distance_m = sim.state.distance_m
    if not distance_m > 1.0:
        raise CarsimError(f"A second at full throttle moved the car by {distance_m:.2f} m.")
    return f"Numba {metadata.version('numba')}; the car drove {distance_m:.1f} m in a second"


def _cache() -> str:
    from carsim.files.folders import cache_folder

    return _writable(cache_folder())


def _display() -> str:
    from carsim.app.window.hardware import display_problem

    if problem := display_problem():
        raise DeviceError(problem)
    return f"opens on display {name}" if (name := os.environ.get("DISPLAY")) else "opens"


def _opengl() -> str:
    from carsim.render.offscreen import Offscreen

    with Offscreen(16, 16) as offscreen:
        info = offscreen.ctx.info
        return f"{info['GL_VERSION']} on {info['GL_RENDERER']}"


def _gamepads() -> str:
    from carsim.app.input.gamepad import describe_gamepads

    return describe_gamepads()


def _sound() -> str:
    """Starts the sound process as the window does, and plays silence."""
    from carsim.audio.cue import Cue
    from carsim.audio.live.sound import LiveSound
    from carsim.audio.packs.pack_file import read_pack

    with LiveSound(read_pack(), lambda _: None) as sound:
        while sound.latency_s is None:
            sound.play(Cue(rate=0.0))
            if sound.problem:
                raise DeviceError(f"No sound: {sound.problem}")
            time.sleep(0.02)
        return f"{sound.output}, at a latency of {sound.latency_s * 1000:.0f} ms"


def _user_folder() -> str:
    from carsim.files.folders import user_folder

    return _writable(user_folder())


def _bindings() -> str:
    from carsim.app.input.bindings import load_bindings

    load_bindings()
    return "valid"


def _writable(folder: Path) -> str:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise CarsimError(f"{folder}: cannot write there ({error.strerror}).") from error
    return str(folder)


_REINSTALL = "Install carsim again, in a new virtual environment."

CHECKS = MappingProxyType(
    {
        "python": Check("Python", _python, _REINSTALL, essential=True),
        "pybullet": Check("PyBullet", _pybullet, _REINSTALL, essential=True),
        "tick": Check(
            "Compiled tick",
            _tick,
            f"Delete the cache folder and try again. Or: {_REINSTALL}",
            essential=True,
        ),
        "cache": Check(
            "Cache",
            _cache,
            "Every start has to compile the tick. Set CARSIM_CACHE to a folder you can write to.",
        ),
        "display": Check(
            "Window",
            _display,
            "Reports, sweeps and exports need none. On a server, open windows under `xvfb-run`.",
        ),
        "opengl": Check(
            "OpenGL",
            _opengl,
            "Pictures without a window need OpenGL 3.3. Update the graphics driver; "
            "on Debian, install libgl1 libgl1-mesa-dri libegl1.",
        ),
        "gamepads": Check(
            "Gamepads",
            _gamepads,
            "The keyboard still works. On Linux, a gamepad needs read access to /dev/input.",
        ),
        "sound": Check(
            "Sound",
            _sound,
            "Driving works in silence, and `carsim audition --wav` needs no device. "
            "Connect an output. On Debian, install libportaudio2 libasound2-plugins. "
            "If the sound process has not started, see whether a virus scanner is blocking Python.",
        ),
        "user_folder": Check(
            "User folder",
            _user_folder,
            "Cars and settings cannot be saved. Set CARSIM_HOME to a folder you can write to.",
        ),
        "bindings": Check(
            "Bindings", _bindings, "Fix the file, or delete it to get the default bindings."
        ),
    }
)


def outcome(check: Check) -> tuple[bool, str]:
    try:
        return True, check.probe()
    except CarsimError as error:
        return False, str(error)
    except Exception as error:  # a broken installation can raise anything
        return False, f"{type(error).__name__}: {error}"


if __name__ == "__main__":
    print("\n" + json.dumps(outcome(CHECKS[sys.argv[1]])))
