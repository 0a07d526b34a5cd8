"""The tutorial works as printed, from an empty folder to a car in the reader's own game."""

import contextlib
import io
import json
import re
import shutil
from pathlib import Path

import godot_project
import numpy as np
import pytest
import soundfile
from PIL import Image
from pytest import approx
from virtual_screen import virtual_screen

from carsim import Controls, Simulation
from carsim.car.tune import load_tune
from carsim.media.examples.files import ENGINE_RPM
from carsim.media.examples.level import BEND_M, STRAIGHT_M
from carsim.units import TICK_HZ
from tests import manual_pages

PAGE = manual_pages.TUTORIAL.read_text(encoding="utf-8")
DRIVE_S = 7
FILMED = "--resolution 320x180 --write-movie frame.png --quit-after 4"
MAIN_SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="main"]
[node name="Main" type="Node3D"]
script = ExtResource("main")
"""


def printed_by(words):
    program, *words = words
    if program == "godot":
        assert words[0] == "--path"
        more = () if "--headless" in words else FILMED.split()
        done = godot_project.run(Path(words[1]).absolute(), *words[2:], *more)
        assert done.returncode == 0 and "SCRIPT ERROR" not in done.stdout, done.stdout
        return done.stdout
    assert program == "carsim"
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        window = manual_pages.opens_a_window(words)
        (manual_pages.open_and_close if window else manual_pages.run)(words)
    return printed.getvalue()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """After every command and edit of the page. What it says they print, they have printed."""
    folder = tmp_path_factory.mktemp("première fourgonnette")
    with pytest.MonkeyPatch.context() as patch, virtual_screen((320, 180)) as display:
        patch.chdir(folder)
        patch.setenv("CARSIM_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("DISPLAY", display)
        for language, block in manual_pages.fenced(PAGE):
            if language == "sh":
                printed = "".join(map(printed_by, manual_pages.command_lines(block)))
            elif language == "text":
                assert block in printed
            elif language == "toml":
                with Path(re.match(r"# at the end of (\S+)", block)[1]).open("a") as file:
                    file.write(block)
    return folder


@pytest.fixture(scope="module")
def in_carsim(folder):
    """What the script in Godot should find."""
    with Simulation(folder / "park.toml", folder / "van-tuned.toml") as sim:
        start, heights = sim.cars["position"][0].copy(), []
        for _ in range(DRIVE_S * TICK_HZ):
            sim.step(Controls(throttle=1))
            heights.append(sim.state.z_m)
        distance_m = np.linalg.norm(sim.cars["position"][0] - start)
    assert max(heights) > 3  # it took the jump
    return {
        "distance_m": approx(distance_m, rel=0.02),
        "height_m": approx(max(heights), rel=0.05),
        "pond": "ice",
    }


def driven(project, scene, pond):
    script = Path(__file__).with_name("tutorial.gd")
    found, printed = godot_project.run_script(project, script, scene, DRIVE_S, json.dumps(pond))
    assert "SCRIPT ERROR" not in printed, printed
    return found


def test_the_demo_shows_the_van_and_has_its_tune_and_its_engine(folder):
    demo = folder / "van-demo"
    frame = Image.open(max(demo.glob("frame*.png"))).convert("RGB").resize((320, 180))
    red, green, blue = np.asarray(frame, int)[90:150, 130:190].T
    # Its paint is teal. With linear vertex colours taken for sRGB, it would be slate grey.
    assert np.mean((green > red + 75) & (blue > red + 75)) > 0.2
    tune, first = json.loads((demo / "tune.json").read_text()), load_tune(folder / "van.toml")
    assert tune["drift.angle_deg"] > first.number("drift.angle_deg") + 4
    assert tune["body.wheelbase_m"] == approx(2.6)
    (engine,) = demo.glob("sound/[0-9]*.wav")
    loop, rate_hz = soundfile.read(engine, always_2d=True)
    loudest_hz = np.abs(np.fft.rfft(loop[:, 0])).argmax() * rate_hz / len(loop)
    firings = loudest_hz / (ENGINE_RPM / 60 * 2)
    assert firings == approx(max(1, round(firings)), abs=0.01)


def test_the_van_takes_the_jump_in_the_demo_as_it_does_in_carsim(folder, in_carsim):
    pond = BEND_M, 0, STRAIGHT_M / 2
    assert driven(folder / "van-demo", "res://demo/demo.tscn", pond) == in_carsim


def test_it_does_so_too_in_a_new_project_with_the_pages_script(folder, in_carsim, tmp_path):
    listed = re.search(r"^- from `van-demo`: (.*)", PAGE, re.MULTILINE)[1]
    for path in [folder / "van-demo" / name for name in re.findall(r"`(.*?)`", listed)]:
        (shutil.copytree if path.is_dir() else shutil.copy)(path, tmp_path / path.name)
    shutil.copy(folder / "park.glb", tmp_path)
    (tmp_path / "project.godot").write_text("config_version=5\n")
    (tmp_path / "main.gd").write_text(*manual_pages.blocks(PAGE, "gdscript"))
    (tmp_path / "main.tscn").write_text(MAIN_SCENE)
    opened = godot_project.run(tmp_path, "--headless", "--import")
    assert "ERROR" not in opened.stdout, opened.stdout
    assert driven(tmp_path, "res://main.tscn", (STRAIGHT_M / 2, 0, -BEND_M)) == in_carsim
