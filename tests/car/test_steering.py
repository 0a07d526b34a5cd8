import numpy as np
import pytest
from pytest import approx

from carsim import Controls, Start
from carsim.car.size import STANDARD
from carsim.lab.manoeuvre import Manoeuvre, perform, steps
from carsim.lab.manoeuvres.linked_drifts import linked_drifts
from carsim.lab.manoeuvres.slalom import slalom
from carsim.lab.manoeuvres.steering_release import steering_release
from carsim.lab.manoeuvres.step_steer import step_steer


@pytest.mark.parametrize("speed_mps", [20, 60])
def test_slalom_and_full_lock_tilt_the_car_under_15_degrees(speed_mps):
    for period_s in (0.6, 2):
        assert perform(slalom(speed_mps, period_s)).metrics["slalom_tilt_deg"] < 15
    assert perform(step_steer(speed_mps)).metrics["step_tilt_deg"] < 15


def test_full_lock_at_30_mps_grips_and_turns_in_quickly():
    run = perform(step_steer(30))
    assert run.metrics["step_slip_deg"] < 10
    assert run.metrics["step_radius_m"] < 60
    assert run.metrics["step_rise_s"] <= 0.35
    assert not run["wheels"]["sliding"].any()


@pytest.mark.parametrize(("spawn", "surface"), [("ice-patch", 2), ("bumpy-patch", 3)])
def test_a_patch_in_mid_corner_never_spins_the_car(spawn, surface):
    run = perform(step_steer(30, spawn))
    assert (run["wheels"]["surface"] == surface).all(axis=1).any()
    assert run.metrics["step_slip_deg"] < 20
    assert abs(run["slip_deg"][-1]) < 5


@pytest.mark.parametrize("model", ["averaged", "per_wheel"])
def test_released_steering_returns_to_centre_without_wobble(model):
    metrics = perform(steering_release(), overrides={"grip.model": model}).metrics
    assert metrics["release_s"] < 0.3
    assert metrics["release_overshoot"] < 1e-6


def test_lightly_damped_steering_overshoots():
    run = perform(steering_release(), overrides={"steering.damping_ratio": 0.2})
    assert run.metrics["release_overshoot"] > 0.1


def test_both_front_axles_point_at_one_centre():
    run = perform(Manoeuvre(Start(), 1, steps((0, Controls(steer=-1))), dict))
    left, right = np.radians(run["wheels"]["steer_deg"][-1, :2])
    assert 1 / np.tan(right) - 1 / np.tan(left) == approx(STANDARD.track_m / STANDARD.wheelbase_m)


def test_the_aligning_torque_pulls_toward_the_centre():
    run = perform(step_steer(20))
    assert run["steer_rad"][-1] > 0
    assert run["steer_torque_nm"][-1] == approx(
        -0.04 * 1200 * run["accel_lat_mps2"][-1] / 2, rel=0.1
    )


def test_counter_steer_turns_the_wheels_into_a_slide():
    plain, helped = (
        perform(linked_drifts(), overrides={"steering.counter_steer": share}).track[400]
        for share in (0, 1)
    )
    assert plain["steer_rad"] < 0 < helped["steer_rad"]
