"""The engines that exports are tested in: `python3 tools/engines.py` installs what is missing.

Godot, the Node packages and gdlint go into the user's cache folder, or into CARSIM_ENGINES.
A Godot 4.6 that is on PATH, or named by GODOT, is used as it is. Tests and benchmarks ask the
functions here where each one is.
"""

from __future__ import annotations

import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from system_packages import Package, provide, tell

NODE_PACKAGES = Path(__file__).with_name("engine_packages.json")
GDTOOLKIT = "gdtoolkit>=4.3,<5"
OLDEST_GODOT_4 = 6
# Only this suite of Debian has Godot 4.
GODOT_SUITE = "forky"
DEBIAN_KEYS = "/usr/share/keyrings/debian-archive-keyring.gpg"

SYSTEM_PACKAGES = (
    Package("gcc", program="gcc"),
    Package("g++", program="g++"),
    Package("mono-mcs", program="mcs"),
    Package("chromium", program="chromium"),
    Package("nodejs", program="node"),
    Package("npm", program="npm"),
)


class MissingEngine(RuntimeError):
    """A test that needs an engine fails without it. It is never skipped."""


def cache_folder() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "carsim-engines"
    return Path(os.environ.get("CARSIM_ENGINES") or usual).absolute()


def godot() -> Path:
    return _present(_own_godot() or cache_folder() / "godot" / "godot")


def gdlint() -> Path:
    return _present(_gdtoolkit_folder() / "bin" / "gdlint")


def node_modules() -> Path:
    """Link to it from a folder, and scripts in that folder can import the packages."""
    return _present(_node_folder() / "node_modules")


def chromium() -> Path:
    named = os.environ.get("CHROMIUM")
    return _present(Path(shutil.which(named or "chromium") or named or "chromium"))


def install() -> None:
    """Does nothing, and needs no network, when all is there."""
    provide([p for p in SYSTEM_PACKAGES if not shutil.which(p.program)], may_ask=True)
    _fill(_node_folder(), _install_node_packages)
    _fill(_gdtoolkit_folder(), _install_gdtoolkit)
    if not _own_godot():
        _fill(cache_folder() / "godot", _unpack_godot)


def _present(path: Path) -> Path:
    if not path.exists():
        raise MissingEngine(f"{path} is missing. To install it: python3 tools/engines.py")
    return path


def _own_godot() -> Path | None:
    if named := os.environ.get("GODOT"):
        return Path(shutil.which(named) or named)
    found = shutil.which("godot4") or shutil.which("godot")
    version = re.match(r"4\.(\d+)", _output(found, "--version")) if found else None
    return Path(found) if found and version and int(version[1]) >= OLDEST_GODOT_4 else None


def _node_folder() -> Path:
    return cache_folder() / f"node-{_short_hash(NODE_PACKAGES.read_bytes())}"


def _gdtoolkit_folder() -> Path:
    return cache_folder() / f"gdtoolkit-{_short_hash(GDTOOLKIT.encode())}"


def _short_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:8]


def _fill(folder: Path, fill: Callable[[Path], None]) -> None:
    """An install that was cut short leaves no stamp, and starts again the next time."""
    stamp = folder / "installed.txt"
    if stamp.exists():
        return
    tell(f"Installing into {folder}.")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    fill(folder)
    stamp.touch()


def _install_node_packages(folder: Path) -> None:
    shutil.copyfile(NODE_PACKAGES, folder / "package.json")
    npm = shutil.which("npm") or "npm"
    _run(npm, "install", "--no-audit", "--no-fund", "--no-package-lock", folder=folder)


def _install_gdtoolkit(folder: Path) -> None:
    _run(sys.executable, "-m", "venv", str(folder))
    _run(str(folder / "bin" / "pip"), "--disable-pip-version-check", "-q", "install", GDTOOLKIT)


def _unpack_godot(folder: Path) -> None:
    """Debian's package and all that it needs, with an apt state of its own: the system is safe."""
    root = folder / "root"
    with tempfile.TemporaryDirectory(dir=folder) as name:
        state = Path(name)
        for part in ("lists/partial", "cache/archives/partial", "parts"):
            (state / part).mkdir(parents=True)
        (state / "status").touch()
        source = f"deb [signed-by={DEBIAN_KEYS}] {_debian_mirror()} {GODOT_SUITE} main\n"
        (state / "sources.list").write_text(source, encoding="utf-8")
        settings = {
            "Dir::Etc::SourceList": state / "sources.list",
            "Dir::Etc::SourceParts": state / "parts",
            "Dir::State::Lists": state / "lists",
            "Dir::State::status": state / "status",
            "Dir::Cache": state / "cache",
            "Acquire::Languages": "none",
        }
        apt = ["apt-get", "-qq", *(f"-o{key}={value}" for key, value in settings.items())]
        _run(*apt, "update")
        _run(*apt, "install", "--yes", "--download-only", "--no-install-recommends", "godot")
        for package in sorted((state / "cache" / "archives").glob("*.deb")):
            _run("dpkg-deb", "--extract", str(package), str(root))
    _write_launcher(folder / "godot", root)


def _debian_mirror() -> str:
    if shutil.which("apt-get"):
        query = ["apt-get", "indextargets", "--no-release-info", "--format"]
        for line in _output(*query, "$(COMPONENT) $(RELEASE) $(REPO_URI)").splitlines():
            component, suite, address = line.split(" ", 2)
            if component == "main" and "-" not in suite and address.endswith("/debian/"):
                return address
    raise MissingEngine("Install Godot 4.6. Put it on PATH as godot, or name it in GODOT.")


def _write_launcher(path: Path, root: Path) -> None:
    """It was built for a newer C library than the system's, so it starts through its own."""
    loader = next((root / "usr" / "lib").glob("*-linux-gnu/ld-linux*.so.*"))
    libraries = loader.parent
    program = next(found for part in ("bin", "games") for found in root.glob(f"usr/{part}/godot"))
    search = f"{libraries}:{libraries / 'pulseaudio'}"
    command = shlex.join([str(loader), "--library-path", search, str(program)])
    path.write_text(f'#!/bin/sh\nexec {command} "$@"\n', "utf-8")
    path.chmod(0o755)


def _run(*command: str, folder: Path | None = None) -> None:
    try:
        subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise MissingEngine(f"Could not install an engine: {error}") from error


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout


if __name__ == "__main__":
    try:
        install()
    except MissingEngine as problem:
        sys.exit(str(problem))
