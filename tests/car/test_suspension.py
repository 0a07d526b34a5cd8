import numpy as np
import pytest
from pytest import approx

from carsim import Start
from carsim.lab.manoeuvre import COASTING, Manoeuvre, perform, steps
from carsim.lab.manoeuvres.one_wheel_landing import one_wheel_landing
from carsim.units import GRAVITY
from tests.car.energy import energy_jpkg


def test_the_body_bounces_at_the_ride_frequency_and_damping_ratio():
    tune = {"suspension.frequency_hz": 1.5, "suspension.damping_ratio": 0.1}
    run = perform(Manoeuvre(Start(velocity=(0, 0, -0.3)), 3, steps(), dict, tune))
    height = run["position"][:, 2] - run["position"][0, 2]
    peaks = np.flatnonzero((height[1:-1] > height[:-2]) & (height[1:-1] > height[2:])) + 1
    assert 120 / np.diff(peaks).mean() == approx(1.5, rel=0.02)
    assert np.log(height[peaks[0]] / height[peaks[1]]) / (2 * np.pi) == approx(0.1, rel=0.05)


def test_downforce_presses_the_car_onto_its_springs():
    tune = {**COASTING, "aero.downforce": 0.004}
    run = perform(Manoeuvre(Start(velocity=(50, 0, 0)), 2, steps(), dict, tune))
    assert run["wheels"]["load_n"][-1].sum() == approx(1200 * (GRAVITY + 10), rel=0.01)


@pytest.mark.parametrize("drop_m", [3, 8])
def test_a_landing_on_one_front_wheel_keeps_its_line_and_settles(drop_m):
    run = perform(one_wheel_landing(drop_m))
    first = np.flatnonzero(run["grounded"])[0]
    assert run["wheels"]["contact"][first].tolist() == [0, 1, 0, 0]
    assert run["bottom_outs"][-1] > 0
    assert np.abs(run.heading_deg).max() < 3
    assert run.metrics["landing_speed_kept"] > 0.9
    assert run.metrics["landing_rebound"] < 0.25
    assert run.metrics["landing_settle_s"] < 1


@pytest.mark.parametrize("drop_m", [3, 8])
def test_an_ordinary_collision_and_no_aid_land_clearly_worse(drop_m):
    tune = {"suspension.bottom_out": "collision", "air.leveling": 0}
    good, bad = (perform(one_wheel_landing(drop_m), overrides=o).metrics for o in ({}, tune))
    assert bad["landing_yaw_deg"] > 2 * good["landing_yaw_deg"]
    assert bad["landing_speed_kept"] < 0.8


def test_the_order_of_the_wheels_does_not_steer_a_level_landing():
    run = perform(Manoeuvre(Start(at=(0, 0, 10), velocity=(20, 0, 0)), 4, steps(), dict))
    assert run["bottom_outs"][-1] == 1
    assert np.abs(run.heading_deg).max() < 1e-3
    assert run["wheels"]["reach_m"].max() < 0.25 + 0.005


def quarter_pipe(speed_mps=22.0):
    """Coasts up a quarter pipe of 12 m radius, until it leaves or turns back."""

    def measure(run):
        energy = energy_jpkg(run) - GRAVITY * run["position"][0, 2]
        return {"pipe_energy_kept": energy[-1] / energy[0]}

    def over(car):
        return bool(car["air_s"] > 0.2 or car["velocity"][2] < -1.0)

    start = Start("quarter-pipe", velocity=(speed_mps, 0, 0))
    return Manoeuvre(start, 4.0, steps(), measure, COASTING, over)


@pytest.mark.parametrize("speed_mps", [22, 35])
def test_a_quarter_pipe_keeps_most_of_the_energy(speed_mps):
    run = perform(quarter_pipe(speed_mps))
    assert run["position"][-1, 2] > 12
    assert 0.85 < run.metrics["pipe_energy_kept"] <= 1
