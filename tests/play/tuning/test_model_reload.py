import pytest
from pytest import approx

from carsim.car.tune import load_drivable, load_tune
from carsim.play.notices import Notices
from carsim.play.tuning.editor import TuneEditor
from tests.meshes.models import picture, save, save_textured


class Window(TuneEditor):
    def __init__(self, car):
        self.notices, self.driven = Notices(), load_drivable(car)
        super().__init__(self.driven, {}, lambda tune: setattr(self, "driven", tune), self.notices)
        self.poll()

    def poll(self):
        for _ in range(4):
            self.reload()

    @property
    def paint(self):
        return self.driven.mesh.body[0].material.texture.pixels[0, 0, :3].tolist()


@pytest.mark.parametrize("name", ["car.obj", "car.toml"])
def test_a_saved_texture_or_mtl_shows_and_a_broken_save_keeps_the_last_model(tmp_path, name):
    model = save_textured(tmp_path / "car.obj")
    (tmp_path / "car.toml").write_text("body.model = 'car.obj'")
    window = Window(tmp_path / name)
    window.tune({"inertia.yaw": 3})
    (tmp_path / "maps/paint.png").write_bytes(picture((0, 255, 0), "WEBP"))
    window.poll()
    assert window.paint == [0, 255, 0]

    (tmp_path / "car.mtl").write_text("newmtl Paint\nmap_Kd new.png\n")
    window.poll()
    assert list(window.notices.problems) == ["model"]
    (tmp_path / "new.png").write_bytes(picture((0, 0, 255)))
    window.poll()
    assert (window.paint, window.notices.problems) == ([0, 0, 255], {})

    model.write_text("v 1")
    window.poll()
    window.tune({"inertia.roll": 3})
    assert (window.paint, list(window.notices.problems)) == ([0, 0, 255], ["car"])
    save(model, scale=0.5)
    window.poll()
    assert (window.driven.mesh.length, window.notices.problems) == (approx(2), {})
    assert window.driven.number("body.length_m") == approx(2 if name == "car.obj" else 4.2)
    assert window.driven.values["inertia.yaw"] == 3


@pytest.mark.parametrize("name", ["car.glb", "car.toml"])
def test_a_model_that_is_broken_at_the_start_warns_once_and_shows_when_mended(
    tmp_path, capsys, name
):
    (tmp_path / "car.glb").write_text("glTF")
    (tmp_path / "car.toml").write_text("body.model = 'car.glb'")
    window = Window(tmp_path / name)
    window.tune({"inertia.yaw": 3})
    window.settle()
    window.poll()
    assert (window.driven.mesh, list(window.notices.problems)) == (None, ["model"])
    assert capsys.readouterr().err.count("built-in body") == 1
    save(tmp_path / "car.glb")
    window.poll()
    assert (len(window.driven.mesh.wheels), window.notices.problems) == (4, {})


def test_saving_a_bare_model_makes_a_car_in_the_users_folder(tmp_path, carsim_home):
    window = Window(save(tmp_path / "van.glb"))
    window.tune({"inertia.yaw": 3})
    window.save("my van")
    assert load_tune(carsim_home / "cars/my van.toml").values == window.driven.values
