"""Runs carsim as Windows would, under Wine. `python3 tools/test.py --windows` starts here.

`python3 tools/wine.py ARGS` runs `python tools\\run.py ARGS` there, and
`python3 tools/wine.py --python ARGS` runs the Python of its .venv. Both use a copy of the checkout
on drive C. Everything goes into the user's cache folder, or into CARSIM_WINE.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from installer import ROOT, UV
from system_packages import Package, SetUpError, provide, tell

PYTHON = "3.13"
PACKAGES = (
    Package("wine", program="wine"),
    Package("wine64"),
    Package("binutils", program="ld"),
)
COPY = "My games/carsim é"
"""With a space and an accent, as users' folders have."""

# Wine 8 lacks this library, which every program written in Rust asks for random numbers.
_RANDOM_LIBRARY = (
    "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
)


class Wine:
    def __init__(self, linux_python: Path, display: str) -> None:
        """`linux_python` has pip, to fetch the wheels with."""
        self._linux_python = linux_python
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        self._folder = Path(os.environ.get("CARSIM_WINE") or cache / "carsim-wine").absolute()
        self._drive = self._folder / "prefix" / "drive_c"
        self._python, self._wheels = self._drive / "python", self._drive / "wheels"
        self.copy = self._drive / os.environ.get("CARSIM_WINE_COPY", COPY)
        kept = ("PATH", "HOME", "XAUTHORITY", "LP_NUM_THREADS", "PYTHONFAULTHANDLER")
        self._variables = {name: os.environ[name] for name in kept if name in os.environ} | {
            "DISPLAY": display,
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(self._drive.parent),
            "WINEDEBUG": "-all",
            # No offer to install Mono or Gecko, and no dialog that waits after a crash.
            "WINEDLLOVERRIDES": "mscoree=;mshtml=;winedbg.exe=d;ucrtbase=n,b",
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": r"C:\wheels",
        }

    def prepare(self) -> None:
        """Installs what is missing, and brings the copy of the checkout up to date."""
        provide(PACKAGES, may_ask=True)
        if not (stamp := self._folder / "installed.txt").exists():
            tell(f"Installing Python {PYTHON} for Windows into {self._folder}.")
            self._install_windows()
            stamp.touch()
        fingerprint = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
        if not (stamp := self._wheels / f"{fingerprint}.txt").exists():
            self._fetch_wheels()
            stamp.touch()
        self._copy_checkout()

    def python(self, arguments: Sequence[str], *, in_venv: bool = False) -> int:
        """Runs Python in the copy of the checkout, and returns its exit status."""
        python = self.copy / ".venv/Scripts/python.exe" if in_venv else self._python / "python.exe"
        # Through a pipe, since Python on Wine cannot write to a Linux file or terminal.
        with subprocess.Popen(
            [_loader(), str(python), *arguments],
            cwd=self.copy,
            env=self._variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process:
            assert process.stdout
            pipe = os.dup(process.stdout.fileno())
            (passing := Thread(target=_pass_on, args=(pipe,), daemon=True)).start()
            status = process.wait()
        passing.join(timeout=0.5)
        return status

    def stop(self) -> None:
        """Wine's services would outlive the screen, and the next run could open no window."""
        for option in ("--kill", "--wait"):
            subprocess.call([_server(), option], env=self._variables)

    def _install_windows(self) -> None:
        if not shutil.which("micromamba"):
            raise SetUpError("This needs micromamba, to fetch Python for Windows from conda-forge.")
        shutil.rmtree(self._drive.parent, ignore_errors=True)
        self._folder.mkdir(parents=True, exist_ok=True)
        variables = {**self._variables, "DISPLAY": ""}
        for step in (("wineboot", "--init"), ("winecfg", "-v", "win10")):
            _run(_loader(), *step, variables=variables)
        subprocess.call([_server(), "--wait"], env=variables)  # it saves the settings as it ends
        fetch = ("micromamba", "create", "--quiet", "--yes", "--platform=win-64", "-cconda-forge")
        _run(*fetch, f"--prefix={self._python}", f"python={PYTHON}")
        self._fill_gaps()

    def _fill_gaps(self) -> None:
        """Four things that Python needs, and Wine 8 lacks."""
        system = self._drive / "windows" / "system32"
        (self._python / "DLLs" / "_wmi.pyd").unlink()
        module = self._python / "Lib" / "shutil.py"
        source = module.read_bytes().replace(b'hasattr(_winapi, "CopyFile2")', b"False")
        module.unlink()  # it is a hard link into micromamba's cache
        module.write_bytes(source)
        (system / "ucrtbase.dll").unlink(missing_ok=True)
        shutil.copyfile(self._python / "ucrtbase.dll", system / "ucrtbase.dll")
        if not (library := system / "bcryptprimitives.dll").exists():
            with TemporaryDirectory() as name:
                exports, empty = Path(name, "exports.def"), f"{name}/empty"
                exports.write_text(_RANDOM_LIBRARY)
                _run("as", os.devnull, "-o", f"{empty}.o")
                _run("objcopy", "-O", "pe-x86-64", f"{empty}.o", f"{empty}.obj")
                _run("ld", "-mi386pep", "--shared", "-e0", f"{empty}.obj", exports, "-o", library)

    def _fetch_wheels(self) -> None:
        """Outside Wine, which doesn't share this machine's network settings."""
        tell("Fetching the libraries' wheels for Windows.")
        self._wheels.mkdir(exist_ok=True)
        with TemporaryDirectory() as name:
            tools, chosen = Path(name, "tools.txt"), Path(name, "chosen.txt")
            tools.write_text(f"{UV}\npip\neditables\n")
            pip = (self._linux_python, "-m", "pip", "-qq", "--disable-pip-version-check")
            target = ("--only-binary=:all:", f"--python-version={PYTHON}")
            # pip would choose the libraries that this system needs, and uv can choose Windows's.
            _run(*pip, "install", f"--target={name}", UV)
            choose = (
                f"{name}/bin/uv",
                "pip",
                "compile",
                "--quiet",
                "--system-certs",
                "--extra=dev",
            )
            sources = (ROOT / "pyproject.toml", tools)
            _run(*choose, *target, "--python-platform=windows", *sources, "-o", chosen)
            fetch = ("download", "--no-deps", "--platform=win_amd64", f"--dest={self._wheels}")
            _run(*pip, *fetch, *target, "-r", chosen)

    def _copy_checkout(self) -> None:
        for name in ("carsim", "docs", "gyms", "sounds", "tests", "tools"):
            junk = shutil.ignore_patterns("__pycache__")
            shutil.rmtree(self.copy / name, ignore_errors=True)
            shutil.copytree(ROOT / name, self.copy / name, ignore=junk)
        for name in ("pyproject.toml", "README.md", ".gitignore"):
            shutil.copy2(ROOT / name, self.copy / name)


def _pass_on(pipe: int) -> None:
    """Wine's services keep the pipe open after the program has ended, so this may never return."""
    while data := os.read(pipe, 65536):
        os.write(sys.stdout.fileno(), data)


def _loader() -> str:
    """Debian's `wine` script would complain that the 32-bit half is missing."""
    return shutil.which("wine64", path="/usr/lib/wine") or shutil.which("wine") or "wine"


def _server() -> str:
    return shutil.which("wineserver", path="/usr/lib/wine") or "wineserver"


def _run(*command: str | Path, variables: dict[str, str] | None = None) -> None:
    try:
        subprocess.run(
            command, env=variables, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=True
        )
    except (OSError, subprocess.CalledProcessError) as error:
        raise SetUpError(f"Could not set up Wine: {error}") from error


def main(arguments: list[str]) -> int:
    wine = Wine(Path(sys.executable), os.environ.get("DISPLAY", ""))
    wine.prepare()
    if arguments[:1] == ["--python"]:
        return wine.python(arguments[1:], in_venv=True)
    return wine.python([r"tools\run.py", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except SetUpError as problem:
        sys.exit(str(problem))
