import numpy as np
import pytest
from pytest import approx

from carsim.car.tune import load_tune
from carsim.render.bodies.assembly import BODY_SLOT, Finish
from carsim.render.bodies.styles import shape_of
from carsim.render.car_fit import fit_of
from carsim.render.ghosts import GhostCar
from carsim.render.palette import SUN
from tests.meshes import models
from tests.render.scenes import NO_CARS, TUNE, around, changed, looking, pixel_of, posed

SIDE = looking((0, 9, 0.7), (0, 0, 0.7), fov_deg=22)
DOOR = (0.0, 0.85, 1.0)


@pytest.fixture
def tune(tmp_path):
    return load_tune(models.save(tmp_path / "car.glb"))


def test_a_texture_shows_and_changes_when_the_model_is_read_again(renderer, tmp_path):
    for color in ((0, 200, 0), (0, 0, 200)):
        tune = load_tune(models.save_textured(tmp_path / "car.obj", color))
        door = around(renderer.shot(SIDE, posed(tune=tune), tune), SIDE, DOOR)
        assert door.argmax() == np.argmax(color) and np.sort(door)[1] < door.max() / 2


def test_a_models_own_colour_stays_and_a_bare_one_takes_the_paint(renderer, tune, tmp_path):
    parts = models.car()
    parts["body"].visual.vertex_colors = 0, 200, 0, 255
    for each, strongest in ((tune, 2), (load_tune(models.save(tmp_path / "green.glb", parts)), 1)):
        blue = each.changed({"body.color": "blue"})
        assert around(renderer.shot(SIDE, posed(tune=blue), blue), SIDE, DOOR).argmax() == strongest


@pytest.mark.parametrize(
    ("field", "value"), [("turn_rad", 0.2), ("steer_deg", 25), ("compression_m", 0.0)]
)
def test_its_wheel_spins_steers_and_follows_the_suspension_alone(renderer, tune, field, value):
    cars = posed(tune=tune)
    before = renderer.shot(SIDE, cars, tune)
    cars["wheels"][field][0, 0] = value
    columns = np.nonzero(changed(before, renderer.shot(SIDE, cars, tune)))[1]
    hub, _ = pixel_of(SIDE, np.array([1.3, 0.9, 0.4]), 320, 180)
    assert len(columns) > 10 and np.abs(columns - hub).max() < 36


@pytest.mark.parametrize("box", [(4.0, 1.7, 1.1), (9.0, 2.4, 3.0), (3.0, 1.0, 0.5)])
def test_it_is_fitted_to_the_tunes_size(tune, box):
    keys = "body.length_m", "body.width_m", "body.height_m"
    sized = tune.changed({**dict(zip(keys, box, strict=True)), "wheels.radius_m": 0.25})
    (batch,) = shape_of(fit_of(sized))
    body, wheel = (batch.vertices[batch.vertices[:, 7] == slot, :3] for slot in (BODY_SLOT, 2))
    assert np.ptp(body, axis=0) == approx(box, rel=1e-3)
    assert np.ptp(wheel, axis=0) == approx((0.5, 0.3, 0.5), rel=0.02)


def test_a_body_without_wheels_gets_ours(tmp_path):
    tune = load_tune(models.save(tmp_path / "body.glb", {"body": models.car()["body"]}))
    (batch,) = shape_of(fit_of(tune))
    assert set(batch.vertices[batch.vertices[:, 6] == Finish.WHEEL, 7]) == {0, 1, 2, 3}


def test_its_shadow_and_its_ghost_have_its_shape(renderer, tune):
    built_in, corner = tune.changed({"body.model": ""}), np.array([1.6, -0.7, 1.35])
    above, darkness, glow = looking((2, -5, 8), (2, -1, 0), fov_deg=30), [], []
    for each in (built_in, tune):
        cars = posed(tune=each)
        darkness.append(
            around(renderer.shot(above, cars, each), above, corner - SUN * 1.35 / SUN[2])
        )
        ghosts, bare = [GhostCar(cars[0], tune=each)], renderer.shot(SIDE)
        renderer.scene.draw(renderer.screen.framebuffer, SIDE, NO_CARS, TUNE, ghosts=ghosts)
        glow.append(np.abs(around(renderer.screen.pixels() - bare, SIDE, corner)).max())
    assert darkness[1][0] < 0.8 * darkness[0][0] and glow[0] == 0 and glow[1] > 20


def test_a_broken_model_gives_the_built_in_body(renderer, tmp_path):
    (path := tmp_path / "car.glb").write_bytes(b"glTF, and then no more")
    broken = TUNE.changed({"body.model": str(path)})
    assert np.array_equal(renderer.shot(SIDE, posed(), broken), renderer.shot(SIDE, posed()))
