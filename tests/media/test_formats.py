from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carsim import InputError
from carsim.media.formats import FORMATS, plan_video
from carsim.units import TICK_HZ


@given(st.text(max_size=12) | st.builds("{}x{}".format, *[st.integers(-9, 5000)] * 2))
def test_any_size_is_refused_by_name_or_can_be_encoded(text):
    try:
        video = plan_video(Path("v.mp4"), text)
    except InputError as error:
        assert str(error).startswith("--size: ")
    else:
        assert all(64 <= side <= 4096 and side % 2 == 0 for side in video.size)


def test_options_are_read_as_people_type_them():
    video = plan_video(Path("V.GIF"), " 321 × 200 ", None, "Bonnet")
    assert (video.size, video.fps, video.camera) == ((321, 200), 20, "bonnet")


def test_every_rate_keeps_exact_time():
    assert all(TICK_HZ % rate == 0 for kind in FORMATS.values() for rate in kind.rates)
    assert all(100 % rate == 0 for rate in FORMATS[".gif"].rates)


def test_a_gif_lasts_two_minutes_and_no_more():
    video = plan_video(Path("v.gif"))
    video.check_length(120 * TICK_HZ, "")
    with pytest.raises(InputError, match=r"at most 120 s.*Cut it"):
        video.check_length(120 * TICK_HZ + 1, "Cut it.")
