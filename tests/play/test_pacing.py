import pytest
from hypothesis import given
from hypothesis import strategies as st

from carsim.play.pacing import MAX_CATCH_UP_S, SLOW_MOTION, Pacer
from carsim.units import TICK_HZ


@given(st.lists(st.floats(0.0, MAX_CATCH_UP_S), min_size=1, max_size=200))
def test_the_moment_drawn_keeps_to_the_clock_however_frames_fall(frames_s):
    pacer = Pacer()
    ticks = sum(pacer.ticks(frame_s) for frame_s in frames_s)
    assert 0.0 <= pacer.share < 1.0
    assert ticks - 1 + pacer.share == pytest.approx(sum(frames_s) * TICK_HZ, abs=1e-9)


def test_a_stall_is_caught_up_only_to_the_cap_and_leaves_no_debt():
    pacer = Pacer()
    pacer.ticks(0.0)
    assert pacer.ticks(60.0) == MAX_CATCH_UP_S * TICK_HZ
    assert pacer.ticks(0.0) == 0


def test_slow_motion_runs_its_share_of_the_ticks():
    pacer = Pacer()
    pacer.ticks(0.0)
    pacer.toggle_slow_motion()
    assert sum(pacer.ticks(1 / 64) for _ in range(64)) == SLOW_MOTION * TICK_HZ


def test_a_pause_runs_no_ticks_and_owes_none_afterwards():
    pacer = Pacer()
    pacer.toggle_pause()
    assert [pacer.ticks(0.1) for _ in range(5)] == [0] * 5
    pacer.toggle_pause()
    assert pacer.ticks(0.0) == 1
    assert pacer.share == 0.0  # the same picture as in the pause


def test_single_tick_pauses_and_runs_one_tick_for_each_press():
    pacer = Pacer()
    pacer.single_tick()
    pacer.single_tick()
    assert (pacer.ticks(0.1), pacer.ticks(0.1), pacer.share) == (2, 0, 1.0)
