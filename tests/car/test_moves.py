"""Curves, boost, the jump and hold-to-drift."""

import copy
import pickle

import numpy as np
import pytest
from pytest import approx

from carsim import Controls, Drive, InputError, Simulation, Start
from carsim.car.tune import load_tune, presets, save_tune
from carsim.play.playback import Playback
from carsim.recording.verify import verify
from tests.car.runs import field, radius_at, run, run_in, turn_rate

BOOST = {"boost.strength_mps2": 10, "boost.tank_s": 2, "boost.refill_time": 0, "aero.drag": 0}


def test_controls_still_unpack_to_seven_and_keep_the_rest_through_copies():
    controls = Controls(1, steer=0.5, boost=1, jump=0.25)
    assert tuple(controls) == (1, 0, 0, 0.5, 0, 0, 0) and len(Controls._fields) == 7
    assert controls != Controls(*controls) == tuple(controls)
    copies = (pickle.loads(pickle.dumps(controls)), copy.deepcopy(controls), controls._replace())
    for each in (*copies, Controls(**controls._asdict()), Controls._make(controls.row)):
        assert (each, each.boost, each.jump) == (controls, 1, 0.25)
    with pytest.raises(AttributeError):
        controls.boost = 0


@pytest.mark.parametrize("preset", ["arcade", "drift", "realistic", "stunt"])
def test_a_released_car_has_neither_boost_nor_jump(preset):
    gym = field(pad_at_m=5)
    plain, pressed = (run(preset, 1, Controls(1, boost=k, jump=k), 9, gym=gym) for k in (0, 1))
    assert (plain["position"] == pressed["position"]).all() and not pressed["boost_left"].any()


@pytest.mark.parametrize(("speed_mps", "radius_m"), [(2, 6), (10, 10), (20, 30), (40, 50)])
def test_a_radius_curve_is_followed_between_and_beyond_its_points(speed_mps, radius_m):
    curve = {"steering.radius_curve": [[4, 6], [12, 11.333], [28, 50]], "grip.gripping": 30}
    assert radius_at("arcade", speed_mps, curve) == approx(radius_m, rel=0.04)


@pytest.mark.parametrize("preset", ["arcade", "realistic"])
def test_an_acceleration_curve_is_what_the_car_does(preset):
    cars = run(
        preset, 20, Controls(1), 0, {"drivetrain.acceleration_curve": "[[0,2],[10,4],[30,0]]"}
    )
    expected = np.interp(cars["speed_mps"], [0, 10, 30], [2, 4, 0])
    assert np.diff(cars["speed_mps"])[120:] * 120 == approx(expected[120:-1], abs=0.08)
    assert cars["gear"].max() > 2 and 29 < cars["speed_mps"][-1] <= 30


@pytest.mark.parametrize(
    ("curve", "words"),
    [
        ([[0, 2], [10, 5], [10, 6]], r"point 3, \[10, 6\]: it is out of order"),
        ([[0, 2], [10]], r"point 2, \[10\]: it must be \[speed_mps, value\]"),
        ([[0, "2"]], "point 1.*two numbers"),
        ([[-1, 2]], "point 1.*speed must be from 0 to 200"),
        ([[0, float("nan")]], "point 1.*value must be from 0.1 to 1000 m"),
        ([[n, 1] for n in range(17)], "17 points, and the limit is 16"),
        ({}, r"must be \[\[speed_mps, value\]"),
        ("0,2", r"must be \[\[speed_mps, value\]"),
    ],
)
def test_a_bad_curve_names_its_key_and_point(curve, words):
    with pytest.raises(InputError, match=f'"steering.radius_curve".*{words}'):
        load_tune().changed({"steering.radius_curve": curve})


def test_curves_and_paint_are_saved_and_read_back(tmp_path):
    changes = {"steering.radius_curve": [], "drivetrain.acceleration_curve": [[0, 1.5], [9, 2]]}
    tune = load_tune("kart").changed(changes | {"body.color": "Orange"})
    assert save_tune(tune, tmp_path / "mine.toml").values == tune.values
    assert tune.values["body.color"] == "#ffa500"


def test_boost_pushes_in_the_air_until_the_tank_is_empty():
    with Simulation(field(), overrides=BOOST, start=Start(at=(0, 0, 500))) as sim:
        for _ in range(360):
            sim.step(Controls(boost=1))
    assert (sim.state.vx_mps, sim.state.boost_left, sim.state.boost) == approx((20, 0, 1), abs=1e-6)


@pytest.mark.parametrize(
    ("key", "controls"),
    [
        ("time", lambda t: Controls(1)),
        ("drift", lambda t: Controls(1, 0, t < 0.3, 1)),
        ("air", lambda t: Controls(1, jump=1)),
    ],
)
def test_the_tank_refills_by_time_drift_or_air(key, controls):
    tune = BOOST | {f"boost.refill_{key}": 0.5, "jump.speed_mps": 8, "boost.top_speed_mps": 30}
    cars = run(
        "arcade", 3.5, lambda t: Controls(boost=1) if t < 2.5 else controls(t - 2.5), 20, tune
    )
    assert cars["boost_left"][[240, 300, -1]] == approx([0, 0, 0.5], abs=0.04)
    idle = run("arcade", 3.5, lambda t: Controls(boost=t < 2.5), 20, tune)
    assert key == "time" or idle["boost_left"][-1] == 0


def test_a_pad_refills_the_tank_once():
    tune = BOOST | {"boost.pad.refill": 0.3, "boost.top_speed_mps": 12}
    cars = run("arcade", 6, lambda t: Controls(0.1, boost=t < 2), 12, tune, field(pad_at_m=80))
    assert cars["boost_left"][[250, -1]] == approx([0, 0.3])


def test_there_is_one_second_jump_and_none_without_a_landing():
    tune = {"jump.speed_mps": 5, "jump.double_mps": 4}
    cars = run("arcade", 3, lambda t: Controls(jump=t % 0.2 < 0.1 and (t < 1 or t > 2.7)), 0, tune)
    kicks = np.diff(cars["velocity"][:, 2])[np.diff(cars["hops"]) > 0]
    assert kicks == approx([5, 4, 5], abs=0.15)


@pytest.mark.parametrize("side", [1, -1])
def test_a_held_drift_hops_and_turns_one_way_whatever_the_steering(side):
    rates = []
    for steer in (-side, 0, side):
        cars = run("kart", 2.5, lambda t, s=steer: Controls(1, 0, 1, side if t < 0.3 else s), 25)
        rates.append(-side * turn_rate(cars)[-1] * 15 / cars["speed_mps"][-1] / 1.6)
        assert cars["hops"][-1] == 1 and cars["air_s"].max() > 0.1 and cars["drift_level"][-1] == 1
    assert rates == approx([0.2, 0.5, 0.8], abs=0.04)


def test_a_slow_or_straight_hop_earns_nothing_and_the_handbrake_still_parks():
    assert not run("kart", 2, Controls(1, 0, 1), 25)["drifting"].any()
    assert not run("kart", 3, Controls(0.02, 0, 1, 1), 8)["drift_level"].any()
    assert run("kart", 2, Controls(handbrake=1), 4)["speed_mps"][-1] < 0.01


def test_leaving_hold_mode_in_a_drift_ends_it_and_pays_nothing():
    with Simulation(field(), "kart") as sim:
        assert run_in(sim, 1.5, Controls(1, 0, 1, 1), 25)["drift_level"][-1] == 1
        for mode in ("tap", "hold"):
            sim.set("drift.mode", mode)
            sim.step(Controls(1))
            assert sim.cars[["drift_level", "drift_side", "burst_s"]].tolist() == [(0, 0, 0)]


def test_only_a_restart_fills_the_tank():
    with Simulation(field(), "rocket") as sim:
        run_in(sim, 1.5, Controls(boost=1))
        sim.recover()
        assert sim.state.boost_left == approx(0.5)
        sim.restart()
        assert sim.state.boost_left == 1


@pytest.mark.parametrize("color", [[10**400, 0, 0], np.array([2.0, 0, 0]), "redd", {}])
def test_a_bad_colour_says_what_is_allowed(color):
    with pytest.raises(InputError, match=r'"body\.color" must be a name'):
        load_tune().changed({"body.color": color})


def test_boost_jumps_curves_and_a_new_size_are_recorded(tmp_path):
    with Simulation("flat", "rocket") as sim, Drive(sim, record=tmp_path / "run.mcap") as drive:
        for tick in range(300):
            if tick == 130:
                sim.set("body.length_m", 3)
            drive.tick(Controls(1, boost=tick < 100, jump=tick > 200, air_pitch=1))
    with Playback(tmp_path / "run.mcap") as playback:
        assert verify(playback.run).digest == sim.digest()
        assert (playback.inputs_at(50).boost, playback.inputs_at(250).jump) == (1, 1)
        assert playback.run.tune_at(299).values == sim.tune.values


@pytest.mark.parametrize("surface", ["asphalt", "dirt", "ice"])
@pytest.mark.parametrize("preset", presets())
def test_more_lock_never_turns_much_less(preset, surface):
    with Simulation(field(surface), preset) as sim:
        for speed_mps, throttle in ((12, 0.3), (25, 0.3), (25, 1)):
            most = 0
            for steer in (0.2, 0.4, 0.6, 0.8, 1):
                cars = run_in(sim, 3, Controls(throttle, steer=-steer), speed_mps)
                if abs(cars["slip_deg"]).max() > 80:
                    break  # a spin
                rate = turn_rate(cars)[-120:].mean()
                assert rate > 0.85 * most, (speed_mps, throttle, steer, rate / most)
                most = max(most, rate)


@pytest.mark.parametrize("preset", presets())
@pytest.mark.parametrize("top_mps", [15, 20])
def test_no_drift_passes_the_top_speed(preset, top_mps):
    tune = {"drivetrain.top_gear_mps": top_mps, "drivetrain.first_gear_mps": 9, "drift.carry": 1}
    held = load_tune(preset).values["drift.mode"] == "hold"
    cars = run(preset, 10, lambda t: Controls(1, 0, t < 0.2 or held, 1), top_mps - 1, tune)
    assert np.hypot(*cars["velocity"][:, :2].T).max() < 1.01 * top_mps
