"""Chooses a Python for which every library has a wheel, or says which one to install."""

from __future__ import annotations

import json
import os
import platform
import subprocess
import sys
from collections.abc import Iterator
from typing import NamedTuple

from system_packages import SetUpError

OLDEST = (3, 11)
OLDEST_MACOS = 14
"""imgui-bundle has no wheel for an older one."""

# PyBullet sets these limits. On Linux 3.11 comes first, since upstream itself builds that wheel.
_WITH_WHEELS = {
    ("linux", "x86_64"): ((3, 11), (3, 13), (3, 12)),
    ("win32", "amd64"): ((3, 13), (3, 12), (3, 11)),
    ("darwin", "arm64"): ((3, 13), (3, 12), (3, 11)),
    ("darwin", "x86_64"): ((3, 12), (3, 11)),
}
_MAC_FOLDERS = (
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/Library/Frameworks/Python.framework/Versions/{}/bin",
)
_DESCRIBE = """
import json, os, platform, sys, sysconfig
build = sysconfig.get_platform().lower().replace("win-", "")
print(json.dumps([
    os.path.realpath(getattr(sys, "_base_executable", sys.executable)),
    sys.version_info[:2],
    sys.platform,
    build if sys.platform == "win32" else platform.machine() if sys.maxsize > 2**32 else "32-bit",
    sys.implementation.name == "cpython" and not sysconfig.get_config_var("Py_GIL_DISABLED"),
]))"""


class Interpreter(NamedTuple):
    path: str
    """Never inside a virtual environment, which set-up may be about to clear."""
    version: tuple[int, ...]
    system: str
    machine: str
    is_standard: bool
    """CPython, and not its free-threaded build."""

    @property
    def name(self) -> str:
        return _dotted(self.version)

    @property
    def has_wheels(self) -> bool:
        return self.is_standard and self.version in _WITH_WHEELS.get(self[2:4], ())


def describe(*command: str) -> Interpreter | None:
    """The Python that a command starts, if it starts one."""
    # Without this, the newer `py` launcher may download the version that it is asked for.
    variables = {**os.environ, "PYTHON_MANAGER_AUTOMATIC_INSTALL": "false"}
    try:
        answer = subprocess.run(
            [*command, "-I", "-c", _DESCRIBE],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=variables,
        )
        path, version, system, machine, is_standard = json.loads(answer.stdout)
    except (OSError, ValueError):
        return None
    return Interpreter(path, tuple(version), system, machine, is_standard)


def named(name: str) -> Interpreter:
    """The Python for a version such as 3.13, a command or a path."""
    is_version = name.replace(".", "").isdigit()
    found = next(_installed(name), None) if is_version else describe(name)
    if found is None:
        raise SetUpError(f'No Python "{name}" was found. Install it, or give the path to it.')
    if found.version < OLDEST:
        raise SetUpError(f"carsim needs Python {_dotted(OLDEST)} or newer, not {found.name}.")
    return found


def best() -> Interpreter:
    """One with wheels if there is any. On Linux, the next best is one that compiles PyBullet."""
    running = describe(sys.executable)
    if running is None:
        raise SetUpError(f"Could not start {sys.executable} again. Try another Python.")
    if running.has_wheels and running.system != "linux":
        return running
    # A 32-bit or Arm Python on Windows stands on a machine that can run the x86-64 one.
    wanted = _WITH_WHEELS.get(running[2:4]) or _WITH_WHEELS.get((running.system, "amd64"), ())
    for version in wanted:
        if running.has_wheels and running.version == version:
            return running
        for other in _installed(_dotted(version)):
            if other.has_wheels:
                return other
    if running.system == "linux":
        others = (each for minor in (11, 12, 13, 14) for each in _installed(f"3.{minor}"))
        usable = (
            running if running.is_standard and running.version >= OLDEST else next(others, None)
        )
        if usable:
            return usable
    raise SetUpError(f"{_unfit(running)}\n{how_to_install(running)}")


def how_to_install(python: Interpreter) -> str:
    """Names the Python to install on the machine that `python` is on."""
    if python.system == "win32":
        return (
            "Install Python 3.13 for 64-bit Windows (x86-64) from python.org, or with:\n"
            "    winget install Python.Python.3.13 --architecture x64\n"
            "Then run this command again. It finds that Python by itself."
        )
    if python.system == "darwin":
        name = _dotted(_WITH_WHEELS.get(python[2:4], [(3, 12)])[0])
        return (
            f"Install Python {name} from python.org, or with:\n"
            f"    brew install python@{name}\n"
            "Then run this command again. It finds that Python by itself."
        )
    return (
        "Install Python 3.11, 3.12 or 3.13 with your package manager, and run this command again."
    )


def macos_problem() -> str:
    version = platform.mac_ver()[0]
    # An old build of Python calls every newer macOS 10.16.
    if version and version != "10.16" and int(version.split(".")[0]) < OLDEST_MACOS:
        return f"imgui-bundle has wheels only for macOS {OLDEST_MACOS} or newer, not {version}."
    return ""


def _unfit(python: Interpreter) -> str:
    if python.version < OLDEST:
        return f"carsim needs Python {_dotted(OLDEST)} or newer, and this is {python.name}."
    machine = "32-bit" if python.machine == "win32" else python.machine
    build = machine if python.is_standard else "free-threaded, or not CPython"
    return f"PyBullet has no wheel for this Python {python.name} ({build}), and no other was found."


def _installed(version: str) -> Iterator[Interpreter]:
    commands = [[f"python{version}"]]
    if sys.platform == "win32":
        commands.insert(0, ["py", f"-{version}"])
    if sys.platform == "darwin":
        commands += [[f"{folder.format(version)}/python{version}"] for folder in _MAC_FOLDERS]
    commands += [["python3"], ["python"]]
    found = (describe(*command) for command in commands)
    return (each for each in found if each and each.name == version)


def _dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))
