"""Makes .venv and installs the project into it, with the standard library alone."""

from __future__ import annotations

import hashlib
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from system_packages import TO_RUN, TO_TEST, Package, provide, tell

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")

# The oldest Python that carsim runs on, and the newest for which PyBullet has a Linux wheel.
BEST_PYTHON = (3, 11)

_PLACE = VENV / "carsim-place.txt"


def prepare(*, to_test: bool) -> None:
    """Leaves .venv ready. It is quick unless pyproject.toml has changed or the checkout moved."""
    fingerprint = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamps = [VENV / "carsim-run.txt", *([VENV / "carsim-test.txt"] if to_test else [])]
    # A virtual environment holds its own path, and the project's.
    is_usable = PYTHON.exists() and _text(_PLACE) in ("", str(ROOT))
    is_current = is_usable and all(_text(stamp) == fingerprint for stamp in stamps)
    provide([*TO_RUN, *(TO_TEST if to_test else ())], may_ask=to_test or not is_current)
    if is_current:
        return
    if not (is_usable and _succeeds(str(PYTHON), "-c", "import pip")):
        _make_venv()
    _PLACE.write_text(str(ROOT), encoding="utf-8")
    _install(".[dev]" if to_test else ".")
    for stamp in stamps:
        stamp.write_text(fingerprint, encoding="utf-8")


def _make_venv() -> None:
    python, version = _best_python()
    name = f"python{version[0]}.{version[1]}"
    packages = []
    if not _succeeds(python, "-c", "import ensurepip"):
        packages.append(Package(f"{name}-venv"))
    if sys.platform == "linux" and (version != BEST_PYTHON or platform.machine() != "x86_64"):
        tell("PyBullet has wheels only for Python 3.11 on x86-64. Compiling it takes many minutes.")
        packages.append(Package("g++", program="g++"))
        if Path(python).resolve().parent == Path("/usr/bin"):  # other Pythons bring their headers
            packages.append(Package(f"{name}-dev"))
    if packages:
        provide(packages, may_ask=True)
    tell(f"Making {VENV} with {name}.")
    _require([python, "-m", "venv", "--clear", str(VENV)], f"{python} could not make {VENV}.")


def _best_python() -> tuple[str, tuple[int, int]]:
    version = sys.version_info[:2]
    other = shutil.which("python3.11")
    if version != BEST_PYTHON and other and _succeeds(other, "-c", ""):
        return other, BEST_PYTHON
    if version < BEST_PYTHON:
        tell(f"carsim needs Python 3.11 or newer, not {platform.python_version()}. Install 3.11.")
        sys.exit(2)
    # Not sys.executable, which may lie in the environment that is about to be cleared.
    return str(Path(sys.executable).resolve()), version


def _install(requirement: str) -> None:
    tell(f"Installing carsim and its libraries into {VENV}. The first time takes a minute or two.")
    pip = [str(PYTHON), "-m", "pip", "--disable-pip-version-check", "--quiet"]
    _require(
        [*pip, "install", "--no-compile", "--editable", requirement],
        "pip could not install carsim. Check the network and pip's message above, then try again.",
    )
    # pip would use one core, compile the libraries' tests too, and leave out an editable project.
    tests = r"site-packages.*[/\\]tests[/\\]"
    _succeeds(str(PYTHON), "-m", "compileall", "-qj0", "-x", tests, str(VENV), str(ROOT / "carsim"))


def _require(command: list[str], problem: str) -> None:
    if subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        tell(problem)
        sys.exit(2)


def _succeeds(*command: str) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.exists() else ""
