import pytest

from carsim.app.hud.segments import LIT
from carsim.app.hud.speedometer import readout


@pytest.mark.parametrize(
    ("speed_mps", "gear", "figures"),
    [
        (0.0, 1, ("  0", "1")),
        (27.78, 3, ("100", "3")),
        (5, -1, (" 18", "r")),
        (400, 9, ("999", "9")),
    ],
)
def test_the_speedometer_reads_kmh_and_the_gear(car, speed_mps, gear, figures):
    car["speed_mps"], car["gear"] = speed_mps, gear
    assert readout(car) == figures
    assert set("".join(figures)) <= set(LIT)


def test_each_digit_lights_its_own_pattern_with_the_usual_number_of_segments():
    assert len(set(LIT.values())) == len(LIT)
    assert [len(LIT[str(digit)]) for digit in range(10)] == [6, 2, 5, 5, 4, 5, 6, 3, 7, 6]
