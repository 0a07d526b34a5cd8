import pickle

import pytest
from pytest import approx

from carsim import Controls, InputError, Simulation
from carsim.car.tune import load_drivable, load_tune, save_tune
from carsim.errors import CarsimWarning
from carsim.files.reading import read_toml
from carsim.play.scores import Contest
from carsim.world.gym_file import load_gym
from tests.meshes.models import box, car, save


@pytest.mark.parametrize("length_m", [0.4, 1.5, 4, 12])
def test_a_model_of_any_size_stands_on_its_springs_and_takes_a_corner(tmp_path, length_m):
    path = save(tmp_path / "car.glb", scale=length_m / 4)
    with Simulation("flat", cars=[path, "arcade"]) as sim:
        tune = sim.tune
        assert tune.number("body.wheelbase_m") == approx(0.65 * length_m)
        sag_m = 9.81 / (6.283 * tune.number("suspension.frequency_hz")) ** 2
        assert 0.2 < sag_m / tune.number("suspension.travel_m") < 0.4
    with Simulation("flat", path) as sim:
        for tick in range(720):
            sim.step(Controls(throttle=1, steer=float(tick > 360)))
            assert max(abs(sim.state.roll_deg), abs(sim.state.pitch_deg)) < 12
        assert sim.state.speed_mps > 5 and abs(sim.state.yaw_rate_dps) > 15


@pytest.mark.parametrize(("scale", "length_m"), [(100, 4), (1000, 4), (0.01, 4), (5.5, 4.2)])
def test_odd_units_give_a_car_of_a_usual_size_and_offer_the_option(tmp_path, scale, length_m):
    with pytest.warns(CarsimWarning, match="--length"):
        tune = load_tune(save(tmp_path / "car.glb", scale=scale))
    assert tune.number("body.length_m") == approx(length_m)


def test_a_frame_shorter_than_its_wheelbase_is_still_a_car(tmp_path):
    tune = load_tune(save(tmp_path / "a.glb", car() | {"body": box((1, 1, 0.5), (0, 0, 1))}))
    assert tune.number("body.length_m") == approx(2.6)


def test_a_models_path_holds_through_bases_and_saves_elsewhere(tmp_path, monkeypatch):
    save(tmp_path / "team/models/car.glb")
    (tmp_path / "team/base.toml").write_text("body.model = 'models\\car.glb'")
    (tmp_path / "mine.toml").write_text("base = 'team/base.toml'")
    tune = load_tune(tmp_path / "mine.toml")
    assert tune.mesh.wheelbase == approx(2.6)
    assert save_tune(tune, tmp_path / "a/b/copy.toml").mesh is tune.mesh
    monkeypatch.chdir(tmp_path / "team")
    changed = load_tune().changed({"body.model": "models/car.glb"})
    monkeypatch.chdir(tmp_path)
    assert save_tune(changed, tmp_path / "a/other.toml").mesh is tune.mesh
    assert read_toml(tmp_path / "a/other.toml")["body"] == {"model": "../team/models/car.glb"}
    assert pickle.loads(pickle.dumps(tune)).mesh is tune.mesh


def test_a_bare_model_is_the_base_of_what_is_saved_and_is_never_written_to(tmp_path):
    tune = load_tune(path := save(tmp_path / "car.obj")).changed({"inertia.yaw": 2})
    assert save_tune(tune, tmp_path / "mine.toml").values == tune.values
    assert read_toml(tmp_path / "mine.toml") == {"base": "car.obj", "inertia": {"yaw": 2}}
    with pytest.raises(InputError, match="not a car file"):
        save_tune(tune, path)


@pytest.mark.parametrize("name", ["gone.glb", "broken.glb", "car.fbx", "a\tb.glb", "a\0.glb"])
def test_a_bad_model_leaves_a_car_with_the_built_in_body_and_a_warning(tmp_path, name):
    (tmp_path / "broken.glb").write_text("glTF")
    tune = load_tune().changed({"body.model": str(tmp_path / name)})
    assert tune.mesh is None and "built-in body" in tune.model.warning


def test_a_broken_bare_model_is_refused_except_in_a_window(tmp_path):
    (path := tmp_path / "broken.glb").write_text("glTF")
    with pytest.raises(InputError, match="not valid glTF"):
        load_tune(path)
    assert "not valid glTF" in load_drivable(path).model.warning


def test_looks_leave_a_best_score_in_its_contest_and_size_does_not():
    def contest(changes):
        found = Contest.of(road, 0, load_tune().changed(changes))
        return found, found.former_terms

    road = load_gym("road")
    looks = {"model": "a.glb", "model_reversed": True, "color": "blue", "style": "kart"}
    assert contest({"body": looks}) == contest({}) != contest({"body.length_m": 5})
