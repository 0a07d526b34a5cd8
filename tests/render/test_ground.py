from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from carsim.render.ground_mesh import LONGEST_EDGE_M, split_around, triangles_of
from carsim.world import shapes
from carsim.world.gym import Piece
from carsim.world.gym_file import built_in_gyms, load_gym
from carsim.world.meshes import moved, turned
from carsim.world.surfaces import BUILT_IN_SURFACES, RESERVED_SURFACES, Surface
from tests.render.scenes import around, changed, looking, plane, posed

RED, GREEN = (0.9, 0.1, 0.1), (0.1, 0.9, 0.1)
DOWNWARD = looking((-4, 0, 8), (0, 0, 0))


def test_the_sky_is_blue_above_and_the_ground_fades_into_a_warm_horizon(renderer):
    picture = renderer.shot(looking((0, 0, 60), (100, 0, 60), fov_deg=70))
    top, horizon, near = (np.median(picture[row], axis=0) for row in (2, 90, 178))
    assert top[2] > top[0] + 60
    assert horizon[0] > horizon[2] + 20 and horizon.min() > 170
    assert near.max() < 150


@pytest.mark.parametrize("name", built_in_gyms())
def test_no_pixel_of_a_gym_is_left_undrawn(renderer, name):
    renderer.scene.load(load_gym(name))
    for target in ((50, 0, 0), (-20, 30, 40), (0, 0, 900), (0, -50, -20)):
        assert renderer.shot(looking((0, 0, 30), target, fov_deg=90)).sum(axis=-1).min() > 0


def test_the_built_in_surfaces_are_textured_and_unlike_in_colour(renderer):
    colors = []
    for index, surface in enumerate(BUILT_IN_SURFACES):
        renderer.load(
            plane(100, 100, surface=index, solid=not surface.boost), surfaces=BUILT_IN_SURFACES
        )
        picture = renderer.shot(DOWNWARD)
        assert picture.std(axis=(0, 1))[1 if surface.boost else slice(None)].min() > 3
        colors.append(picture.mean(axis=(0, 1)))
    assert min(np.linalg.norm(a - b) for a, b in combinations(colors, 2)) > 40


def test_there_is_sky_under_a_level_which_cannot_be_taken_for_sand(renderer):
    renderer.load()
    red, _, blue = renderer.shot(DOWNWARD).mean(axis=(0, 1))
    assert blue > red + 60


def test_a_gyms_own_surface_has_its_own_colour(renderer):
    grass = Surface("grass", "dirt", color=GREEN)
    renderer.load(plane(100, 100, surface=4), surfaces=(*RESERVED_SURFACES, grass))
    red, green, _ = renderer.shot(DOWNWARD).mean(axis=(0, 1))
    assert green > 3 * red


@pytest.mark.parametrize("tilt_deg", [0, 17])
@pytest.mark.parametrize("height_m", [0.5, 3, 150])
@pytest.mark.parametrize("sizes", [(40_000, 900), (900, 40_000), (300, 300)])
def test_the_later_of_two_coplanar_pieces_hides_the_earlier(renderer, sizes, height_m, tilt_deg):
    first, second = (
        Piece("plane", turned(shapes.plane(size, size), (tilt_deg, 0, 0)), color=color)
        for size, color in zip(sizes, (RED, GREEN), strict=True)
    )
    view = looking((-100, 0, height_m), (0, 0, 0))
    renderer.load(second)
    alone = renderer.shot(view)
    covered = alone[..., 1] > alone[..., 0] + 40
    covered &= alone[..., 1] > alone[..., 2] + 40
    renderer.load(first, second)
    assert covered.mean() > 0.2
    assert not changed(alone, renderer.shot(view))[covered].any()


def test_a_marking_does_not_show_through_a_thin_slab_above_it(renderer):
    slab = Piece("box", moved(shapes.box(6, 6, 0.02), (0, 0, 0.01)), color=GREEN)
    marks = [plane(4, 4, color=(0.9, 0.1, i / 100)) for i in range(12)]
    renderer.load(slab, plane(100, 100), *marks)
    red, green, _ = around(renderer.shot(DOWNWARD), DOWNWARD, (0, 0, 0), reach=8)
    assert green > 3 * red


def test_the_picture_is_the_same_200_km_from_the_origin(renderer):
    def shot_at(x_m):
        block = Piece("box", moved(shapes.box(8, 4, 2), (x_m + 6, 3, 1)), color=RED)
        renderer.load(plane(40_000, 40_000, (x_m, 0, 0), surface=3), block)
        view = looking((x_m - 5.003, 0.3, 2), (x_m, 0, 0.5))
        return renderer.shot(view, posed((x_m + 0.004, 0, 0), yaw_deg=20))

    assert changed(shot_at(0), shot_at(256 * 800), by=16).mean() < 0.004


def test_the_pattern_stays_put_at_the_far_end_of_a_huge_plane(renderer):
    middle = renderer.shot(looking((-5, 0.3, 1), (0, 0, 0)))
    far = renderer.shot(looking((256 * 70 - 5, 0.3, 1), (256 * 70, 0, 0)))
    assert changed(middle, far, by=4).mean() < 0.01


def test_a_piece_casts_a_shadow_away_from_the_sun(renderer):
    view = looking((0, -10, 25), (0, 0, 0))
    renderer.load(plane(500, 500))
    bare = renderer.shot(view)
    renderer.load(plane(500, 500), plane(4, 4, (-5, 5, 5)))
    shaded = renderer.shot(view)
    assert around(shaded, view, (-0.5, 0.7, 0))[0] < 0.65 * around(bare, view, (-0.5, 0.7, 0))[0]
    assert around(shaded, view, (6, 0, 0)) == pytest.approx(around(bare, view, (6, 0, 0)), abs=1)


def test_a_gym_without_pieces_shows_the_car_in_the_sky(renderer):
    renderer.load()
    assert changed(renderer.shot(DOWNWARD), renderer.shot(DOWNWARD, posed())).mean() > 0.03


@given(st.floats(600, 2e6), st.floats(600, 2e6), st.floats(-0.5, 0.5), st.floats(-0.5, 0.5))
def test_splitting_keeps_the_area_and_leaves_few_triangles_all_small_nearby(length, width, x, y):
    focus = np.array([x * length, y * width, 2.0])
    split = split_around(triangles_of([plane(length, width)], BUILT_IN_SURFACES), focus)
    a, b, c = split.positions[split.faces].transpose(1, 0, 2)
    assert np.cross(b - a, c - a)[:, 2].sum() / 2 == pytest.approx(length * width)
    assert len(a) < 3000
    away = np.linalg.norm((a + b) / 2 - focus, axis=1)
    assert (np.linalg.norm(b - a, axis=1) <= np.maximum(away, LONGEST_EDGE_M)).all()
