"""`carsim drive` and `carsim doctor`, heard through a private PulseAudio."""

import time

import numpy as np
import pytest

from carsim.audio.samples import RATE_HZ
from carsim.cli.checks import CHECKS
from tests.app.desktop import Window, python, x_server
from tests.audio.engines import steady_engine
from tests.audio.listening import recording, strongest_hz, write_pack
from tools.benchmarks.sound_server import wait_for


@pytest.mark.slow
def test_the_window_plays_the_car_and_follows_mute_slow_motion_pause_and_the_panel(
    server, carsim_home
):
    def latest():
        return server.captured()[-RATE_HZ // 2 :]

    def hear(low_hz, high_hz):
        wait_for(lambda: latest()[:100].any() and low_hz < strongest_hz(latest()) < high_hz)

    def hear_nothing():
        wait_for(lambda: not latest().any())

    steady_engine("twelve", 12), steady_engine("four", 4)
    line = ("drive", "flat", "--sound", "twelve", "--mute")
    with (
        x_server() as display,
        Window(display, carsim_home, "tests.app.probed_carsim", *line) as window,
    ):
        window.settle()
        assert not server.captured().any()
        window.press("F2")
        hear(89, 91)  # twelve cylinders at 900 rpm
        window.press("t")
        hear(44, 46)
        window.press("t", "p")
        hear_nothing()
        window.press("p", "Tab")
        window.click("search")
        window.enter("sound.pack")
        window.click("sound.pack")
        window.enter("four", "End", "BackSpace", "BackSpace")
        hear(29, 31)
        window.click("Sound")
        window.click("S")  # the 8000 rpm layer alone
        hear_nothing()
        with window.holding("w"):
            hear(140, 260)
        assert window.errors == ""


def test_a_faulty_pack_is_refused_before_the_window_opens(tmp_path):
    (write_pack(tmp_path, {2000: recording(2000)}) / "2000.wav").write_text("not sound")
    done = python(None, "-m", "carsim", "drive", "--sound", tmp_path)
    assert done.returncode == 2 and "2000.wav: cannot read it as sound" in done.stderr


def sound_check():
    assert not CHECKS["sound"].essential
    return python(None, "-m", "carsim.cli.checks", "sound").stdout


def test_the_doctor_names_the_output(server):
    assert '[true, "default, 48 kHz stereo, at a latency of' in sound_check()


def test_the_doctor_says_when_there_is_no_output():
    assert '[false, "No sound: there is no output device."]' in sound_check()


@pytest.mark.slow
def test_the_window_plays_a_knock_on_the_side_where_a_prop_lands(server, carsim_home, tmp_path):
    def is_knocked():
        left, right = np.abs(server.captured()).max(axis=0, initial=0.0)
        return right > 0.15 and right > 1.5 * left

    (tmp_path / "gym.toml").write_text(
        'piece = [{ type = "plane", size = [99, 99] }]\n'
        'prop = [{ type = "ball", position = [0, -5, 4], mass_kg = 90, bounce = 1 }]'
    )
    line = ("drive", tmp_path / "gym.toml")
    with (
        x_server() as display,
        Window(display, carsim_home, "tests.app.probed_carsim", *line) as window,
    ):
        window.settle()
        wait_for(lambda: is_knocked() or window.press("r", "s") or time.sleep(1.5))
