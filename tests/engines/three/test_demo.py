"""The demo as a user starts it: `npm install`, `npm start`, and keys pressed in Chromium."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from node_project import link_packages, npm_start, run_script
from PIL import Image
from pytest import approx

from tests.engines.three.static_host import static_host

PLAY = Path(__file__).with_name("play.js")
GYM = """
spawn = [
    { name = "start", position = [0, 0, 0] },
    { name = "<img src=x onerror=alert(1)>", position = [-40, 30, 0] },
]
piece = [
    { type = "plane", size = [2000, 2000] },
    { type = "ramp", position = [25, 0, 0], size = [8, 10], angle_deg = 10 },
]
prop = [{ type = "cone", position = [10, 6, 0.45], mass_kg = 4, repeat = 3, step = [4, 0, 0] }]
"""


def npm(folder, *words):
    subprocess.run(["npm", *words], cwd=folder, check=True, timeout=900)


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """For the test's own scripts and packages, so that the export has only what it installs."""
    folder = link_packages(tmp_path_factory.mktemp("scripts"))
    (folder / "package.json").write_text('{"type": "module"}')
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("demo")
    (gym := home / "R&D's yard.toml").write_text(GYM)
    command = "-m", "carsim", "export", "three", "--gym", gym, "-o", home / "my game"
    subprocess.run([sys.executable, *command], check=True)
    npm(home / "my game", "install", "--no-audit", "--no-fund")
    return home / "my game"


@pytest.fixture(scope="module")
def played(folder, scripts):
    with npm_start(folder) as address:
        plan = ["keys", "gamepad", "tunes"]
        return run_script(scripts, PLAY, address, plan, scripts, folder / "tune.json")


def test_keys_jump_drift_restart_and_reverse_under_the_camera(played):
    keys = played["keys"]
    assert keys["start"]["speedMps"] < 0.01 and keys["start"]["shown"]["speed"] == "0"
    assert keys["landed"]["z"] > 40 and abs(keys["landed"]["x"]) < 0.1
    assert int(keys["landed"]["shown"]["speed"]) == round(3.6 * keys["landed"]["speedMps"]) > 60
    assert abs(keys["restarted"]["z"]) < 0.5 and keys["reversed"]["shown"]["gear"] == "R"
    assert (keys["nextSpawn"]["x"], keys["nextSpawn"]["z"]) == approx((30, -40), abs=0.5)
    for moment in ("start", "landed", "reversed"):
        across, up, depth = keys[moment]["onScreen"]
        assert abs(across) < 0.1 and -0.6 < up < 0 and depth < 1
    assert keys["start"]["loudest"] == 0 and keys["reversed"]["loudest"] > 0.05


def test_the_picture_has_sky_ground_and_a_red_car(played, scripts):
    pixels = np.array(Image.open(scripts / "landed.png").convert("RGB")).astype(int)
    red, green, blue = pixels.transpose(2, 0, 1)
    is_paint = (red > 110) & (red > 2.2 * green)
    assert is_paint[170:290, 260:380].mean() > 0.08 > 20 * is_paint[:, :200].mean()
    assert (blue - red)[:30, 300:].mean() > 30 and 50 < green[300:, :200].mean() < 130


def test_a_gamepad_drives_by_degrees_and_restarts(played):
    controls = played["gamepad"]["controls"]
    assert (controls["throttle"], controls["steer"]) == approx((0.5, 0.5))
    assert abs(played["gamepad"]["restarted"]["x"] - 30) < 0.5


def test_a_new_tune_is_felt_and_a_bad_one_is_named_while_the_last_good_one_stays(played):
    tunes = played["tunes"]
    for name, words in (
        ("unknown", '"<img src=x>"'),
        ("bad", '"grip.sliding"'),
        ("broken", "JSON"),
    ):
        assert words in tunes[name]["shown"]["error"] and tunes[name]["massKg"] == 3000
    assert tunes["mended"]["massKg"] == played["keys"]["start"]["massKg"] != 3000
    assert len(played["logged"]) >= 3 and all("tune" in e or "JSON" in e for e in played["logged"])


def test_names_stay_text(played):
    spawned = played["keys"]["nextSpawn"]
    assert spawned["shown"]["notice"] == "<img src=x onerror=alert(1)>"
    assert spawned["title"].startswith("R&D's yard")
    assert not spawned["isMarkedUp"] and not played["tunes"]["unknown"]["isMarkedUp"]


def test_the_built_page_drives_in_any_folder_of_any_host_and_names_a_missing_file(
    folder, scripts, tmp_path
):
    npm(folder, "run", "build")
    shutil.copytree(folder / "dist", tmp_path / "me" / "car")
    with static_host(tmp_path) as host:
        seen = run_script(scripts, PLAY, f"{host}me/car/", ["throttle"], tmp_path)
        (tmp_path / "me/car/gym.glb").unlink()
        broken = run_script(scripts, PLAY, f"{host}me/car/", [], tmp_path)
    assert seen["throttle"]["z"] > 3 and not seen["logged"]
    assert all(url.startswith((f"{host}me/car/", "blob:", "data:")) for url in seen["asked"])
    assert "cannot start" in broken["error"] and "gym.glb" in broken["error"]
