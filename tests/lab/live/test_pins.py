import pytest

from carsim.lab.live.pins import Pins
from carsim.play.notices import Notices

BRAKING, TOP = "braking_100_m", "top_speed_mps"


def test_pins_last_and_two_windows_lose_none_of_each_other_s():
    one, other = Pins(Notices()), Pins(Notices())
    one.toggle(TOP)
    other.toggle(BRAKING)
    assert Pins(Notices()).names == (TOP, BRAKING)
    one.toggle(TOP)
    assert (one.names, Pins(Notices()).names) == ((), (BRAKING,))


def test_a_file_from_an_editor_is_read_and_keeps_its_comment_and_unknown_names(carsim_home):
    path = carsim_home / "metrics.toml"
    path.write_text('\ufeff# mine\r\npinned = [" Braking_100_M", "later_s"]\r\n', "utf-8")
    pins = Pins(Notices())
    pins.toggle(TOP)
    assert pins.names == (BRAKING, TOP)
    assert "# mine" in path.read_text("utf-8") and "later_s" in path.read_text("utf-8")


@pytest.mark.parametrize("text", ["pinned = [", "pinned = 3", "pinned = [[1]]", 'pins = ["a"]'])
def test_a_broken_file_is_named_and_left_alone_and_pins_still_work(text, carsim_home):
    (path := carsim_home / "metrics.toml").write_text(text)
    pins = Pins(notices := Notices())
    assert str(path) in notices.problems["pins"]
    pins.toggle(TOP)
    assert pins.names == (TOP,) and path.read_text() == text
    assert "not saved" in notices.problems["pins"]
