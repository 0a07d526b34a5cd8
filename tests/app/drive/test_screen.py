"""The real window, worked with xdotool."""

import csv
import signal

import pytest
from PIL import Image

from carsim.app.input.actions import ACTIONS
from carsim.car.parameters import PARAMETERS
from carsim.car.tune import load_tune
from carsim.files.reading import read_toml
from tests.app.desktop import SIZE, Window, python, x_server

GYM = """
[[spawn]]
name = "open"
[[spawn]]
name = "above"
position = [0, 200, 12]
[[piece]]
type = "plane"
size = [4000, 4000]
"""


def drive(display, home, *arguments):
    return Window(display, home, "tests.app.probed_carsim", "drive", *arguments)


@pytest.fixture(scope="module")
def shared_window(tmp_path_factory):
    home = tmp_path_factory.mktemp("player")
    (home / "yard.toml").write_text(GYM)
    (home / "mine.toml").write_text('base = "arcade"\n')
    (home / "bindings.toml").write_text('[keyboard]\nrestart = ["r", "home"]\n')
    files = (home / "yard.toml", "--car", home / "mine.toml")
    with x_server() as display, drive(display, home, *files) as window:
        yield window


@pytest.fixture
def window(shared_window):
    placed = shared_window.now["placements"]
    shared_window.press("r")
    shared_window.until(lambda now: now["placements"] != placed and now["steer"] == 0)
    return shared_window


@pytest.fixture
def panel(window):
    window.press("Tab")
    window.click("Car")
    yield window
    window.press("Tab")
    window.until(lambda now: not now["widgets"])


@pytest.mark.parametrize(("go", "turn", "way"), [("w", "a", 1), ("Up", "Right", -1)])
def test_letters_and_arrows_drive_and_steer(window, go, turn, way):
    with window.holding(go, turn):
        window.until(lambda now: now["forward_mps"] > 2 and now["yaw_deg"] * way > 10)
    window.until(lambda now: now["throttle"] == now["steer"] == 0)


def test_the_brake_key_stops_the_car_and_then_reverses(window):
    with window.holding("w"):
        window.until(lambda now: now["forward_mps"] > 5)
    with window.holding("s"):
        window.until(lambda now: now["forward_mps"] < -2 and now["throttle"] == -1)


def test_losing_focus_releases_the_keys_and_they_work_again_at_once(window):
    with window.holding("w"):
        window.until(lambda now: now["throttle"] == 1)
        window.unfocus()
        window.until(lambda now: now["throttle"] == 0)
    window.focus()
    placed = window.now["placements"]
    with window.holding("w"):
        window.until(lambda now: now["throttle"] == 1)
    window.press("Home")  # from the user's bindings
    window.until(lambda now: now["placements"] != placed)


def test_pause_stops_time_and_the_period_steps_one_tick(window):
    window.press("p")
    tick = window.shows("PAUSED")["tick"]
    assert window.settle()["tick"] == tick
    window.press("period", "period")
    assert window.settle()["tick"] == tick + 2
    window.press("p", "t")
    window.shows("SLOW")
    window.press("t")
    window.until(lambda now: now["tick"] > tick + 2)


def test_the_camera_key_goes_through_all_three(window):
    for mode in ("bonnet", "orbit", "chase"):
        window.press("c")
        window.until(lambda now, mode=mode: now["camera"] == mode)


def test_a_jump_from_the_next_spawn_is_reported(window):
    window.press("n")
    window.shows("AIRTIME")
    window.shows("LANDING")
    window.press("n")
    window.until(lambda now: abs(now["position"][1]) < 1)


def test_a_drift_is_reported_and_the_overlay_shows_sliding_wheels(window):
    window.press("F3")
    window.shows("gripping")
    with window.holding("w"):
        window.until(lambda now: now["speed_mps"] > 18)
        with window.holding("d"):
            with window.holding("space"):
                window.shows("sliding")
            window.shows("DRIFT")
    window.press("F3")


def test_help_lists_every_action_with_the_keys_in_use_and_escape_closes_only_it(window):
    window.press("F1")
    texts = window.shows("Controls")["texts"]
    assert {action.label for action in ACTIONS.values()} <= set(texts)
    assert texts[texts.index("Restart") :][:4] == ["Restart", "R", "Home", "Y"]
    window.press("Escape")
    assert "Controls" not in window.settle()["texts"]


def test_the_panel_has_a_widget_for_every_parameter_and_k_and_t_for_each_axis(panel):
    now = panel.now
    assert set(PARAMETERS) <= set(now["widgets"])
    efficiency, damping = now["tune"]["air.yaw.efficiency"], now["tune"]["air.yaw.damping"]
    assert f"k {efficiency / damping:.2f} rad/s    T {1 / damping:.2f} s" in now["texts"]


def test_a_slider_tunes_the_car_while_it_drives_and_save_writes_its_file(panel):
    with panel.holding("w"):
        value = panel.click("grip.sliding", along=0.9)["tune"]["grip.sliding"]
        assert value > 10
        with panel.holding("a"):
            panel.until(lambda now: now["throttle"] == 1 and now["steer"] == -1)
    panel.click("Save")
    assert load_tune(panel.home / "mine.toml").values["grip.sliding"] == value
    panel.click("grip.sliding", along=0.1)
    assert panel.click("Revert")["tune"]["grip.sliding"] == value


def test_the_players_own_sliders_are_saved_as_they_move(panel):
    widgets = panel.click("Controls and camera")["widgets"]
    assert {"keyboard.steer_in_s", "gamepad.curve", "camera.lag_s"} <= set(widgets)
    fov_deg = panel.click("camera.fov_deg", along=0.9)["settings"]["camera.fov_deg"]
    assert read_toml(panel.home / "settings.toml") == {"camera": {"fov_deg": fov_deg}}


def test_a_bad_save_shows_its_cause_and_a_good_one_is_taken_up(window):
    file = window.home / "mine.toml"
    good = window.now["tune"]
    file.write_text("inertia.pich = 2\n")
    assert window.shows('Did you mean "inertia.pitch"?')["tune"] == good
    file.write_text("inertia.pitch = 2.5\n")
    now = window.until(lambda now: now["tune"]["inertia.pitch"] == 2.5)
    assert not any("Not reloaded" in text for text in now["texts"])
    (window.home / "yard.toml").write_text(GYM + '[[piece]]\ntype = "plane"\nsize = [9, 9]\n')
    window.until(lambda now: now["pieces"] == 2)


def test_a_first_drive_hints_at_the_keys_changes_car_and_gym_and_quits_cleanly(display, tmp_path):
    telemetry = tmp_path / "drive.csv"
    on_its_roof = ("--rpy", "180,0,0", "--at", "0,0,1", "--set", "air.leveling=0")
    with drive(display, tmp_path, "flat", *on_its_roof, "--csv", telemetry) as window:
        window.shows("back on the wheels")
        window.press("f")
        window.until(lambda now: now["grounded"] == 4 and "all keys" in now["texts"])
        window.press("Tab")
        tuned = window.click("grip.sliding", along=0.9)["tune"]
        window.press("Escape", "v", "g")
        window.until(lambda now: now["car"] != "arcade" and now["gym"] != "flat")
        window.press("Escape", "Up", "Return")  # the menu's last row is Quit
        assert window.exit_status() == 0
        last = window.now
    with telemetry.open() as file:
        assert [int(row["tick"]) for row in csv.DictReader(file)] == list(range(last["tick"] + 1))
    assert (tmp_path / "bindings.toml").exists()
    assert load_tune(tmp_path / "unsaved" / "arcade.toml").values == PARAMETERS.check(tuned)


def test_frames_and_screenshot_give_a_picture_with_the_speedometer(display, tmp_path):
    shot = tmp_path / "shot.png"
    done = python(display, "-m", "carsim", "drive", "flat", "--frames", 3, "--screenshot", shot)
    assert (done.returncode, done.stdout) == (0, "ready\n"), done.stderr
    with Image.open(shot) as picture:
        assert picture.size == SIZE
        darkest, brightest = picture.convert("L").crop((555, 280, 605, 310)).getextrema()
    assert darkest < 60 < 200 < brightest


def test_bad_bindings_end_in_a_message_and_status_2(display, carsim_home):
    (carsim_home / "bindings.toml").write_text('[keyboard]\nhandbrake = "spcae"\n')
    done = python(display, "-m", "carsim", "drive", "flat")
    assert (done.returncode, done.stdout) == (2, "")
    assert 'Did you mean "space"?' in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_still_completes_the_telemetry_and_the_screenshot(display, tmp_path, stop):
    outputs = ("--csv", tmp_path / "drive.csv", "--screenshot", tmp_path / "last.png")
    with drive(display, tmp_path, "flat", *outputs) as window:
        tick = window.until(lambda now: now["tick"] > 5)["tick"]
        window.process.send_signal(stop)
        assert window.exit_status() == 128 + stop
        assert "Traceback" not in window.errors
    assert len((tmp_path / "drive.csv").read_text().splitlines()) > tick
    with Image.open(tmp_path / "last.png") as picture:
        assert picture.size == SIZE
