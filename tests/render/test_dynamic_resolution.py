import math
from itertools import accumulate, pairwise

import pytest

from carsim.render.dynamic_resolution import FRAMES, DynamicResolution
from carsim.render.quality import HIGH, LOW, QUALITIES


def steps_after(frames_s, steps=2):
    dynamic_resolution, seen = DynamicResolution(), []
    for now_s in accumulate(frames_s, initial=0.0):
        dynamic_resolution.follow(now_s, steps, LOW.slow_fps)
        seen.append(dynamic_resolution.step)
    return seen[FRAMES::FRAMES]


def test_slow_frames_step_down_as_far_as_there_are_steps_and_quick_ones_step_back():
    assert steps_after([1 / 25] * 3 * FRAMES + [1 / 60] * 3 * FRAMES) == [1, 2, 2, 1, 0, 0]
    assert steps_after([1 / 25] * FRAMES, steps=0) == [0]


def test_neither_a_hitch_nor_a_fair_rate_moves_it():
    assert steps_after([2.0] + [1 / 60] * (FRAMES - 1)) == [0]
    assert steps_after([1 / 25] * FRAMES + [1 / 37] * 2 * FRAMES) == [1, 1, 1]


def frames_of(quality, size, pixels_per_s, seconds):
    """Each frame's time and resolution, where pixels are all that costs, on a 60 Hz display."""
    dynamic_resolution, resolutions = DynamicResolution(), quality.resolutions(*size)
    now_s, frames = 0.0, []
    while now_s < seconds:
        dynamic_resolution.follow(now_s, len(resolutions) - 1, quality.slow_fps)
        resolution = resolutions[dynamic_resolution.step]
        frame_s = math.ceil(60 * math.prod(size) * resolution**2 / pixels_per_s) / 60
        frames.append((frame_s, resolution))
        now_s += frame_s
    return frames


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080), (3840, 2160)])
@pytest.mark.parametrize("pixels_per_s", [20e6, 70e6, 150e6])
@pytest.mark.parametrize("quality", QUALITIES.values(), ids=QUALITIES)
def test_every_quality_settles_on_the_finest_step_that_keeps_up(quality, size, pixels_per_s):
    frames = frames_of(quality, size, pixels_per_s, 90)[-3000:]
    fits = [r for r in quality.resolutions(*size) if 60 * math.prod(size) * r**2 <= pixels_per_s]
    assert sum(resolution == fits[0] for _, resolution in frames) > 0.98 * len(frames)


def test_high_gives_up_supersampling_first_and_every_step_is_coarser():
    resolutions = HIGH.resolutions(1280, 720)
    assert resolutions[:2] == [2.0, 1.0] and resolutions[-1] == 0.5
    assert all(finer > coarser for finer, coarser in pairwise(resolutions))
    assert LOW.resolutions(640, 360) == [1.0]
