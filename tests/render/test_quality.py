from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from carsim.errors import InputError
from carsim.render.offscreen import Offscreen
from carsim.render.quality import HIGH, LOW, MEDIUM, choose_quality
from carsim.render.scene import Scene
from carsim.world import shapes
from carsim.world.gym import Piece, RoadSettings
from carsim.world.meshes import moved
from tests.render.scenes import (
    HEIGHT,
    TUNE,
    WIDTH,
    SceneRenderer,
    around,
    changed,
    looking,
    plane,
    posed,
)

VIEW = looking((-7, 2, 3), (0, 0, 0.5))
WHITE = (0.9, 0.9, 0.9)


@pytest.fixture(scope="module")
def renderer():
    with Offscreen(WIDTH, HEIGHT) as screen:
        yield SceneRenderer(screen, Scene(screen.ctx))
        assert screen.ctx.error == "GL_NO_ERROR"


def shots(renderer, qualities, view=VIEW, **named):
    return [renderer.shot(view, **named) for renderer.scene.quality in qualities]


@pytest.mark.parametrize(
    ("gpu", "quality"),
    [
        ("llvmpipe (LLVM 15.0.6, 256 bits)", LOW),
        ("Mesa Intel(R) UHD Graphics 620", MEDIUM),
        ("NVIDIA GeForce RTX 3060/PCIe/SSE2", HIGH),
    ],
)
def test_the_automatic_quality_goes_by_the_renderer_and_a_named_one_does_not(gpu, quality):
    ctx = SimpleNamespace(info={"GL_RENDERER": gpu})
    assert choose_quality("auto", ctx) == quality
    assert choose_quality("medium", ctx) == MEDIUM
    with pytest.raises(InputError, match=r'"ultra".*low, medium, high'):
        choose_quality("ultra", ctx)


def test_a_change_of_quality_keeps_the_road_the_pieces_and_skid_marks(renderer):
    renderer.load(road=RoadSettings())
    renderer.scene.quality = LOW
    bare = renderer.shot(VIEW)
    renderer.load(plane(2, 2, (0, 3, 0.5), color=WHITE), road=RoadSettings())
    for tick in range(4):
        renderer.scene.track(posed((tick - 3, 0, 0), slip_mps=9, tick=tick), TUNE)
    low, high, again = shots(renderer, (LOW, HIGH, LOW))
    assert changed(bare, low).sum() > 300
    assert 0 < changed(low, high, by=40).mean() < 0.1
    assert (low == again).all()


def test_past_its_most_pixels_a_quality_stretches_a_smaller_picture(renderer):
    renderer.load(plane(50, 50))
    full, stretched = shots(renderer, (LOW, replace(LOW, most_pixels=WIDTH * HEIGHT // 4)))
    assert changed(full, stretched, by=40).mean() < 0.03
    assert (np.diff(stretched, axis=0) ** 2).mean() < 0.8 * (np.diff(full, axis=0) ** 2).mean()


def test_a_coarser_scene_takes_the_quality_s_fewer_pixels_and_comes_back(renderer):
    renderer.load(plane(50, 50))
    few = WIDTH * HEIGHT // 4
    stretched, full = shots(
        renderer, (replace(LOW, most_pixels=few), replace(LOW, fewer_pixels=(2 * few, few)))
    )
    coarse, back = [renderer.shot(VIEW) for renderer.scene.coarser in (2, 0)]
    assert (coarse == stretched).all() and (back == full).all() and (coarse != full).any()


def test_fxaa_takes_the_steps_out_of_a_slanted_edge(renderer):
    renderer.load(plane(500, 500, color=(0, 0, 0)), plane(500, 250, (0, 125, 0), color=WHITE))
    view = looking((-0.2, 0.03, 9), (0, 0, 0))
    steps = []
    for picture in shots(renderer, (replace(MEDIUM, fxaa=False), MEDIUM), view):
        strip = picture[:, WIDTH // 2 - 25 : WIDTH // 2 + 25, 1]
        edge = np.minimum(strip / 170, 1).sum(axis=1)
        steps.append((np.diff(edge) ** 2).mean())
    assert steps[1] < 0.7 * steps[0]


def test_occlusion_darkens_the_foot_of_a_sunlit_wall_and_leaves_open_ground(renderer):
    renderer.load(plane(90, 90, color=WHITE), Piece("box", moved(shapes.box(2, 9, 4), (1, 0, 2))))
    hard, soft = shots(renderer, (replace(MEDIUM, soft_light=False), MEDIUM))
    foot, open_ground = (around(hard - soft, VIEW, (x_m, 0, 0)).mean() for x_m in (-0.1, -2))
    assert foot > 10 and abs(open_ground) < 1


def test_in_soft_light_a_cars_shadow_has_its_wheels(renderer):
    renderer.load(plane(90, 90, color=WHITE))
    renderer.scene.quality = MEDIUM
    view = looking((4, -4.5, 7), (4, -4, 0))
    straight, steered = (
        renderer.shot(view, posed((0, 0, 4), steer_deg=angle_deg, grounded=0, compression_m=0))
        for angle_deg in (0, 60)
    )
    assert changed(straight, steered).sum() > 20
