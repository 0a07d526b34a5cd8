import pytest

from carsim.car.tune import load_tune, presets
from carsim.car.warnings import rests_on_stops
from carsim.units import GRAVITY


@pytest.mark.parametrize(
    ("changes", "gravity_mps2", "rests"),
    [
        # The sag is g / (2πf)², which is 0.25 m at 0.997 Hz.
        ({"suspension.frequency_hz": 0.99}, GRAVITY, True),
        ({"suspension.frequency_hz": 1.01}, GRAVITY, False),
        ({"suspension.frequency_hz": 0.9}, 1.62, False),
        ({"suspension.frequency_hz": 0.9, "suspension.travel_m": 0.4}, GRAVITY, False),
        ({"body.gravity_scale": 4}, GRAVITY, True),
        ({"rear.spring": 0.25}, GRAVITY, True),
        ({"rear.travel": 0.3}, GRAVITY, True),
    ],
)
def test_a_car_rests_on_its_stops_once_an_axle_sags_by_its_travel(changes, gravity_mps2, rests):
    assert rests_on_stops(load_tune().changed(changes), gravity_mps2) is rests


def test_no_preset_rests_on_its_stops():
    assert not any(rests_on_stops(load_tune(path), GRAVITY) for path in presets().values())
