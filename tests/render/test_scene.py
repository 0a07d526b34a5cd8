from dataclasses import replace

import moderngl
import numpy as np
import pytest
from PIL import Image

from carsim.errors import DeviceError, InputError
from carsim.render.offscreen import Offscreen
from carsim.render.picture import save_picture
from carsim.render.quality import HIGH
from carsim.render.scene import Scene
from carsim.world.gym import Piece
from tests.render.scenes import (
    TUNE,
    SceneRenderer,
    changed,
    dressed,
    image,
    looking,
    plane,
    posed,
    prop,
)

VIEW = looking((-6, 2, 2), (0, 0, 0.5))
SMALL_MAPS = replace(HIGH, sun_map_size=256, prop_map_size=256)
MAKERS = ("buffer", "texture", "depth_texture", "framebuffer", "program", "vertex_array")


def test_reloading_and_resizing_pile_nothing_up_and_release_frees_everything(monkeypatch):
    made = []

    def recording(maker):
        return lambda *args, **named: made.append(maker(*args, **named)) or made[-1]

    def alive():
        return sum(not isinstance(item.mglo, moderngl.InvalidObject) for item in made)

    with Offscreen(64, 64) as screen:
        for name in MAKERS:
            monkeypatch.setattr(screen.ctx, name, recording(getattr(screen.ctx, name)))
        renderer, counts = SceneRenderer(screen, Scene(screen.ctx)), []
        for turn in range(4):
            mesh = dressed(
                plane(5, 5, (0, 0, 1)).mesh, texture=image(((9, 9, 9, 99),)), blended=True
            )
            crate = replace(prop("mesh", (5, 0, 1)), mesh=mesh)
            renderer.load(plane(9000, 9000), Piece("mesh", mesh), props=(crate,))
            renderer.scene.quality = replace(SMALL_MAPS, resolution=1 + turn // 2 / 4)
            for x_m in (0, 2000):
                renderer.shot(looking((x_m, 0, 3), (x_m + 9, 0, 0)), posed(), overlay=True)
            counts.append(alive())
        assert counts[0] > 0 and len(set(counts)) == 1
        renderer.scene.release()
        assert alive() == 0


def test_a_higher_resolution_gives_the_same_picture_with_smoother_edges():
    with Offscreen(160, 90) as screen:
        renderer, pictures = SceneRenderer(screen, Scene(screen.ctx)), []
        renderer.load(plane(50, 50, color=(0.1, 0.1, 0.1)))
        for renderer.scene.quality in (
            replace(SMALL_MAPS, resolution=side, fxaa=False) for side in (1.0, 2.0)
        ):
            pictures.append(renderer.shot(VIEW, posed()))
    assert changed(*pictures, by=40).mean() < 0.05
    plain, smooth = ((np.diff(picture, axis=0) ** 2).mean() for picture in pictures)
    assert smooth < 0.9 * plain


def test_drawing_stays_within_the_viewport():
    with Offscreen(64, 32) as screen:
        screen.framebuffer.clear()
        screen.framebuffer.viewport = 32, 0, 32, 32
        Scene(screen.ctx).draw(screen.framebuffer, VIEW, posed(), TUNE)
        screen.framebuffer.viewport = 0, 0, 64, 32
        drawn = screen.pixels().any(axis=-1)
    assert drawn[:, 32:].all() and not drawn[:, :32].any()


def test_a_saved_picture_is_upright_and_a_bad_name_spoils_no_file(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("mine")
    with Offscreen(7, 4) as screen:
        screen.framebuffer.clear(0, 0, 1)
        screen.framebuffer.clear(1, 0, 0, viewport=(0, 0, 7, 1))
        save_picture(screen.framebuffer, tmp_path / "é shot.PNG")
        with pytest.raises(InputError, match=r"notes\.txt.*\.png"):
            save_picture(screen.framebuffer, notes)
    saved = np.asarray(Image.open(tmp_path / "é shot.PNG"))
    assert saved.shape == (4, 7, 3)
    assert saved[0, 0].tolist() == [0, 0, 255] and saved[-1, 0].tolist() == [255, 0, 0]
    assert notes.read_text() == "mine" and len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("size", [(0, 10), (10, 10**6)])
def test_an_impossible_size_is_refused(size):
    with pytest.raises(InputError, match="Give sides from 1"):
        Offscreen(*size)


def test_without_opengl_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setenv("GLCONTEXT_LINUX_LIBEGL", "libabsent.so")
    with pytest.raises(DeviceError, match="libegl1"):
        Offscreen(8, 8)
