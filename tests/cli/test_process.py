"""What only a process of its own can show: its streams, signals and exit status."""

import csv
import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

HEAVY = {"numpy", "numba", "pybullet", "pyglet", "moderngl", "pydantic", "rich", "trimesh"}


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)


def test_importing_carsim_and_simulating_prints_nothing_and_opens_no_device(carsim, no_display):
    carsim("run flat --seconds 0.1")  # the first compile does announce itself
    done = python(
        "import sys\nfrom carsim import *\n"
        "with Simulation('flat') as sim: sim.step()\n"
        "assert not {'pyglet', 'moderngl', 'sounddevice'} & set(sys.modules)"
    )
    assert (done.stdout, done.stderr) == ("", "")


def test_help_imports_no_heavy_library():
    done = python(
        "import atexit, sys\nfrom carsim.cli import main\n"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
        "sys.argv = ['carsim', '--help']\nmain()"
    )
    assert {"drive", "run", "params", "gyms", "doctor"} <= set(done.stdout.split())
    assert "typer" in done.stderr.split()
    assert HEAVY & set(done.stderr.split()) == set()


def test_json_is_all_of_stdout_and_is_equal_across_processes(carsim, carsim_process):
    line = "run playground --driver demo --seconds 5 --json"
    assert json.loads(carsim_process(line).out) == json.loads(carsim(line).out)


def test_bad_input_is_one_line_and_status_2(carsim_process):
    result = carsim_process("params --set grip.slidng=2")
    assert result == (2, "", '--set: unknown key "grip.slidng". Did you mean "grip.sliding"?\n')


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_a_run_and_leaves_whole_telemetry(start, number):
    process = start("run flat --driver demo --seconds 86400 --csv out.csv")
    while process.poll() is None and not written_bytes():
        time.sleep(0.02)
    process.send_signal(number)
    out, err = process.communicate(timeout=60)
    assert (process.returncode, out) == (128 + number, "")
    assert err.endswith("out.csv is complete up to there.\n")
    assert [path.name for path in Path().iterdir()] == ["out.csv"]
    header, *rows = csv.reader(Path("out.csv").read_text().splitlines())
    assert [int(row[0]) for row in rows] == list(range(len(rows)))
    assert len(rows[-1]) == len(header)


CTRL_C_IN_AN_IMPORT = """
import signal, sys, time
from carsim.cli import main

def plainly():
    signal.raise_signal(signal.SIGINT)

def in_a_finaliser():
    type("Doomed", (), {"__del__": lambda self: plainly()})()
    for _ in range(2000):
        time.sleep(0.01)

def as_another_error():
    try:
        plainly()
    except KeyboardInterrupt:
        raise ImportError("initialization failed") from None

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(lambda event, what: event == "import" and what[0] == "typer" and HOW())
main()
"""


@pytest.mark.parametrize("how", ["plainly", "in_a_finaliser", "as_another_error"])
def test_ctrl_c_during_the_first_import_is_quiet_and_never_lost(how):
    command = [sys.executable, "-c", CTRL_C_IN_AN_IMPORT.replace("HOW", how), "--help"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")


def written_bytes():
    try:
        return sum(path.stat().st_size for path in Path().iterdir())
    except FileNotFoundError:  # the trial draft that shows whether the folder can be written to
        return 0


@pytest.mark.parametrize("line", ["params", "run flat --seconds 60 --csv /dev/stdout"])
def test_a_reader_that_leaves_ends_the_command_quietly(start, line):
    process = start(line)
    if "--csv" in line:
        assert process.stdout.readline().startswith("tick,time_s,")
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 141)


def test_a_full_disk_behind_stdout_is_a_plain_message(start):
    with Path("/dev/full").open("w") as full:
        process = start("params", stdout=full)
    (message,) = process.stderr.read().splitlines()
    assert "No space left" in message
    assert process.wait() == 2


def test_a_terminal_without_unicode_still_gets_the_parameters(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "koi8-u")
    done = subprocess.run([sys.executable, "-m", "carsim", "params"], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"inertia.pitch" in done.stdout
