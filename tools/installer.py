"""Installs carsim's libraries: with uv, which is several times quicker, and else with pip."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread

from interpreters import Interpreter, how_to_install, macos_problem
from system_packages import Package, SetUpError, provide, tell

ROOT = Path(__file__).resolve().parents[1]
UV = "uv>=0.14,<1"

EARLY_LIBRARIES = ("numba", "filelock", "platformdirs")
EARLY_ENTRIES = ("sim.tick:before_step", "sim.tick:after_step", "sim.prop_tick:gather")
"""The slowest to compile. They need only those libraries, so they start while the rest arrive."""
# Numba would use these three if it found them, and they may be only half installed.
EARLY_WORKER = (
    "import runpy, sys; sys.modules.update(scipy=None, yaml=None, colorama=None); "
    "runpy.run_module('carsim.precompile', run_name='__main__')"
)

_QUIET_PIP = ("-m", "pip", "--disable-pip-version-check", "--no-input")
_NO_NETWORK = re.compile(r"ConnectionError|ProxyError|SSLError|timed out|Could not fetch URL")
_NO_SPACE = re.compile(r"No space left|not enough space")
_NO_BUILD = re.compile(r"Failed (?:building wheel for|to build) '?([\w.-]+)|subprocess-exited-with")
_NO_WHEEL = re.compile(r"No matching distribution found for ([\w.-]+)")
_LAST_LINES = 25


class Installer:
    """For the virtual environment in `folder`, whose `python` was made by `base`."""

    def __init__(self, folder: Path, python: Path, base: Interpreter) -> None:
        self._folder, self._python, self._base = folder, str(python), base
        self._variables = {**os.environ, "PIP_USER": "0", "PIP_REQUIRE_VIRTUALENV": "0"}

    def install(self, extras: Sequence[str], *, is_new: bool, oldest: bool) -> None:
        """`oldest` takes the lowest version that pyproject.toml allows of each library."""
        project = f".[{','.join(extras)}]" if extras else "."
        if uv := self._get_uv():
            if self._with_uv(uv, project, extras, is_new, oldest):
                return
            if not oldest:
                tell("uv could not install carsim. Trying pip, which is slower.")
        if oldest:
            raise SetUpError("Could not install the oldest versions with uv. See above for why.")
        self._with_pip(project)

    def _get_uv(self) -> list[str]:
        """The command, with pip's settings. It is empty if uv is missing, or cannot obey them."""
        if os.environ.get("CARSIM_INSTALLER") == "pip":
            return []
        pip, target = [self._python_with_pip(), *_QUIET_PIP], self._folder / "uv"
        with ThreadPoolExecutor() as beside:
            listing = beside.submit(self._output, [*pip, "config", "list"])
            if not any(target.glob("*/uv*")):
                self._output([*pip, "install", "--only-binary=:all:", f"--target={target}", UV])
        pattern = r"^(?:global|install|:env:)\.([\w-]+)='(.*)'"
        lines = sorted(listing.result().splitlines(), key=lambda line: line.startswith(":env:"))
        settings = dict(re.findall(pattern, "\n".join(lines), re.MULTILINE))
        program = [path for path in target.glob("*/uv*") if path.name in ("uv", "uv.exe")]
        if not program or "proxy" in settings:
            return []
        command = [str(program[0]), "pip"]
        self._variables["UV_SYSTEM_CERTS"] = "1"  # as pip does, for a company's own certificates
        if "index-url" in settings:
            self._variables.setdefault("UV_DEFAULT_INDEX", settings["index-url"])
        if settings.get("no-index", "").lower() in ("1", "true", "yes", "on"):
            self._variables["UV_OFFLINE"] = "1"
            places = settings.get("find-links", "").replace("\\\\", "\\").split()
            command += ["--no-index", *(f"--find-links={place}" for place in places)]
        return command

    def _with_uv(
        self, uv: list[str], project: str, extras: Sequence[str], is_new: bool, oldest: bool
    ) -> bool:
        options = ["--python", self._python, *uv[2:]]
        if self._base.has_wheels:  # or the newest version would be taken, even as source code
            options.append("--only-binary=:all:")
        install = [*uv[:2], "install", *options]
        if is_new or oldest:
            # All versions are chosen first, so that none is replaced under the early compiler.
            chosen = self._folder / "carsim-versions.txt"
            chosen.unlink(missing_ok=True)
            choose = [*uv[:2], "compile", *options, "--quiet", "pyproject.toml", "-o", str(chosen)]
            choose += [f"--extra={extra}" for extra in extras]
            choose += ["--resolution=lowest-direct"] if oldest else []
            # In a setting of its own, uv would split a path at its spaces.
            install.append(f"--constraint={chosen.as_uri()}")
            if not (self._succeeds(choose) and self._succeeds([*install, "-q", *EARLY_LIBRARIES])):
                return False
        with self._compiling_early(is_new):
            return self._succeeds([*install, "pip", "--editable", project])

    @contextmanager
    def _compiling_early(self, is_wanted: bool) -> Iterator[None]:
        """An entry that has begun is finished after the block. `carsim compile` waits for it."""
        if not is_wanted:
            yield
            return
        pipe, left = subprocess.PIPE, list(EARLY_ENTRIES)
        worker = subprocess.Popen(
            [self._python, "-c", EARLY_WORKER],
            cwd=ROOT,
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        Thread(target=_feed, args=(worker, left), daemon=True).start()
        try:
            yield
        except BaseException:
            worker.kill()
            raise
        finally:
            left.clear()

    def _with_pip(self, project: str) -> None:
        self._add_pip()
        command = [self._python, *_QUIET_PIP, "install", "--prefer-binary", "--no-compile"]
        done = self._run([*command, "--editable", project])
        if done.returncode:
            tell("\n".join(done.stdout.splitlines()[-_LAST_LINES:]))
            raise SetUpError(f"\npip could not install carsim. {explain(done.stdout, self._base)}")

    def _python_with_pip(self) -> str:
        for python in (self._base.path, self._python):
            if self._has(python, "pip"):
                return python
        self._add_pip()
        return self._python

    def _add_pip(self) -> None:
        if self._has(self._python, "pip"):
            return
        if not self._has(self._python, "ensurepip"):
            provide([Package(f"python{self._base.name}-venv")], may_ask=True)
        done = self._run([self._python, "-m", "ensurepip", "--default-pip"])
        if done.returncode:
            raise SetUpError(f"{done.stdout}\n{self._base.path} has no pip. Install pip for it.")

    def _has(self, python: str, module: str) -> bool:
        return self._run([python, "-c", f"import {module}"]).returncode == 0

    def _output(self, command: list[str]) -> str:
        return self._run(command).stdout

    def _run(self, command: list[str]) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            cwd=ROOT,
            env=self._variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        )

    def _succeeds(self, command: list[str]) -> bool:
        """The user sees what it prints."""
        with suppress(OSError):
            return not subprocess.call(
                command, cwd=ROOT, env=self._variables, stdin=subprocess.DEVNULL, stdout=sys.stderr
            )
        return False


def explain(output: str, python: Interpreter) -> str:
    """The cause and the remedy, from what a failed pip printed."""
    if _NO_SPACE.search(output):
        return "The disk is full. Set-up needs about 2 GB."
    build, wheel = _NO_BUILD.search(output), _NO_WHEEL.search(output)
    if _NO_NETWORK.search(output) and not _NO_BUILD.search(output.rpartition("Retrying")[2]):
        return "It could not reach the package index. Check the network or proxy, and try again."
    if not (missing := build or wheel):
        return "Its message is above."
    names = [name for name in _NO_BUILD.findall(output) if name] or [missing[1] or "A library"]
    cause = f"{names[0]} has no wheel for Python {python.name} on this machine"
    cause += ", and compiling it failed." if build else "."
    if problem := macos_problem():
        return f"{cause}\n{problem} Update macOS."
    if python.has_wheels:
        return f"{cause}\nThe system may be too old for it: see Platforms in docs/install.md."
    if python.system == "linux" and python.machine != "x86_64":
        return f"{cause}\nIt needs g++, and the headers of Python and X11."
    return f"{cause}\n{how_to_install(python)}"


def _feed(worker: subprocess.Popen[str], names: list[str]) -> None:
    assert worker.stdin and worker.stdout
    with suppress(OSError, IndexError), worker:
        while True:
            print(name := names.pop(0), file=worker.stdin, flush=True)
            if f"{name}\n" not in worker.stdout:
                return
