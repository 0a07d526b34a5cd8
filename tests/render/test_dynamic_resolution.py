from itertools import accumulate

from carsim.render.dynamic_resolution import FRAMES, DynamicResolution


def steps_after(frames_s, steps=2):
    dynamic_resolution, seen = DynamicResolution(), []
    for now_s in accumulate(frames_s, initial=0.0):
        dynamic_resolution.follow(now_s, steps)
        seen.append(dynamic_resolution.step)
    return seen[FRAMES::FRAMES]


def test_slow_frames_step_down_as_far_as_there_are_steps_and_quick_ones_step_back():
    assert steps_after([1 / 25] * 3 * FRAMES + [1 / 60] * 3 * FRAMES) == [1, 2, 2, 1, 0, 0]
    assert steps_after([1 / 25] * FRAMES, steps=0) == [0]


def test_neither_a_hitch_nor_a_fair_rate_moves_it():
    assert steps_after([2.0] + [1 / 60] * (FRAMES - 1)) == [0]
    assert steps_after([1 / 25] * FRAMES + [1 / 37] * 2 * FRAMES) == [1, 1, 1]
