import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from carsim.render.interpolation import between
from carsim.render.space import axes
from carsim.units import TICK_S
from tests.render.scenes import TUNE, posed, scaled


@given(st.floats(0, 1), st.floats(-180, 180), st.sampled_from([1, -1]))
def test_position_and_heading_move_evenly_whichever_sign_the_quaternion_has(share, yaw, sign):
    before, after = posed((0, 0, 0), yaw), posed((2, 0, 0), yaw + 4)
    after["orientation"] *= sign
    kept = after.tobytes()
    (car,) = between(before, after, share, TUNE)
    assert car["position"][0] == approx(2 * share)
    expected = axes(posed(yaw_deg=yaw + 4 * share)["orientation"][0])
    assert axes(car["orientation"]) == approx(expected, abs=1e-4)
    assert after.tobytes() == kept


@given(st.floats(-150, 150), st.floats(0, 6.28), st.sampled_from([0.1, 1.0, 3.0]))
def test_a_wheel_turns_the_way_it_rolls_at_any_speed_and_size(rim_mps, start, scale):
    tune = scaled(scale).changed({"rear.wheel_radius": 1.5})
    step = rim_mps * TICK_S / (0.34 * scale * np.array([1, 1, 1.5, 1.5]))
    after = posed(turn_rad=(start + step) % math.tau, rim_mps=rim_mps)
    turn = between(posed(turn_rad=start), after, 0.5, tune)["wheels"]["turn_rad"][0]
    assert np.exp(1j * (turn - start - step / 2)) == approx(1, abs=1e-9)


def test_only_the_car_that_was_placed_jumps():
    before = np.concatenate([posed(), posed()])
    after = np.concatenate([posed((8, 0, 0), placements=1), posed((8, 0, 0))])
    assert between(before, after, 0.25, TUNE)["position"][:, 0] == approx([8, 2])
