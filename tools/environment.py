"""Makes .venv, installs the project into it and compiles it, with the standard library alone.

Run as a program, it finishes the compiling that `compile_window_first` has left.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import interpreters
from installer import ROOT, Installer
from interpreters import Interpreter
from system_packages import TO_RUN, TO_TEST, Package, SetUpError, provide, providing, tell

_COMPILER = Package("g++", program="g++")


class Environment:
    """`.venv`, or one beside it for another Python or for the oldest libraries."""

    def __init__(self, python: str = "", *, oldest: bool = False) -> None:
        self._asked = interpreters.named(python) if python else None
        self._oldest = oldest
        parts = [".venv", self._asked.name if self._asked else "", "oldest" if oldest else ""]
        self.folder = ROOT / "-".join(part for part in parts if part)
        self.programs = self.folder / ("Scripts" if os.name == "nt" else "bin")
        self.python = self.programs / ("python.exe" if os.name == "nt" else "python")
        # -P keeps a file such as numpy.py in the current folder from being imported.
        self.carsim = [str(self.python), "-P", "-m", "carsim"]

    def prepare(self, *, to_test: bool) -> None:
        """Installs what is missing. It is quick unless pyproject.toml or the folder has changed."""
        # Libraries are installed without bytecode, so their first import must be able to save it.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        fingerprint = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
        stamps = ["run", *(["test"] if to_test else [])]
        packages = [*TO_RUN, *(TO_TEST if to_test else ())]
        # A virtual environment holds its own path, and the project's.
        is_usable = self.python.exists() and self._read("place") in ("", str(ROOT))
        if is_usable and all(self._read(stamp) == fingerprint for stamp in stamps):
            provide(packages, may_ask=to_test)
            return
        base = interpreters.describe(str(self.python)) if is_usable else None
        if base and self._read("place") and not self._read("run") and not base.has_wheels:
            base = None  # set-up failed with that Python, and a better one may be there by now
        is_new = base is None
        base = base or self._make()
        self._write("place", str(ROOT))
        tell(f"Installing carsim and its libraries into {self.folder}.")
        with providing(packages, may_ask=True):
            installer = Installer(self.folder, self.python, base)
            installer.install(["dev"] if to_test else [], is_new=is_new, oldest=self._oldest)
        for stamp in stamps:
            self._write(stamp, fingerprint)

    def is_compiled(self) -> bool:
        return self._read("compiled") == self._sources()

    def compile(self, *options: str) -> bool:
        """Runs `carsim compile`. If that fails, commands still compile what they need."""
        sources = self._sources()
        command = [*self.carsim, "compile", *options]
        status = subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr)
        if status == 128 + 2:  # Ctrl-C
            raise KeyboardInterrupt
        if status == 0 and "--window-only" not in options:
            self._write("compiled", sources)
        return status == 0

    def compile_window_first(self) -> None:
        """Returns once the playground can open. The rest goes on, even after the window closes."""
        if not self.compile("--window-only"):
            return
        tell("The rest is compiled in the background.")
        apart = "CREATE_NO_WINDOW", "CREATE_NEW_PROCESS_GROUP", "BELOW_NORMAL_PRIORITY_CLASS"
        subprocess.Popen(
            [str(self.python), __file__],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            creationflags=sum(getattr(subprocess, flag, 0) for flag in apart),
        )

    def compile_bytecode(self) -> None:
        """Otherwise a later command would compile each library that it is the first to import."""
        command = [str(self.python), "-m", "compileall", "-qq", "-x", r"[/\\]tests[/\\]"]
        subprocess.call([*command, str(self.folder), str(ROOT / "carsim")], stdout=sys.stderr)

    def _make(self) -> Interpreter:
        name = os.environ.get("CARSIM_PYTHON")
        base = self._asked or (interpreters.named(name) if name else interpreters.best())
        if not base.has_wheels and base.system == "linux":
            _provide_compiler(base)
        tell(f"Making {self.folder} with Python {base.name}.")
        command = [base.path, "-m", "venv", "--clear", "--without-pip", str(self.folder)]
        if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr):
            raise SetUpError(f"{base.path} could not make {self.folder}.")
        return base

    def _sources(self) -> str:
        """Changes with the code, the libraries and the cache's folder."""
        files = sorted((ROOT / "carsim").rglob("*.py"))
        state = [(str(path), path.stat().st_mtime_ns) for path in files]
        around = [self._read("run"), self._read("test"), os.environ.get("CARSIM_CACHE")]
        return hashlib.sha256(ascii((state, around)).encode()).hexdigest()

    def _read(self, stamp: str) -> str:
        path = self.folder / f"carsim-{stamp}.txt"
        return path.read_text(encoding="utf-8") if path.exists() else ""

    def _write(self, stamp: str, text: str) -> None:
        with suppress(OSError):  # in a read-only checkout, the next start only checks again
            (self.folder / f"carsim-{stamp}.txt").write_text(text, encoding="utf-8")


def _provide_compiler(python: Interpreter) -> None:
    quicker = "Python 3.11, 3.12 and 3.13 need no compiler." * (python.machine == "x86_64")
    cause = f"PyBullet has no wheel for Python {python.name} on {python.machine}"
    tell(f"{cause}, so it is compiled. That takes about ten minutes. {quicker}".strip())
    packages = [_COMPILER]
    if Path(python.path).parent == Path("/usr/bin"):  # other Pythons bring their headers
        packages.append(Package(f"python{python.name}-dev"))
    if python.machine != "x86_64":  # ModernGL is compiled too
        packages.append(Package("libx11-dev"))
    provide(packages, may_ask=True)
    if not any(map(shutil.which, ("g++", "c++", os.environ.get("CXX", "clang++")))):
        raise SetUpError(f"No C++ compiler was found. Install g++. {quicker}".strip())


if __name__ == "__main__":
    if os.name == "posix":
        os.nice(10)
    Environment().compile(f"--workers={max((os.cpu_count() or 1) // 2, 1)}")
    Environment().compile_bytecode()
