import json
from pathlib import Path

import pytest
from pytest import approx

from carsim.car.tune import load_tune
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
