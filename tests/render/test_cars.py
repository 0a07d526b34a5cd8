from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from carsim.car.tune import load_tune, presets
from carsim.render.overlay import LEGEND
from carsim.render.palette import SUN
from tests.render.scenes import TUNE, around, changed, looking, pixel_of, plane, posed

SIDE = looking((0, 6, 0.6), (0, 0, 0.6), fov_deg=30)
BEHIND = looking((-6, 0, 1), (0, 0, 0.7), fov_deg=25)
ABOVE = looking((0, -1, 25), (0, 0, 0))
DOOR = (0.1, 0.9, 0.55)


def test_each_preset_has_its_own_colour(renderer):
    coupes = (replace(load_tune(car), values=TUNE.values) for car in presets())
    colors = [around(renderer.shot(SIDE, posed(), tune), SIDE, DOOR) for tune in coupes]
    assert min(np.linalg.norm(a - b) for a, b in combinations(colors, 2)) > 60


def test_several_cars_have_their_own_colours_and_shadows(renderer):
    places = [(x, y, 0) for x in (-12, -4, 4, 12) for y in (-4, 4)]
    bare = renderer.shot(ABOVE)
    picture = renderer.shot(ABOVE, np.concatenate([posed(place) for place in places]))
    roofs = [around(picture, ABOVE, np.add(place, (1.3, 0.55, 0.85)), 0) for place in places]
    assert min(np.linalg.norm(a - b) for a, b in combinations(roofs[:7], 2)) > 40
    for place in places:
        beside = np.add(place, (0.6, -1.35, 0))
        assert around(picture, ABOVE, beside, 0)[0] < 0.75 * around(bare, ABOVE, beside, 0)[0]


def test_braking_lights_the_tail_lamps(renderer):
    lamp = (-2.12, 0.55, 0.715)
    off, on = (around(renderer.shot(BEHIND, posed(brake=b)), BEHIND, lamp) for b in (0, 1))
    assert on[0] > 245 and on.sum() > off.sum() + 150


@pytest.mark.parametrize(
    ("field", "value"), [("turn_rad", 0.6), ("steer_deg", 25), ("compression_m", 0.2)]
)
def test_a_wheel_spins_steers_and_follows_the_suspension_alone(renderer, field, value):
    cars = posed()
    before = renderer.shot(SIDE, cars)
    cars["wheels"][field][0, 0] = value
    columns = np.nonzero(changed(before, renderer.shot(SIDE, cars)))[1]
    hub, _ = pixel_of(SIDE, np.array([1.3, 0.9, 0.34]), 320, 180)
    assert len(columns) > 150
    assert np.abs(columns - hub).max() < 36


def test_a_wheel_steered_left_points_left(renderer):
    view = looking((1.25, 0.8, -4), (1.3, 0.8, 0), fov_deg=20)
    renderer.load()
    picture = renderer.shot(view, posed(steer_deg=35))
    bare = renderer.shot(view)
    left_ahead, left_behind = (1.5, 1.07, 0.34), (1.1, 1.07, 0.34)
    assert around(picture, view, left_ahead).max() < 70
    assert around(picture, view, left_behind) == pytest.approx(around(bare, view, left_behind))


@pytest.mark.parametrize("height_m", [3, 8])
def test_the_shadow_moves_away_from_a_car_as_it_rises(renderer, height_m):
    cars = posed((0, 0, height_m), grounded=0, contact=0)
    spot = cars["position"][0] - SUN * (cars["position"][0, 2] / SUN[2])
    bare, picture = renderer.shot(ABOVE), renderer.shot(ABOVE, cars)
    assert around(picture, ABOVE, spot)[0] < 0.65 * around(bare, ABOVE, spot)[0]
    beyond = spot + np.array([0, -2.5, 0])
    assert around(picture, ABOVE, beyond) == pytest.approx(around(bare, ABOVE, beyond), abs=1)


def slide(renderer, **fields):
    """Slides along x from -10 m to 10 m, and returns the last state."""
    for tick in range(0, 121, 4):
        cars = posed((tick / 6 - 10, 0, 0), velocity=(20, 0, 0), tick=tick, **fields)
        renderer.scene.track(cars, TUNE)
    return cars


def wait(renderer, seconds):
    renderer.scene.track(posed(tick=120 + 120 * seconds), TUNE)


@pytest.mark.parametrize(("surface", "sign"), [(0, -1), (1, -1), (2, 1), (3, -1)])
def test_sliding_leaves_marks_that_are_dark_but_white_on_ice(renderer, surface, sign):
    view = looking((0, -1, 6), (0, 0, 0))
    renderer.load(plane(99, 99), plane(50, 50, surface=surface))
    bare = renderer.shot(view)
    slide(renderer, slip_mps=10, surface=surface)
    wait(renderer, 5)
    gain = renderer.shot(view) - bare
    assert sign * around(gain, view, (0, 0.8, 0))[0] > 25
    assert not around(gain, view, (0, 0, 0)).any()


def test_gripping_on_asphalt_leaves_nothing(renderer):
    bare = renderer.shot(ABOVE)
    slide(renderer)
    assert np.array_equal(renderer.shot(ABOVE), bare)


def test_no_mark_joins_the_places_before_and_after_a_restart(renderer):
    bare = renderer.shot(ABOVE)
    renderer.scene.track(posed((-4, 0, 0), slip_mps=10), TUNE)
    renderer.scene.track(posed((4, 0, 0), slip_mps=10, placements=1), TUNE)
    assert np.array_equal(renderer.shot(ABOVE), bare)


def test_smoke_hangs_in_a_pause_and_then_clears(renderer):
    bare = renderer.shot(ABOVE)
    last = slide(renderer, slip_mps=10)
    smoky = renderer.shot(ABOVE)
    assert (smoky - bare > 30).all(axis=-1).sum() > 100
    renderer.scene.track(last, TUNE)
    assert np.array_equal(renderer.shot(ABOVE), smoky)
    wait(renderer, 3)
    assert (renderer.shot(ABOVE) <= bare).all()


def test_a_scraping_hull_throws_sparks(renderer):
    view = looking((8, 4, 1), (8, 0, 0.3))
    bare = renderer.shot(view)
    slide(renderer, scraping=1)
    picture = renderer.shot(view)
    assert (changed(bare, picture) & (picture[..., 0] > picture[..., 2] + 60)).sum() > 10


def test_the_oldest_marks_make_room_for_new_ones(renderer):
    bare = renderer.shot(ABOVE)
    slide(renderer, slip_mps=10)
    for step in range(700):
        renderer.scene.track(posed((step, 500, 0), slip_mps=10, tick=999), TUNE)
    assert np.array_equal(renderer.shot(ABOVE), bare)


def test_the_overlay_shows_forces_and_each_wheels_state_in_the_legends_colours(renderer):
    view = looking((-3, -2, 3), (0, 0, 0.4))
    cars = posed(
        velocity=(20, 0, 0), load_n=3000, tire_force_n=(0, 3000, 0),
        sliding=(0, 1, 0, 0), bottomed=(0, 0, 1, 0), contact=(1, 1, 1, 0),
    )  # fmt: skip
    plain, overlaid = (renderer.shot(view, cars, TUNE, overlay) for overlay in (False, True))
    for meaning, color in LEGEND.items():
        rgb = 255 * np.array(color)
        gained = (~changed(overlaid, rgb, by=1)).sum() - (~changed(plain, rgb, by=1)).sum()
        assert gained > 5, meaning


def test_a_cars_shadow_does_not_show_through_a_thin_floor(renderer):
    renderer.load(plane(100, 100))
    below = looking((-3, 1, -6), (0, 0, 0))
    assert changed(renderer.shot(below), renderer.shot(below, posed()), by=2).mean() < 0.005
