from math import exp, radians, sin

import numpy as np
import pytest
from pytest import approx

from carsim import Controls, Simulation, Start
from carsim.lab.manoeuvre import COASTING, Manoeuvre, perform, steps
from carsim.lab.manoeuvres.slope_hold import slope_hold
from carsim.lab.manoeuvres.split_braking import split_braking
from carsim.units import GRAVITY

MODELS = [{"grip.model": "averaged"}, {"grip.model": "per_wheel"}]


@pytest.mark.parametrize("car", ["arcade", "realistic", "drift", "stunt"])
def test_a_car_at_rest_stays_under_a_millimetre_a_second(car):
    run = perform(Manoeuvre(Start(), 10, steps(), dict), car)
    assert run["speed_mps"].max() < 1e-3
    assert (run["grounded"] == 4).all()
    assert run["wheels"]["load_n"][-1].sum() == approx(1200 * GRAVITY)


@pytest.mark.parametrize("yaw_deg", [0, 45, 90, 180])
def test_a_braked_car_moves_under_a_centimetre_in_30_s_on_a_slope(yaw_deg):
    assert perform(slope_hold(yaw_deg)).metrics["slope_creep_m"] < 0.01


@pytest.mark.parametrize("yaw_deg", [0, 90])
@pytest.mark.parametrize("rate", [3, 12, 60])
def test_without_hold_a_parked_car_creeps_at_the_viscous_rate(yaw_deg, rate):
    run = perform(slope_hold(yaw_deg, 5), overrides={"grip.hold": False, "grip.gripping": rate})
    assert run.metrics["slope_creep_mps"] == approx(GRAVITY * sin(radians(20)) / rate, rel=0.02)


@pytest.mark.parametrize("rate", [0.5, 12, 60])
def test_sideways_speed_decays_at_the_coefficient_and_never_overshoots(rate):
    tune = {**COASTING, "grip.gripping": rate, "grip.roll_lever": 0, "grip.hold": False}
    run = perform(Manoeuvre(Start(velocity=(0, 3, 0)), 1, steps(), dict, tune))
    assert run["velocity"][:, 1] == approx(3 * np.exp(-rate * run.time_s), abs=1e-5)
    assert run["velocity"][12, 1] == approx(3 * exp(-rate / 10), rel=1e-3)


def test_braking_with_ice_under_one_side_pulls_only_per_wheel_grip():
    assert perform(split_braking()).metrics["split_yaw_deg"] < 1
    assert perform(split_braking(), overrides=MODELS[1]).metrics["split_yaw_deg"] > 5


def test_every_wheel_uses_the_mean_of_what_the_wheels_propose():
    car = perform(split_braking()).track[10]
    assert car["wheels"]["grip"] == approx([12 * 0.15, 12, 12 * 0.15, 12])
    assert car["grip"] == approx(car["wheels"]["grip"].mean())


def test_bias_to_the_front_turns_tighter():
    corner = Manoeuvre(Start(velocity=(20, 0, 0)), 2, steps((0, Controls(steer=-0.4))), dict)
    runs = [perform(corner, overrides={"grip.bias": bias}) for bias in (-0.2, 0, 0.2)]
    rates = [run["yaw_rate_dps"][-1] for run in runs]
    assert rates[0] < 0.9 * rates[1] < 0.81 * rates[2]


def hill_start():
    """Brakes to a stop while climbing 20°, waits, and pulls away at 4 s."""

    def measure(run):
        height = run.during(run["position"][:, 2], 4.0)
        return {
            "hill_wait_mps": run.during(run["speed_mps"], 3.5, 4.0).max(),
            "hill_roll_back_m": (height[0] - height.min()) / np.sin(np.radians(20)),
            "hill_climb_m": height[-1] - height[0],
        }

    start = Start("slope", velocity=(5 * np.cos(np.radians(20)), 0, 5 * np.sin(np.radians(20))))
    return Manoeuvre(start, 7.0, steps((0, Controls(brake=1)), (4, Controls(throttle=1))), measure)


@pytest.mark.parametrize("model", MODELS)
def test_the_car_stops_on_a_ramp_and_pulls_away_without_rolling_back(model):
    metrics = perform(hill_start(), overrides=model).metrics
    assert metrics["hill_wait_mps"] < 1e-3
    assert metrics["hill_roll_back_m"] < 1e-3
    assert metrics["hill_climb_m"] > 5


@pytest.mark.parametrize("model", MODELS)
def test_steering_at_a_standstill_does_not_move_the_car(model):
    sawing = steps((0, Controls(steer=1)), (1, Controls(steer=-1)), (2, Controls()))
    run = perform(Manoeuvre(Start(), 3, sawing, dict), overrides=model)
    assert np.abs(run["wheels"]["steer_deg"]).max() > 30
    assert run["distance_m"][-1] < 1e-4


@pytest.mark.parametrize("model", MODELS)
def test_the_car_pulls_away_on_full_lock(model):
    driver = steps((0, Controls(throttle=0.3, steer=1)))
    run = perform(Manoeuvre(Start(), 2, driver, dict), overrides=model)
    assert run["speed_mps"][-1] > 3
    assert run.heading_deg[-1] < -30


@pytest.mark.parametrize("rpy", [(0, -15, 0), (25, 0, 0)])
def test_the_car_steers_with_two_wheels_in_the_air(rpy):
    start = Start(at=(0, 0, 0.8), rpy=rpy, velocity=(20, 0, 0))

    def turned_deg(steer):
        run = perform(Manoeuvre(start, 0.25, steps((0, Controls(steer=steer))), dict))
        assert run["grounded"].max() == 2
        return run.heading_deg[-1]

    assert turned_deg(-1) - turned_deg(1) > 2


@pytest.mark.parametrize("model", MODELS)
def test_mass_alone_changes_no_handling(model):
    ends = []
    for mass_kg in (300, 9000):
        with Simulation("ramps", overrides={**model, "body.mass_kg": mass_kg}) as sim:
            for tick in range(900):
                sim.step(Controls(throttle=1, steer=0.5 * (tick > 800)))
            ends.append(sim.cars["position"][0].copy())
    assert ends[0] == approx(ends[1], abs=1e-6)


@pytest.mark.parametrize("speed_mps", [20, 40])
def test_a_tires_force_grows_with_slip_angle_to_its_limit_at_the_peak(speed_mps):
    driver = steps((0, Controls(steer=-0.2)))
    corner = Manoeuvre(Start(velocity=(speed_mps, 0, 0)), 4, driver, dict, COASTING)
    car = perform(corner, "realistic").track[-1]
    rear_slip_deg = 1.3 * car["yaw_rate_dps"] / car["speed_mps"] - car["slip_deg"]
    assert rear_slip_deg == approx(5 * car["accel_lat_mps2"] / (1.1 * 1.15 * GRAVITY), rel=0.1)
