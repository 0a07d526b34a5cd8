"""However a window ends, what the user has done is saved."""

import os
import pty
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import Mock

import pyglet
import pytest

from carsim.app.window import fullscreen, hardware
from carsim.cli.study import new
from carsim.files.reading import read_toml
from carsim.lab.study.study_file import read_study
from carsim.recording.library import Library
from tests.app.desktop import PATIENCE_S, ROOT, Window, python, x_server

TROUBLED = "tests.app.window.troubled_screen"


def test_a_burst_of_signals_cannot_interrupt_the_saving(display, carsim_home):
    done = python(display, "-m", TROUBLED, "LoggedOut")
    assert (done.returncode, done.stderr) == (128 + signal.SIGTERM, "")
    assert (carsim_home / "saved").exists()


def test_a_closed_terminal_saves_though_nothing_can_be_printed(display, carsim_home):
    terminal, its_end = pty.openpty()
    with subprocess.Popen(
        ["setsid", "--ctty", sys.executable, "-m", TROUBLED, "TroubledScreen"],
        env=os.environ | {"DISPLAY": display}, cwd=ROOT,
        stdin=its_end, stdout=its_end, stderr=its_end,
    ) as process:  # fmt: skip
        os.close(its_end)
        with open(terminal, "rb") as output:  # noqa: PTH123
            first_line = output.readline()
        assert (first_line, process.wait(PATIENCE_S)) == (b"ready\r\n", 128 + signal.SIGHUP)
    assert (carsim_home / "saved").exists()


def test_a_lost_x_server_saves_and_is_named(carsim_home):
    with ExitStack() as server:
        display = server.enter_context(x_server())
        with Window(display, carsim_home, TROUBLED, "TroubledScreen") as window:
            server.close()
            assert window.exit_status() == 1
    assert "the display went away" in window.errors
    assert (carsim_home / "saved").exists()


def test_a_drag_shows_only_our_frames_the_mac_s_quit_saves_and_no_event_follows(
    display, carsim_home
):
    done = python(display, "-m", TROUBLED, "Quit")
    assert done.stdout.splitlines() == ["ready", "flips 3", "answer 0", "saving"], done.stderr
    assert (carsim_home / "saved").exists()
    cocoa = (Path(pyglet.__file__).parent / "app" / "cocoa.py").read_text()
    assert "class _AppDelegate_Implementation:\n    _AppDelegate = ObjCSubclass(" in cocoa


def test_a_failure_in_pyglet_s_gamepad_loop_leaves_the_window_open(display):
    done = python(display, "-m", TROUBLED, "BrokenPad")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("A gamepad failed (AttributeError") == 3
    assert done.stdout.endswith("The keyboard still works.\nsaving\n")


def test_pyglet_does_not_get_the_stop_signals_as_it_would_on_a_mac(monkeypatch):
    before = signal.getsignal(signal.SIGTERM)
    monkeypatch.setattr(hardware, "import_module", lambda _: signal.signal(signal.SIGTERM, print))
    hardware.configure_pyglet()
    assert signal.getsignal(signal.SIGTERM) is before


@pytest.mark.parametrize("scale", [1.0, 2.0])
def test_a_mac_s_window_comes_back_from_fullscreen_at_its_size_in_points(monkeypatch, scale):
    monkeypatch.setattr(fullscreen, "sys", Mock(platform="darwin"))
    window = Mock(fullscreen=False, scale=scale, get_size=lambda: (1000 * scale, 600 * scale))
    switch = fullscreen.Fullscreen(window).switch
    switch()
    window.fullscreen = True
    switch()
    window.set_fullscreen.assert_called_with(False, width=1000, height=600)


@pytest.fixture(params=["SIGHUP", "SIGTERM", "lost X server"])
def ending(request, carsim_home):
    """Opens a window, and gives the function that ends it from outside."""
    with ExitStack() as windows, ExitStack() as server:
        display = server.enter_context(x_server())

        def open_window(*command):
            window = windows.enter_context(Window(display, carsim_home, *command))

            def end():
                if number := getattr(signal, request.param, None):
                    window.process.send_signal(number)
                else:
                    server.close()
                assert window.exit_status() == (128 + number if number else 2), window.errors
                assert "Traceback" not in window.errors

            return window, end

        yield open_window


@pytest.mark.slow
def test_a_drive_keeps_its_score_and_recording(ending, carsim_home):
    window, end = ending("tests.app.probed_carsim", "drive", "road", "--mute")
    with window.holding("w"):
        tick = window.until(lambda now: now["position"][0] > 15)["tick"]
    end()
    assert "road" in (carsim_home / "scores.json").read_text()
    (entry,) = Library().entries()
    assert entry.summary.ticks >= tick


@pytest.mark.slow
def test_a_slider_that_is_still_held_is_kept(ending, carsim_home):
    window, end = ending("tests.app.probed_carsim", "drive", "flat", "--mute")
    before = window.now["tune"]["inertia.pitch"]
    window.press("Tab")
    window.point_at("inertia.pitch", along=0.9)
    window.xdotool("mousedown", 1)
    pitch = window.until(lambda now: now["tune"]["inertia.pitch"] != before)["tune"][
        "inertia.pitch"
    ]
    end()
    (kept,) = (carsim_home / "unsaved").glob("*.toml")
    assert read_toml(kept)["inertia"]["pitch"] == pitch


@pytest.mark.slow
def test_a_take_over_from_a_replay_keeps_its_recording(ending, tmp_path):
    run = tmp_path / "run.mcap"
    python(None, "-m", "carsim", "run", "flat", "--seconds", 20, "--record", run)
    window, end = ending("tests.app.probed_replay", "replay", run, "--mute")
    window.press("Return")
    window.until(lambda now: now["driving"])
    with window.holding("w"):
        window.until(lambda now: now["position"][0] > 15)
    end()
    (entry,) = Library().entries()
    assert entry.summary.ticks > 100


@pytest.mark.slow
def test_a_study_keeps_the_pass_that_is_not_yet_rated(ending, tmp_path):
    new(file := tmp_path / "s.json", ["drift", "stunt"], gym="air", seconds=3.0, practice=0.0)
    window, end = ending("tests.app.probed_study", "study", "play", file, "--player", "P1")
    window.until(lambda now: now["listening"])
    window.press("Return")
    window.until(lambda now: now["phase"] == "RATING")
    end()
    assert len(read_study(file).players[0].passes) == 1


@pytest.mark.slow
def test_the_sound_bench_keeps_its_edits_until_they_are_discarded(ending, carsim_home, display):
    window, end = ending("tests.audio.probed_audition")
    before = window.until(lambda now: now["settled"])["text"]
    window.click("Recipe"), window.click("unevenness", along=0.9)
    edited = window.until(lambda now: now["text"] != before)["text"]
    end()
    with Window(display, carsim_home, "tests.audio.probed_audition") as window:
        window.until(lambda now: now["text"] == edited)
        window.press("Escape", "Escape")
        assert window.exit_status() == 0
    assert list((carsim_home / "unsaved" / "packs").iterdir()) == []
