from math import dist, inf, nan

import pytest

from carsim import Simulation
from carsim.drivers.arrive import Arrive
from carsim.errors import InputError
from carsim.units import TICK_HZ
from tests.drivers.figures import PRESETS


def nearest_pass(folder, surface, car, point, time_s, seconds):
    """When the car was nearest to the point, how near, and its last speed."""
    gym = folder / "plane.toml"
    gym.write_text(f'[[piece]]\ntype = "plane"\nsize = [4000, 4000]\nsurface = "{surface}"\n')
    driver, passes = Arrive(point, time_s), []
    with Simulation(gym, car) as sim:
        for _ in range(seconds * TICK_HZ):
            sim.step(driver.controls(sim))
            passes.append((dist(sim.cars["position"][0, :2], point), sim.tick / TICK_HZ))
        miss_m, at_s = min(passes)
        assert driver.arrived_s == pytest.approx(at_s, abs=0.02)
        return at_s, miss_m, sim.state.speed_mps


@pytest.mark.parametrize("car", PRESETS)
@pytest.mark.parametrize("surface", ["asphalt", "dirt"])
@pytest.mark.parametrize(("point", "time_s"), [((300, 0), 18), ((20, 5), 10), ((-80, 120), 20)])
def test_it_passes_the_point_within_a_tenth_of_a_second(tmp_path, car, surface, point, time_s):
    at_s, miss_m, last_mps = nearest_pass(tmp_path, surface, car, point, time_s, time_s + 8)
    assert at_s == pytest.approx(time_s, abs=0.1)
    assert miss_m < 0.5
    assert last_mps < 0.1


def test_given_too_little_time_it_goes_flat_out_and_is_late(tmp_path):
    at_s, miss_m, _ = nearest_pass(tmp_path, "asphalt", "arcade", (200, 0), 1, 10)
    assert 6 < at_s < 8
    assert miss_m < 0.5


@pytest.mark.parametrize(("point", "time_s"), [((nan, 0), 1), ((1, 2, 3), 1), ((0, 0), inf)])
def test_an_impossible_point_or_time_is_refused(point, time_s):
    with pytest.raises(InputError, match="must be"):
        Arrive(point, time_s)
