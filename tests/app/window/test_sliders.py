import numpy as np
import pytest

from carsim.app.window.sliders import label_of, matching, settled
from carsim.car.parameters import PARAMETERS


def test_both_ends_of_every_slider_survive_single_precision():
    numbers = [declared for declared in PARAMETERS.values() if declared.is_number]
    assert numbers
    for declared in numbers:
        for end in (declared.low, declared.high):
            assert settled(declared, float(np.float32(end))) == end


def test_labels_are_words_without_a_unit_and_differ_within_a_group():
    keys = ("grip.let_go_mps", "air.roll.damping", "camera.fov_deg", "rpm")
    assert list(map(label_of, keys)) == ["Let go", "Roll damping", "Field of view", "RPM"]
    assert len({(key.split(".")[0], label_of(key)) for key in PARAMETERS}) == len(PARAMETERS)


def test_a_slider_gives_no_value_for_nan():
    assert settled(PARAMETERS["grip.sliding"], float("nan")) is None


@pytest.mark.parametrize(
    ("search", "keys"),
    [
        ("", list(PARAMETERS)),
        ("Pitch  AIR", ["air.pitch.efficiency", "air.pitch.damping"]),
        ("floaty", ["suspension.damping_ratio"]),
        ("zzz", []),
    ],
)
def test_search_looks_in_the_keys_and_then_in_the_help(search, keys):
    assert matching(PARAMETERS, search) == keys
