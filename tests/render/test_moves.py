"""Flames, drift sparks, a jump's puff and boost pads."""

import numpy as np
import pytest

from carsim.car.tune import load_tune
from carsim.render.boost_pads import markings
from carsim.world import shapes
from carsim.world.gym import Piece
from carsim.world.meshes import turned
from carsim.world.surfaces import BUILT_IN_SURFACES
from tests.render.scenes import TUNE, WIDTH, changed, looking, plane, posed

SIDE = looking((0, -9, 1), (0, 0, 0.5), fov_deg=40)


@pytest.mark.parametrize("car", ["arcade", "kart", "rocket"])
@pytest.mark.parametrize("field", ["boosting", "burst_s"])
def test_a_boost_or_a_burst_has_flames_behind_the_car(renderer, car, field):
    tune = load_tune(car)
    view = looking((0, -2.5 * tune.number("body.length_m"), 0.5), (0, 0, 0.3), fov_deg=40)
    off, on = (renderer.shot(view, posed(tune=tune, **{field: n}), tune) for n in (0, 1))
    flame = changed(off, on)
    assert flame[:, : WIDTH // 2].sum() > 100 and not flame[:, WIDTH // 2 :].any()
    red, _, blue = on[flame].mean(axis=0)
    assert red > blue + 30


@pytest.mark.parametrize(("level", "weakest"), [(1, 0), (2, 2), (3, 1)])
def test_a_drifts_sparks_are_blue_then_orange_then_purple(renderer, level, weakest):
    bare = renderer.shot(SIDE)
    for tick in range(0, 40, 4):
        renderer.scene.track(posed(tick=tick, drift_level=level), TUNE)
    picture = renderer.shot(SIDE)
    sparks = changed(bare, picture, by=60)
    assert sparks.sum() > 30 and picture[sparks].mean(axis=0).argmin() == weakest


@pytest.mark.parametrize(("ticks", "hops", "puffs"), [(8, 4, True), (8, 3, False), (40, 4, False)])
def test_a_new_hop_raises_a_puff_but_seeking_past_one_does_not(renderer, ticks, hops, puffs):
    renderer.scene.track(posed(tick=999), TUNE)
    bare = renderer.shot(SIDE)
    renderer.scene.track(posed(tick=0, hops=3), TUNE)
    renderer.scene.track(posed(tick=ticks, hops=hops), TUNE)
    assert (changed(bare, renderer.shot(SIDE)).sum() > 100) == puffs


def test_each_loose_surface_and_a_pad_throws_up_its_own_colour(renderer):
    colors = {}
    for number, surface in enumerate(BUILT_IN_SURFACES):
        renderer.load(plane(99, 99, color=(0, 0, 0)), surfaces=BUILT_IN_SURFACES)
        bare = renderer.shot(SIDE)
        for tick in range(0, 40, 4):
            renderer.scene.track(posed(tick=tick, velocity=(12, 0, 0), surface=number), TUNE)
        picture = renderer.shot(SIDE)
        if (dust := changed(bare, picture, by=25)).sum() > 20:
            red, green, blue = picture[dust].mean(axis=0)
            colors[surface.name] = green / red, blue / red
    assert sorted(colors) == ["boost", "dirt", "grass", "sand"]
    assert colors["grass"][0] > 1 > colors["sand"][0] > colors["dirt"][0]
    assert colors["boost"][1] < 0.7 * colors["dirt"][1]


def test_a_pad_shows_bright_arrows_on_a_dark_bed(renderer):
    view, boost = looking((0, -0.1, 5), (0, 0, 0)), [s.boost for s in BUILT_IN_SURFACES].index(True)
    renderer.load(plane(99, 99), plane(8, 4, surface=boost), surfaces=BUILT_IN_SURFACES)
    green = renderer.shot(view)[90, 50:270, 1]
    assert np.abs(np.diff((green > 200).astype(int))).sum() >= 6 and green.min() < 50


@pytest.mark.parametrize("yaw_deg", [0, 130])
@pytest.mark.parametrize(
    ("kind", "mesh"),
    [
        ("plane", shapes.plane(3, 6)),
        ("box", shapes.box(3, 6, 0.1)),
        ("ramp", shapes.ramp(3, 6, 1, 0, 0, 0)),
    ],
)
def test_arrows_point_the_way_that_a_piece_is_entered(kind, mesh, yaw_deg):
    _, arrows = markings(Piece(kind, turned(mesh, (0, 0, yaw_deg))))
    corners = turned(arrows.mesh, (0, 0, -yaw_deg)).vertices
    assert corners[corners[:, 0].argmax(), 1] == pytest.approx(0)
    assert abs(corners[corners[:, 0].argmin(), 1]) > 2 and (arrows.mesh.normals[:, 2] > 0).all()
