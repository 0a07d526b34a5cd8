import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from carsim.drivers.pid import PID, Gains, control
from carsim.units import TICK_HZ, TICK_S


def outputs(gains, targets, measurements, limit=1e9):
    pid = np.zeros(1, PID).view(np.recarray)[0]
    pairs = np.broadcast(targets, measurements)
    return np.array([control(pid, gains, *pair, -limit, limit) for pair in pairs])


def test_the_output_is_the_sum_of_the_three_terms():
    measured = 0.5 * np.arange(1, TICK_HZ + 1) * TICK_S
    assert outputs(Gains(2, 3, 4), measured + 1, measured)[-1] == pytest.approx(2 + 3 - 4 * 0.5)


@given(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=30), st.floats(0, 100))
def test_the_output_never_leaves_its_limits(measurements, gain):
    assert np.abs(outputs(Gains(gain, gain, gain), 0, measurements, limit=2)).max() <= 2


def test_time_spent_at_a_limit_winds_nothing_up():
    seen = outputs(Gains(1, 5), [10] * 600 + [-0.5], 0, limit=1)
    assert seen[-2] == 1
    assert seen[-1] == pytest.approx(-0.5, abs=0.03)


def test_the_integral_alone_can_bring_the_output_to_its_limit():
    assert outputs(Gains(0, 7), [1] * TICK_HZ, 0, limit=1)[-1] == 1


def test_neither_the_first_measurement_nor_a_new_target_kicks_the_derivative():
    assert not outputs(Gains(0, 0, 1), [0, 0, 100, 100], 50).any()


def test_the_filter_spreads_a_jump_in_the_measurement_over_its_time_constant():
    seen = outputs(Gains(0, 0, 1, filter_s=0.5), 0, [0] + [-1] * TICK_HZ)
    assert seen[1] == pytest.approx(1 / 0.5, rel=0.02)
    assert seen[61] == pytest.approx(seen[1] / np.e, rel=0.02)


def test_the_output_holds_for_a_period_and_the_integral_keeps_its_rate():
    seen = outputs(Gains(0, 1, period_s=0.1), [1] * TICK_HZ, 0)
    assert seen == pytest.approx(np.repeat(np.arange(1, 11) / 10, 12))
