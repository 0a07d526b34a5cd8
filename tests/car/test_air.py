from math import degrees

import numpy as np
import pytest
from pytest import approx

from carsim import Controls, Start
from carsim.lab.manoeuvre import COASTING, Manoeuvre, perform, steps
from carsim.lab.manoeuvres.air_response import AXES, air_response
from carsim.lab.manoeuvres.half_pipe_turn import half_pipe_turn
from carsim.lab.manoeuvres.ramp_exit import ramp_exit

UNAIDED = {"air.leveling": 0, **{f"air.{axis}.damping": 0 for axis in AXES}}


def test_pitch_inertia_keeps_the_nose_up_at_a_lip():
    natural, heavy = (
        perform(ramp_exit(), overrides={**UNAIDED, "inertia.pitch": n}) for n in (1, 4)
    )
    assert natural.metrics["ramp_pitch_rate_dps"] > 10
    assert heavy.metrics["ramp_pitch_rate_dps"] <= 0.4 * natural.metrics["ramp_pitch_rate_dps"]


def test_the_aids_do_not_hide_pitch_inertia():
    natural, heavy = (perform(ramp_exit(), overrides={"inertia.pitch": n}) for n in (1, 4))
    assert natural.metrics["ramp_pitch_deg"] - heavy.metrics["ramp_pitch_deg"] >= 8


def test_a_flat_spin_tumbles_only_with_gyroscopic_torque():
    spin = Manoeuvre(Start(at=(0, 0, 100), spin=(1, 1, 170)), 2, steps(), dict, UNAIDED)
    run = perform(spin)
    assert run.tilt_deg.max() < 5
    assert run["yaw_rate_dps"][-1] == approx(170)
    assert perform(spin, overrides={"inertia.gyroscopic": True}).tilt_deg.max() > 15


@pytest.mark.parametrize("car", ["arcade", "stunt"])
@pytest.mark.parametrize("axis", AXES)
def test_air_control_settles_at_k_and_is_at_95_percent_after_three_t(car, axis):
    run = perform(air_response(axis), car)
    efficiency, damping = (
        run.tune.number(f"air.{axis}.{key}") for key in ("efficiency", "damping")
    )
    k = degrees(efficiency / damping)
    assert run.metrics[f"air_{axis}_k_dps"] == approx(k, rel=1e-6)
    assert run.at(run[f"{axis}_rate_dps"], 3 / damping) == approx(0.95 * k, rel=0.002)
    assert all(np.abs(run[f"{other}_rate_dps"]).max() < 1e-6 for other in AXES if other != axis)


def test_without_damping_the_rate_keeps_growing():
    run = perform(air_response("roll"), overrides={"air.roll.damping": 0})
    assert run.at(run["roll_rate_dps"], 2) == approx(degrees(5))


def _tilted_fall(leveling, controls=Controls()):  # noqa: B008
    start = Start(at=(0, 0, 8), rpy=(30, 25, 0), velocity=(15, 0, 0))
    tune = {**COASTING, "air.leveling": leveling, "air.roll.efficiency": 0}
    return perform(
        Manoeuvre(start, 3, steps((0, controls)), dict, tune, lambda car: car["grounded"])
    )


def test_the_landing_aid_levels_the_car_late_and_never_bends_its_path():
    aided, unaided = _tilted_fall(1), _tilted_fall(0)
    assert aided.tilt_deg[-1] < 0.4 * unaided.tilt_deg[-1]
    assert aided.tilt_deg[:90] == approx(unaided.tilt_deg[:90])
    ticks = len(unaided.track) - 3
    assert aided["position"][:ticks] == approx(unaided["position"][:ticks], abs=1e-9)


def test_the_landing_aid_yields_to_input():
    assert np.abs(_tilted_fall(1, Controls(air_roll=1))["roll_rate_dps"][:-3]).max() < 1e-6


def test_arcade_turns_round_above_a_half_pipe_and_lands_back_inside():
    run = perform(half_pipe_turn())
    assert run["position"][:, 2].max() > 15
    assert run.metrics["half_pipe_turn_deg"] > 170
    assert run.metrics["half_pipe_tilt_deg"] < 20
    assert run.metrics["half_pipe_speed_kept"] > 0.8


@pytest.mark.parametrize(("axis", "held_s"), [("pitch", -1.1), ("roll", 1.0)])
def test_stunt_lands_a_flip_and_a_barrel_roll(axis, held_s):
    def driver(_, car):
        turning = 0.05 < car["air_s"] < 0.05 + abs(held_s) and not car["jumps"]
        return Controls(**{f"air_{axis}": np.sign(held_s) * turning})

    run = perform(Manoeuvre(Start("kicker", velocity=(26, 0, 0)), 6, driver, dict), "stunt")
    assert abs(run[f"{axis}_rate_dps"].sum() / 120) > 300
    assert run.tilt_deg.max() > 140
    assert run["landing_tilt_deg"][-1] < 25
    assert run["forward_mps"][-1] > 12
    assert run.tilt_deg[-1] < 3
