from math import atan, degrees

import pytest

from carsim import Controls, Simulation
from carsim.drivers.cruise import Cruise
from carsim.errors import InputError
from carsim.units import KMH_PER_MPS, TICK_HZ

PRESETS = ("arcade", "realistic", "drift", "stunt")


def slope(folder, grade, surface="asphalt"):
    (folder / "slope.toml").write_text(
        f'[[piece]]\ntype = "plane"\nsize = [6000, 500]\nsurface = "{surface}"\n'
        f"rotation_deg = [0, {-degrees(atan(grade))}, 0]\n"
    )
    return folder / "slope.toml"


def speeds(sim, cruise, seconds):
    seen = []
    for _ in range(seconds * TICK_HZ):
        sim.step(cruise.controls(sim))
        seen.append(sim.cars["speed_mps"][0])
    return seen


@pytest.mark.parametrize("car", PRESETS)
@pytest.mark.parametrize("grade", [0.1, -0.1])
@pytest.mark.parametrize("kmh", [30, 110])
def test_cruise_holds_within_one_kmh_on_a_ten_percent_grade(tmp_path, car, grade, kmh):
    with Simulation(slope(tmp_path, grade), car) as sim:
        seen = speeds(sim, Cruise(kmh / KMH_PER_MPS), 30)
    assert max(abs(speed * KMH_PER_MPS - kmh) for speed in seen[20 * TICK_HZ :]) < 1
    assert max(seen) * KMH_PER_MPS < kmh + 3


def test_the_integral_makes_up_for_resistance_that_the_tune_does_not_tell_of(tmp_path):
    overrides = {"drivetrain.rolling_resistance": 0.1}
    with Simulation(slope(tmp_path, 0.1, "dirt"), overrides=overrides) as sim:
        assert speeds(sim, Cruise(15), 30)[-1] == pytest.approx(15, abs=0.01)


def test_cruise_replaces_the_pedals_and_leaves_the_rest():
    with Simulation("flat") as sim:
        held = Cruise(20).hold(sim, Controls(-1, 1, 0.5, 0.25, 0.1, 0.2, 0.3))
    assert held == pytest.approx(Controls(1, 0, 0.5, 0.25, 0.1, 0.2, 0.3))


def test_a_speed_of_zero_stops_the_car_on_a_slope(tmp_path):
    with Simulation(slope(tmp_path, -0.1)) as sim:
        speeds(sim, cruise := Cruise(20), 5)
        cruise.speed_mps = 0
        assert speeds(sim, cruise, 6)[-1] < 0.01


@pytest.mark.parametrize("speed", [-1, float("nan"), float("inf")])
def test_an_impossible_speed_is_refused(speed):
    with pytest.raises(InputError, match="must be from 0 to 500 m/s"):
        Cruise(speed)


@pytest.mark.parametrize("car", ["kart", "rocket"])
@pytest.mark.parametrize("grade", [0.1, -0.1])
def test_cruise_holds_a_car_with_an_acceleration_curve(tmp_path, car, grade):
    with Simulation(slope(tmp_path, grade), car) as sim:
        seen = speeds(sim, Cruise(8.0), 6)
    assert (max(seen) - 8.0) * KMH_PER_MPS < 3 and abs(seen[-1] - 8.0) * KMH_PER_MPS < 1
