"""The system libraries and programs that carsim needs on Linux: installed on Debian, else named."""

from __future__ import annotations

import ctypes
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple


class SetUpError(Exception):
    """Set-up cannot go on. The message names the cause and the remedy."""


class Package(NamedTuple):
    """A Debian package, and the library or program that shows its presence on another Linux."""

    name: str
    library: str = ""
    program: str = ""


TO_RUN = (
    Package("libgl1", library="libGL.so.1"),
    Package("libgl1-mesa-dri"),
    Package("libegl1", library="libEGL.so.1"),
    Package("libx11-6", library="libX11.so.6"),
    Package("libxext6", library="libXext.so.6"),
    Package("libxrender1", library="libXrender.so.1"),
    Package("libfontconfig1", library="libfontconfig.so.1"),
    Package("libfreetype6", library="libfreetype.so.6"),
    Package("fonts-dejavu-core"),
    Package("libportaudio2", library="libportaudio.so.2"),
)
TO_TEST = (
    Package("xvfb", program="Xvfb"),
    Package("xdotool", program="xdotool"),
    Package("pulseaudio", program="pulseaudio"),
    Package("pulseaudio-utils", program="parec"),
    Package("libasound2-plugins"),
)


def tell(message: str) -> None:
    """Set-up speaks on stderr, since stdout may be for a command's JSON."""
    print(message, file=sys.stderr, flush=True)


def provide(packages: Sequence[Package], *, may_ask: bool) -> None:
    """Installs what is missing, or else names it. `may_ask` allows sudo to ask for a password."""
    with providing(packages, may_ask=may_ask):
        pass


@contextmanager
def providing(packages: Sequence[Package], *, may_ask: bool) -> Iterator[None]:
    """As `provide`, but apt works while the block runs."""
    missing = []
    if sys.platform == "linux" and shutil.which("dpkg-query") and shutil.which("apt-get"):
        missing = _not_installed([package.name for package in packages])
    elif sys.platform == "linux" and (
        absent := [p.library or p.program for p in packages if not _is_present(p)]
    ):
        tell(f"Missing: {', '.join(absent)}. Install them with your package manager.")
    if not missing:
        yield
        return
    as_root = _become_root(missing, may_ask)
    with ThreadPoolExecutor() as beside:
        installing = None if as_root is None else beside.submit(_install, missing, as_root)
        yield
    if not (installing and installing.result()):
        tell(
            f"Some of carsim needs system packages that are missing. To install them:\n"
            f"    sudo apt-get install {' '.join(missing)}"
        )


def _is_present(package: Package) -> bool:
    if package.program:
        return shutil.which(package.program) is not None
    if package.library:
        try:
            ctypes.CDLL(package.library)
        except OSError:
            return False
    return True


def _not_installed(names: list[str]) -> list[str]:
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\n", *names]
    states = subprocess.run(query, capture_output=True, text=True).stdout.splitlines()
    return [name for name in names if f"installed {name}" not in states]


def _become_root(names: list[str], may_ask: bool) -> list[str] | None:
    """The words to put before a command, or None. Any password is asked for now."""
    if os.geteuid() == 0:
        tell(f"Installing system packages: {' '.join(names)}")
        return []
    if may_ask and shutil.which("sudo"):
        tell(f"Installing system packages with sudo and apt-get: {' '.join(names)}")
        if subprocess.call(["sudo", "true"]) == 0:
            return ["sudo"]
    return None


def _install(names: list[str], as_root: list[str]) -> bool:
    apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    # One unreachable source fails the update, though the others may have all that is needed.
    for words in (["update"], ["install", "--yes", "--no-install-recommends", *names]):
        status = subprocess.call(
            [*apt, *words], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL
        )
    return status == 0
