"""The real window, worked with xdotool."""

import json

import pytest

from carsim.files.writing import write_text
from carsim.play.playback import Playback
from carsim.recording.library import Library
from tests.app.desktop import Window, python, x_server


@pytest.fixture(scope="module")
def shared_window(tmp_path_factory, run_file):
    home = tmp_path_factory.mktemp("watcher")
    line = ("replay", run_file, "--mute", "--set", "grip.gripping=3", "--from", 3)
    with x_server() as display, Window(display, home, "tests.app.probed_replay", *line) as window:
        window.until(lambda now: now["ghosts"])
        yield window


@pytest.fixture
def window(shared_window):
    """Paused at the start."""
    shared_window.press("period", "Home")
    shared_window.until(lambda now: now["tick"] == 0 and not now["playing"])
    return shared_window


def test_keys_step_scrub_and_play_and_the_sound_follows(window):
    window.press("period", "period", "comma")
    assert window.settle()["tick"] == 1 and window.now["cue"]["rate"] == 0
    with window.holding("Right"):
        window.until(lambda now: now["tick"] > 200)
    window.press("Down", "Down", "space")
    now = window.until(lambda now: now["cue"]["rate"] == 0.25)
    assert now["playing"] and now["cue"]["rpm"] > 1000
    window.press("Up", "Up")


def test_the_mouse_seeks_sets_the_speed_and_drags_a_plot(window):
    tick = window.click("timeline", 0.25)["tick"]
    assert tick == pytest.approx(300, abs=4)
    assert window.click("tick_forward")["tick"] == tick + 1
    assert window.click("4×")["speed"] == 4
    window.point_at("plot 0", 0.75)
    window.xdotool("mousedown", 1)
    window.settle(2)
    window.point_at("plot 0", 0.25)
    window.xdotool("mouseup", 1)
    assert window.settle()["tick"] == pytest.approx(tick + 360, abs=12)
    window.click("1×")


def test_every_camera_comes_in_turn(window):
    for camera in ("trackside", "bonnet", "orbit", "chase"):
        window.press("c")
        window.until(lambda now, camera=camera: now["camera"] == camera)


def test_the_other_tune_can_be_tried_from_the_cursor(window):
    now = window.click("timeline", 0.48)
    assert now["ghosts"] != [now["position"]]
    window.click("Try from here")
    window.until(lambda now: now["ghosts"] == [now["position"]])


def test_taking_over_waits_then_records_a_new_run_from_there_and_escape_returns(window):
    before = window.click("timeline", 0.25)
    window.press("Return")
    window.until(lambda now: now["driving"])
    assert window.settle()["position"] == before["position"]
    with window.holding("w"):
        window.until(lambda now: now["position"][0] > before["position"][0] + 8)
    window.shows("GHOST")
    with window.holding("BackSpace"):
        window.shows("no further")
        assert window.now["position"] == before["position"]
    window.press("Escape")
    assert window.until(lambda now: not now["driving"])["tick"] == before["tick"]
    with Playback(Library(window.home / "runs").find("last")) as taken:
        assert taken.run.summary.rewound
        assert taken.cars_at(0)["position"][0].tolist() == before["position"]


def test_a_gamepad_alone_scrubs_takes_over_retries_and_returns(window):
    def move(**values):
        write_text(window.home / "pad.json", json.dumps(values))
        window.until(lambda _: not (window.home / "pad.json").exists())
        return window.settle(2)

    def tap(button):
        move(**{button: True})
        return move(**{button: False})

    move(righttrigger=255)
    window.until(lambda now: now["tick"] > 200)
    left_at = move(righttrigger=0)["position"]
    assert tap("y")["driving"]
    move(righttrigger=255)
    window.until(lambda now: now["position"][0] > left_at[0] + 20)
    move(righttrigger=0)
    tap("start")
    move(x=True)
    window.shows("retry")
    now = tap("y")
    assert now["position"] == left_at and "REWIND" not in now["texts"]
    move(x=False)
    assert not tap("b")["driving"]
    assert tap("a")["playing"]


def test_without_a_display_it_names_what_works_without_one(run_file):
    done = python(None, "-m", "carsim", "replay", run_file)
    assert done.returncode == 2 and "--video need no window" in done.stderr
