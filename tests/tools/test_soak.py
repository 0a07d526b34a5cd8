"""A short soak, and proof that each of its checks can fail."""

import math

import pytest

from carsim import Controls, Simulation, Start
from carsim.world.gym_file import built_in_gyms
from tests.drivers.steering.yards import PRESETS, yard
from tools import soak


class Meddler:
    """Coasts, and does something to the car that no driver can."""

    number, stuck = 0, False

    def __init__(self, meddle=lambda car: None):
        self._meddle = meddle

    def controls(self, sim):
        if sim.tick >= 200:
            self._meddle(sim.cars[0])
        return Controls()


def faults(sim, driver, ticks=480):
    with sim:
        return soak.inspect(sim, soak.driven(sim, driver, ticks)).faults


@pytest.mark.parametrize("gym", built_in_gyms())
def test_roam_finds_no_fault_in_half_a_minute_with_each_preset(gym):
    for seed, car in enumerate(PRESETS):
        found = soak.soak(gym, car, 30, seed, reckless=seed % 2 == 0)
        assert found.faults == [] and found.distance_m > 100


def test_a_steady_push_of_a_hundredth_of_a_joule_a_tick_is_found():
    def push(car):
        car["velocity"][0] += 0.01 / 20

    frictionless = {"aero.drag": 0, "drivetrain.rolling_resistance": 0}
    frictionless |= {"drivetrain.engine_braking": 0}
    for driver, expected in ((Meddler(), 0), (Meddler(push), 1)):
        sim = Simulation("flat", overrides=frictionless, start=Start(velocity=(20, 0, 0)))
        assert sum("from nowhere" in fault for fault in faults(sim, driver)) == expected


def test_earlier_losses_do_not_hide_a_gain():
    def stop_and_hop(car):
        car["velocity"][0] = 0.0
        car["velocity"][2] += 1.5 * (car["tick"] == 400)

    found = faults(Simulation("flat", start=Start(velocity=(40, 0, 0))), Meddler(stop_and_hop))
    assert len(found) == 1 and "from nowhere" in found[0]


def test_a_fall_through_the_ground_is_found():
    def sink(car):
        car["position"][2] -= 3.0 * (car["tick"] == 300)

    assert "through the ground" in faults(Simulation("flat"), Meddler(sink))[0]


def test_a_number_that_is_not_finite_is_found_by_name():
    def spoil(car):
        car["jump_m"] = math.nan

    assert "jump_m not finite" in faults(Simulation("flat"), Meddler(spoil))[0]


@pytest.mark.parametrize("car", PRESETS)
@pytest.mark.parametrize("height_m", [0.15, 0.45])
def test_a_ledge_that_lifts_one_wheel_adds_only_the_work_of_lifting_it(tmp_path, car, height_m):
    ledge = f'type = "box"\nposition = [16, 1.0, {height_m / 2}]\nsize = [20, 0.5, {height_m}]'
    with Simulation(yard(tmp_path, ledge), car, start=Start(velocity=(4, 0, 0))) as sim:
        assert soak.inspect(sim, soak.driven(sim, Meddler(), 300)).gain_jpkg < 0.3


@pytest.mark.parametrize("model", ["averaged", "per_wheel"])
def test_the_engines_work_pays_for_a_long_steep_climb(tmp_path, model):
    class Climber(Meddler):
        def controls(self, sim):
            return Controls(throttle=min(0.5 + 2 * (3 - sim.state.forward_mps), 1))

    slope = tmp_path / "slope.toml"
    slope.write_text('[[piece]]\ntype = "plane"\nsize = [200, 50]\nrotation_deg = [0, -35, 0]')
    lossless = {"aero.drag": 0, "aero.downforce": 0, "drivetrain.rolling_resistance": 0}
    tune = {**lossless, "drivetrain.engine_braking": 0, "grip.model": model}
    with Simulation(slope, overrides=tune) as sim:
        assert soak.inspect(sim, soak.driven(sim, Climber(), 1200)).gain_jpkg < 0.15
        assert sim.state.z_m > 12
