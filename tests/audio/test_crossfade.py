import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from carsim.audio.curves import CURVES, Curves
from carsim.audio.packs.crossfade import Crossfade
from carsim.errors import InputError

loads = st.sampled_from(["on", "off", "mid", "both"]) | st.floats(0, 1)


@given(
    layers=st.lists(st.tuples(st.floats(300, 16_000), loads), min_size=1),
    rpm=st.floats(0, 16_000),
    load=st.floats(0, 1),
)
def test_the_weights_of_a_stack_add_up_to_one(layers, rpm, load):
    weights = Crossfade(*zip(*layers, strict=True), stacks=[0] * len(layers)).weights(rpm, load)
    assert sum(weights.values()) == approx(1)
    assert min(weights.values()) > 0


def test_a_load_plays_the_two_layers_around_it():
    fade = Crossfade([2000] * 4, ["off", 0.2, "mid", "on"])
    assert fade.weights(2000, 0.2) == {1: 1}
    assert fade.weights(2000, 0.3) == approx({1: 2 / 3, 2: 1 / 3})
    assert fade.weights(2000, 0.75) == approx({2: 0.5, 3: 0.5})


def test_a_middle_load_at_one_rpm_gives_way_smoothly_at_others():
    fade = Crossfade([2000, 2000, 2000, 6000, 6000], ["off", "mid", "on", "off", "on"])
    assert fade.weights(2000, 0.5) == {1: 1}
    assert fade.weights(6000, 0.5) == approx({3: 0.5, 4: 0.5})
    middle = [fade.weights(rpm, 0.5).get(1, 0) for rpm in range(2000, 6000, 10)]
    assert np.abs(np.diff(middle)).max() < 0.04


def test_layers_at_one_rpm_sound_together_and_only_around_it():
    fade = Crossfade([2000, 2000, 4000, 4000, 8000], ["both"] * 5)
    assert fade.weights(2000, 1) == {0: 1, 1: 1}
    assert fade.weights(2000 * 2**0.5, 1) == approx(dict.fromkeys(range(4), 0.5))
    assert fade.weights(8000, 1) == {4: 1}


def test_the_curve_shapes_the_fade():
    late = Crossfade([2000, 8000], ["both"] * 2, curve=((0.5, 0.0), (1.0, 1.0)))
    assert late.weights(4000, 1) == {0: 1}
    assert late.weights(4000 * 2**0.5, 1) == approx({0: 0.5, 1: 0.5})


def test_every_default_curve_may_be_written_in_a_pack():
    table = {name: [list(point) for point in kind.default] for name, kind in CURVES.items()}
    curves = Curves.read(table, "pack")
    assert all(curves.points(name) == Curves().points(name) for name in Curves.model_fields)


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ([0, 1], r"such as \[\[0, -5\], \[1, 0\]\]"),
        ([[0, "loud"]], "list of up to 32 points"),
        ([[0, 0], [1, 40]], "40 in point 2 must be from -60 to 12"),
        ([[0, float("nan")]], "nan in point 1"),
        ([[0.5, 0], [0.5, 1]], "point 2 must have a higher load"),
    ],
)
def test_a_faulty_curve_is_named_with_its_cause(points, cause):
    with pytest.raises(InputError, match=f'pack: "load_db".*{cause}'):
        Curves.read({"load_db": points}, "pack")
