import signal
import subprocess
import sys
from typing import NamedTuple

import pytest

from carsim.cli import main
from carsim.stopping import STOP_SIGNALS


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def carsim(monkeypatch, capfd):
    """Runs a command line in this process, which spares each test the imports."""

    def run(line):
        monkeypatch.setattr(sys, "argv", ["carsim", *line.split()])
        with pytest.raises(SystemExit) as ending:
            main()
        return Result(ending.value.code, *capfd.readouterr())

    return run


def hear_stop_signals():
    """A shell's background job ignores some of them, and hands that down."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)


@pytest.fixture
def start():
    """Starts a command line as a process of its own."""
    processes = []

    def start(line, stdout=subprocess.PIPE):
        process = subprocess.Popen(
            [sys.executable, "-m", "carsim", *line.split()],
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=None if sys.platform == "win32" else hear_stop_signals,
        )
        processes.append(process)
        return process

    yield start
    for process in processes:
        with process:
            process.kill()


@pytest.fixture
def carsim_process(start):
    def run(line):
        process = start(line)
        out, err = process.communicate(timeout=600)
        return Result(process.returncode, out, err)

    return run


@pytest.fixture
def no_display(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)


@pytest.fixture
def no_opengl(monkeypatch, tmp_path):
    """Leaves the system's OpenGL loader without a driver."""
    monkeypatch.setenv("__EGL_VENDOR_LIBRARY_FILENAMES", str(tmp_path / "none.json"))
    monkeypatch.setenv("LIBGL_DRIVERS_PATH", str(tmp_path))
