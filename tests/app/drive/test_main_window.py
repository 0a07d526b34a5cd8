"""The menu in the real window, worked with xdotool and a simulated gamepad."""

import os
from itertools import pairwise

import pytest

from carsim.files.reading import read_toml
from carsim.files.writing import write_text
from tests.app.desktop import SIZE, Window, x_server


@pytest.fixture(scope="module")
def shared_window(tmp_path_factory):
    home = tmp_path_factory.mktemp("player")
    write_text(home / "cars" / "broken.toml", "base =")
    write_text(home / "cars" / os.fsdecode(b"caf\xe9.toml"), 'base = "drift"')
    command = ("tests.app.drive.probed_main_window", "drive", "flat", "--mute", "--menu")
    with x_server() as display, Window(display, home, *command) as window:
        assert (window.settle()["tick"], window.now["pages"]) == (0, ["Menu"])
        yield window


@pytest.fixture
def window(shared_window):
    """In the car."""
    if shared_window.settle(2)["pages"]:
        tap(shared_window, "start")
    return shared_window


def tap(window, buttons):
    write_text(window.home / "taps.txt", buttons)
    window.until(lambda _: not (window.home / "taps.txt").exists())
    # The frame that tapped may not be reported yet, and a change of screen takes two more.
    return window.settle(3)


def test_the_hint_names_the_key_that_opens_the_menu_which_stops_time(window):
    with window.holding("w"):
        window.until(
            lambda now: now["speed_mps"] > 1 and ("Escape", "menu") in pairwise(now["texts"])
        )
    window.press("Escape")
    tick = window.shows("Resume")["tick"]
    assert window.settle()["tick"] == tick
    window.press("Return")
    window.until(lambda now: now["tick"] > tick)


def test_a_gamepad_watches_this_run_and_comes_back(window):
    with window.holding("w"):
        window.until(lambda now: now["position"][0] > 2)
    assert "This run" in tap(window, "start up up up up a")["texts"]
    assert "REPLAY" in tap(window, "a")["texts"]
    now = tap(window, "start")
    assert (now["watching"], now["pages"]) == (False, ["Menu", "Replays"])
    assert any(text.startswith("flat  0:") for text in now["texts"])
    assert tap(window, "b b")["pages"] == []


def test_a_gamepad_rebinds_a_button(window):
    tap(window, "start up up a down a down down down down a y")
    saved = read_toml(window.home / "bindings.toml")["gamepad"]
    assert (saved["handbrake"], saved["restart"]) == (["y"], ["a"])


def test_the_mouse_changes_settings_which_apply_and_are_saved(window):
    window.press("Escape")
    for row, along in (("Settings", 0.5), ("Speed in", 0.9), ("Volume", 0.65)):
        window.click(row, along)
    window.press("Up", "Up", "Up", "Up", "Up", "Right", "Right", "Escape", "Escape")
    now = window.until(lambda now: not now["pages"])
    assert "mph" in now["texts"] and now["quality"] == "medium"
    assert read_toml(window.home / "settings.toml") == {
        "display": {"speed_unit": "mph", "quality": "medium"},
        "sound": {"volume": 0.5},
    }


def test_a_bad_car_is_explained_and_one_whose_name_is_not_utf8_drives(window):
    window.press("Escape", "Down", "Down", "Return", "Up", "Up", "Return")
    assert window.shows("That car won't load.")["car"] == "arcade"
    window.press("Down", "Return", "Return")
    window.until(lambda now: not now["pages"] and now["car"] == os.fsdecode(b"caf\xe9"))


def test_a_period_steps_one_tick_while_shift_is_held(window):
    window.press("p")
    tick = window.shows("PAUSED")["tick"]
    window.press("shift+period")
    assert window.settle()["tick"] == tick + 1
    window.press("p")


def test_f11_fills_the_screen_and_gives_the_size_back(window):
    window.xdotool("search", "--name", "^carsim", "windowsize", 400, 300)
    window.until(lambda now: now["size"] == [400, 300])
    window.press("F11")
    window.until(lambda now: now["size"] == list(SIZE))
    assert read_toml(window.home / "settings.toml")["display"]["fullscreen"] is True
    window.press("F11")
    window.until(lambda now: now["size"] == [400, 300])
    window.focus()


def test_gym_seed_car_and_sound_outlast_a_change_of_rivals_and_a_race_begins(window):
    window.press("Escape", "Down", "Return", "Next", "Right", *["Up"] * 3, "Return", "Escape")
    window.press("Down", "Down", "Return", "Prior", "Return", "Escape")
    car = window.until(lambda now: now["pack"] == "inline4" and now["heard_rpm"] > 3000)["car"]
    window.press("Down", "Return", "Left", "Down", "Down", "Right", "Right", "Down", "Return")
    now = window.until(lambda now: now["cars"] == 3 and now["tick"] > 0)
    assert now["tunes"] == [car, "drift", "drift"]
    window.press("Escape", "Down", "Down", "Down", "Down", "Return", "Left", "Up", "Return")
    now = window.until(lambda now: now["cars"] == 2 and now["tick"] > 0)
    assert now["tunes"] == [car, "drift"]
    assert (now["gym"], now["seed"], now["pack"], now["car"]) == ("road", 1, "inline4", car)
    window.press("F3")
    assert "SCORE" in window.shows("frames/s")["texts"]
    window.press("F3", "Escape", "Down", "Return", "Down", "Return", "Escape")
    window.press(*["Down"] * 4, "Return", "Left", "Up", "Return")
    now = window.shows("LAP 1 / 2")
    assert (now["gym"], now["tick"]) == ("speedway", 0) and {"1st", "of 2"} <= set(now["texts"])
    window.press("Escape", "Up", "Return")
    assert window.exit_status() == 0
