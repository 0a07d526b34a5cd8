import json
from pathlib import Path

import numpy as np
import pytest
import soundfile
from pytest import approx

from carsim.audio.packs.pack_file import read_pack, tune_pack
from carsim.car.tune import load_tune
from carsim.files.writing import write_text
from tests.meshes.models import car, save


def test_the_file_gives_the_same_car_as_the_bare_model_and_says_what_was_found(carsim):
    save(Path("art/van.glb"))
    result = carsim("import car art/van.glb -o cars/van.toml")
    assert result.status == 0 and "wheel_fl" in result.out and "wheelbase is 2.6 m" in result.out
    assert load_tune("cars/van.toml").values == load_tune("art/van.glb").values
    assert 'model = "../art/van.glb"' in Path("cars/van.toml").read_text()
    run = carsim("run flat --car art/van.glb --rival-car cars/van.toml --seconds 0.1 --json")
    assert json.loads(run.out)["car"] == "van"


def test_a_length_a_base_and_a_reversal_are_honoured(carsim):
    save(Path("van.obj"), scale=100)
    assert "--length" in carsim("import car van.obj -o first.toml").err
    assert carsim("import car van.obj --length 2 --base kart --reverse").err == ""
    tune = load_tune("van.toml")
    assert (tune.preset, tune.number("wheels.radius_m")) == ("kart", approx(0.2))
    assert tune.mesh.wheels[0][0].names[-1] == "wheel_rr"


def test_names_stay_text(carsim):
    save(Path("it's\"#.glb"), car(prefix='wheel\nbase = "drift"\x1b[2J_'))
    result = carsim("import car it's\"#.glb -o a.toml")
    assert "\x1b" not in result.out and "by name" in result.out
    assert (load_tune("a.toml").preset, len(load_tune("a.toml").mesh.wheels)) == ("arcade", 4)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("gone.glb", "cannot read it"),
        ("broken.glb", "not valid glTF"),
        ("van.glb -o mine.toml", "--force"),
        ("van.glb -o van.glb --force", ".toml"),
        ("van.glb -o mine.toml --base mine.toml --force", "in use"),
        ("van.glb --length nan", "--length: must be"),
        ("van.glb --base krt", "kart"),
        ("van.glb --sound v13", "v12"),
    ],
)
def test_a_fault_exits_with_2_and_changes_no_file(carsim, line, said):
    save(Path("van.glb"))
    Path("broken.glb").write_bytes(Path("van.glb").read_bytes()[:-50])
    Path("mine.toml").write_text("inertia.yaw = 2")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = carsim(f"import car {line}")
    assert result.status == 2 and said in result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("sound", ["art/engine_3000.wav", "art", "motor", "V12"])
def test_the_car_keeps_its_sound_wherever_it_is_used_from(carsim, monkeypatch, sound):
    save(Path("art/van.glb"))
    soundfile.write("art/engine_3000.wav", np.arange(24_000) % 480 / 480 - 0.5, 48_000)
    write_text(Path("motor/pack.toml"), "cylinders = 4\n[recipe]\n[[layer]]\nrpm = 2000")
    wanted = read_pack(sound).path
    assert carsim(f"import car art/van.glb -o cars/van.toml --sound {sound}").status == 0
    assert str(Path.cwd()) not in Path("cars/van.toml").read_text()
    monkeypatch.chdir("art")
    assert tune_pack(load_tune("../cars/van.toml")).path == wanted


def test_the_examples_are_understood_and_never_replace_a_file(carsim):
    write_text(Path("mine/park.glb"), "mine")
    refused = carsim("examples -o mine")
    assert refused.status == 2 and "park.glb" in refused.err
    assert [path.read_text() for path in Path("mine").iterdir()] == ["mine"]
    assert carsim("examples").status == 0
    found = carsim("import car van.glb")
    assert "'wheel_rear_left'" in found.out and "spokes" not in found.out and not found.err
    assert "at [8, 0, 0], facing 0°" in carsim("import gym park.glb").out
    found = carsim("import pack engine_3000.wav")
    assert "3000 rpm" in found.out and not found.err
