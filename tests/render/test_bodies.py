from itertools import combinations, pairwise

import moderngl
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx

from carsim.car.parameters import PARAMETERS
from carsim.car.size import SIZE_KEYS, Size, contradictions
from carsim.car.tune import load_tune, presets
from carsim.render.bodies.assembly import BODY_SLOT, Finish
from carsim.render.bodies.styles import shape_of
from carsim.render.camera import MODES, Camera, CameraSettings
from carsim.render.car_fit import fit_of
from carsim.render.ghosts import GhostCar
from carsim.render.palette import LIVERIES
from carsim.render.quality import LOW
from carsim.render.trackside import trackside_view
from tests.render.scenes import TUNE, around, changed, looking, posed, scaled

STYLES = PARAMETERS["body.style"].choices
TOY, LORRY = Size(0.4, 0.2, 0.13, 0.25, 0.17, 0.035, 0.03), Size(12, 2.5, 3.6, 7, 2.1, 0.52, 0.4)
SIDE = looking((0, 9, 0.7), (0, 0, 0.7), fov_deg=22)


def rows_of(tune):
    return np.concatenate([batch.vertices for batch in shape_of(fit_of(tune))])


@pytest.mark.parametrize("size", [TOY, Size(), LORRY])
@pytest.mark.parametrize("style", STYLES)
def test_a_body_has_its_cars_size_and_each_wheel_its_own(style, size):
    rear = {"rear.wheel_radius": 1.2, "rear.wheel_width": 1.5}
    rows = rows_of(tune := TUNE.changed({"body.style": style, **size.as_values(), **rear}))
    spans = [np.ptp(rows[rows[:, 7] == slot, :3], axis=0) for slot in (BODY_SLOT, 0, 3)]
    assert spans[0][0] == approx(size.length_m, rel=0.08)
    assert spans[0][1] == approx(size.width_m, rel=0.17)  # with the mirrors
    roof_m = rows[rows[:, 6] == Finish.CABIN, 2].max()
    assert roof_m == approx(fit_of(tune).roof_m, abs=0.08 * size.height_m)
    wheel = np.array([2 * size.wheel_radius_m, size.wheel_width_m, 2 * size.wheel_radius_m])
    assert spans[1] == approx(wheel, rel=0.1) and spans[2] == approx(
        wheel * (1.2, 1.5, 1.2), rel=0.1
    )


@pytest.mark.parametrize("size", [TOY, Size(), Size(wheelbase_m=3.2), Size(wheelbase_m=1.5), LORRY])
@pytest.mark.parametrize("style", ["coupe", "rally", "truck", "rocket"])
def test_an_arch_is_cut_around_each_wheel(style, size):
    rows = rows_of(TUNE.changed({"body.style": style, **size.as_values()}))
    flank = rows[(rows[:, 6] == Finish.BODY) & (rows[:, 1] > 0.3 * size.width_m)]
    radius = size.wheel_radius_m
    for axle in (size.wheelbase_m / 2, -size.wheelbase_m / 2):
        nearest = np.hypot(flank[:, 0] - axle, flank[:, 2] + radius / 3).min()
        assert 1.1 * radius < nearest < 1.3 * radius


SHAPING = (*SIZE_KEYS, "rear.track", "rear.wheel_radius", "suspension.travel_m")


@settings(max_examples=30)
@given(
    st.sampled_from(STYLES),
    st.fixed_dictionaries(
        {}, optional={key: st.floats(PARAMETERS[key].low, PARAMETERS[key].high) for key in SHAPING}
    ),
)
def test_any_size_that_the_sliders_allow_gives_a_sound_mesh(style, values):
    assume(not any(contradictions({**TUNE.values, **values})))
    rows = rows_of(TUNE.changed({"body.style": style, **values}))
    assert np.isfinite(rows).all()
    assert np.linalg.norm(rows[:, 3:6], axis=1) == approx(1, abs=1e-4)


def test_each_style_has_its_own_outline_and_each_preset_a_livery(renderer):
    bare = renderer.shot(SIDE)
    tunes = (TUNE.changed({"body.style": style}) for style in STYLES)
    outlines = [changed(bare, renderer.shot(SIDE, posed(), tune)) for tune in tunes]
    assert min((a != b).sum() for a, b in combinations(outlines, 2)) > 600
    assert LIVERIES.keys() == presets().keys()


def test_the_users_colour_paints_the_body(renderer):
    picture = renderer.shot(SIDE, posed(), TUNE.changed({"body.color": "blue"}))
    red, green, blue = around(picture, SIDE, (0.1, 0.9, 0.55))
    assert blue > 170 and max(red, green) < 60


def test_moving_the_centre_of_mass_leaves_the_car_and_its_shadow_on_their_wheels(renderer):
    view = looking((2, -7, 4), (0, 0, 0))
    tune = TUNE.changed({"body.front_weight": 0.8, "body.mass_height_m": 0.5})
    cars = posed(tune=tune)
    assert cars["position"][0] - posed()["position"][0] == approx((0.78, 0, 0.5))
    assert changed(renderer.shot(view, posed()), renderer.shot(view, cars, tune)).sum() < 10


@pytest.mark.parametrize("camera", [*MODES, "trackside"])
@pytest.mark.parametrize("factor", [0.1, 2.8])
def test_a_car_of_any_size_fills_the_same_part_of_the_picture(renderer, camera, factor):
    renderer.load()
    masks = []
    for tune in (TUNE, scaled(factor)):
        cars, scale = posed(tune=tune), fit_of(tune).scale
        view = Camera(camera).follow(cars[0], 0.0, CameraSettings(), lambda *_: None, tune)
        if camera == "trackside":
            view = trackside_view(np.array([3.0, 8.0, 2.0]) * scale, cars[0], scale)
        masks.append(changed(renderer.shot(view), renderer.shot(view, cars, tune), by=25))
    assert (masks[0] != masks[1]).sum() < 0.05 * masks[0].sum()


@pytest.mark.parametrize("is_low", [False, True])
def test_shadows_marks_and_ghosts_grow_with_the_car(renderer, is_low):
    scene, usual = renderer.scene, renderer.scene.quality
    scene.quality = LOW if is_low else usual
    areas = []
    for factor in (1.0, 0.1, 2.8):
        tune, view = scaled(factor), looking((0, -factor, 14 * factor), (0, 0, 0))
        scene.track(posed(tick=0), tune)
        bare = renderer.shot(view)
        shadow = (renderer.shot(view, posed(tune=tune), tune) < 0.8 * bare).all(axis=-1)
        ghosts = [GhostCar(posed(tune=tune)[0], tune=tune)]
        scene.draw(renderer.screen.framebuffer, view, posed()[:0], TUNE, ghosts=ghosts)
        ghost = changed(bare, renderer.screen.pixels())
        for tick in (*range(1, 30), 900):
            at = (min(tick, 30) - 15) * 0.7 * factor, 0, 0
            scene.track(posed(at, tune=tune, tick=tick, slip_mps=10 * (tick < 30)), tune)
        marks = changed(bare, renderer.shot(view))
        areas.append([shadow.sum(), ghost.sum(), marks.sum()])
    scene.quality = usual
    assert min(areas[0]) > 200
    assert areas[1] == approx(areas[0], rel=0.15) and areas[2] == approx(areas[0], rel=0.15)


def test_a_trucks_links_follow_its_wheel(renderer):
    renderer.load()
    tune, view = load_tune("truck"), looking((12, 0, 0), (0, 0, 0), fov_deg=15)
    cars, bare = posed(tune=tune), renderer.shot(view)
    cars["position"] = 0
    for compression_m, is_low in ((0.0, True), (tune.number("suspension.travel_m"), False)):
        cars["wheels"]["compression_m"] = compression_m
        hub = 1.7, 0.6, -tune.number("suspension.travel_m")
        gain = around(renderer.shot(view, cars, tune) - bare, view, hub)
        assert (np.abs(gain).max() > 40) == is_low


def test_dragging_a_size_slider_shows_at_once_and_leaves_nothing_on_the_gpu(renderer):
    pictures = []
    with pytest.MonkeyPatch.context() as patch:
        made, freed = _watched(patch)
        for step in range(24):
            pictures.append(
                renderer.shot(SIDE, posed(), TUNE.changed({"body.length_m": 3.4 + step / 20}))
            )
            if step == 11:
                halfway = len(made - freed)
    assert all(changed(a, b).any() for a, b in pairwise(pictures))
    assert len(made) > 24 and len(made - freed) <= halfway


def _watched(patch):
    """The buffers and vertex arrays that are made and freed from now on."""
    made, freed = set(), set()

    def make(original):
        return lambda *args, **keys: made.add(each := original(*args, **keys)) or each

    def free(original):
        return lambda each: freed.add(each) or original(each)

    for name in ("buffer", "vertex_array"):
        patch.setattr(moderngl.Context, name, make(getattr(moderngl.Context, name)))
    for kind in (moderngl.Buffer, moderngl.VertexArray):
        patch.setattr(kind, "release", free(kind.release))
    return made, freed
