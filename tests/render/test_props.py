"""Props in the picture."""

import numpy as np
import pytest
from pytest import approx

from carsim.render.interpolation import props_between
from carsim.render.palette import SUN
from carsim.render.quality import QUALITIES
from carsim.render.space import axes, rotated
from carsim.sim.prop_state import placed_records
from carsim.units import TICK_S
from carsim.world.meshes import quaternion_of
from tests.render.scenes import SHAPES, around, changed, looking, plane, posed, prop

FLOOR = plane(900, 900)
VIEW = looking((0, -7, 3), (0, 0, 1))


def is_green(colors):
    return colors[..., 1] > 2 * colors[..., 0]


@pytest.mark.parametrize("kind", SHAPES)
def test_each_is_drawn_at_its_own_size_where_its_record_has_it(renderer, kind):
    props = (prop(kind, (-2, 0, 1)), prop(kind, (2, 0, 1), 2.0))
    renderer.load(FLOOR, props=props)
    left, right = (half.sum() for half in np.hsplit(is_green(renderer.shot(VIEW)), 2))
    assert left > 150 and right / left == approx(4, rel=0.2)
    states = placed_records(props)
    states["position"] = (0, 0, 1), (0, -30, 1)
    renderer.scene.pose_props(states)
    assert np.nonzero(is_green(renderer.shot(VIEW)))[1].mean() == approx(160, abs=2)


@pytest.mark.parametrize("turn_deg", [(40, 0, 0), (0, 40, 0), (0, 0, 40)])
def test_a_ball_is_seen_to_turn_about_any_axis(renderer, turn_deg):
    ball = prop("ball", (0, 0, 1), 2.0)
    renderer.load(FLOOR, props=(ball,))
    before, states = renderer.shot(VIEW), placed_records([ball])
    states["orientation"] = quaternion_of(turn_deg)
    renderer.scene.pose_props(states)
    assert changed(before, renderer.shot(VIEW), 60).sum() > 0.5 * is_green(before).sum()


@pytest.mark.parametrize("quality", QUALITIES.values(), ids=QUALITIES)
def test_the_shadow_moves_with_a_prop_at_every_quality(renderer, quality):
    crate, usual = prop("box", (0, 0, 2)), renderer.scene.quality
    renderer.load(FLOOR, props=(crate,))
    states = placed_records([crate])
    spots = [np.array([x, 0, 2]) - SUN * 2 / SUN[2] for x in (-3, 0)]
    states["position"][0, 0] = -3
    renderer.scene.pose_props(states)
    renderer.scene.quality = quality
    try:
        first = renderer.shot(VIEW)
        renderer.scene.pose_props(placed_records([crate]))
        second = renderer.shot(VIEW)
    finally:
        renderer.scene.quality = usual
    for spot, shaded, lit in zip(spots, (first, second), (second, first), strict=True):
        assert around(shaded, VIEW, spot)[0] < 0.65 * around(lit, VIEW, spot)[0]


def test_the_next_gym_has_neither_the_props_nor_their_shadows(renderer):
    renderer.load(FLOOR)
    bare = renderer.shot(VIEW)
    renderer.load(FLOOR, props=(prop("box", (0, 0, 2)),))
    assert changed(bare, renderer.shot(VIEW)).any()
    renderer.load(FLOOR)
    assert np.array_equal(renderer.shot(VIEW), bare)


def test_a_crate_before_the_camera_does_not_hide_the_car(renderer):
    view = looking((-6.4, 0, 2.6), (0, 0, 1.5))
    renderer.load(FLOOR, props=(prop("box", (-4, 0, 2)),))
    assert is_green(around(renderer.shot(view), view, (0, 0, 1)))
    assert not is_green(renderer.shot(view, posed())).any()


@pytest.mark.parametrize("share", [0.0, 0.3, 1.0])
def test_between_two_ticks_a_prop_is_part_of_the_way(share):
    states = placed_records([prop("box", (5, 0, 1))] * 2)
    states["orientation"], states["moving"][0] = quaternion_of((10, 20, 30)), True
    states["velocity"][0], states["spin"][0] = (24, 0, -12), (0, 30, 40)
    drawn = props_between(states, posed(tick=7), posed(tick=8), share)
    back_s = (1 - share) * TICK_S
    assert drawn["position"][0] == approx([5 - 24 * back_s, 0, 1 + 12 * back_s])
    axis, frame = np.array([0, 0.6, 0.8]), axes(states["orientation"][0])
    expected = np.array([rotated(each, axis, -50 * back_s) for each in frame])
    assert axes(drawn["orientation"][0]) == approx(expected)
    assert drawn[1] == states[1] and states["position"][0, 0] == 5
    assert props_between(states, posed(tick=8), posed(tick=8), share) is states
