"""Manoeuvres fit the car, and the speed, surface and gym that the user chose."""

import pickle
from contextvars import Context
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from carsim import InputError, Simulation, make_driver
from carsim.car.tune import load_tune
from carsim.lab import catalogue
from carsim.lab.catalogue import METRICS, find_metric, measure, needed
from carsim.lab.ground import built_in_gym, proving_ground
from carsim.lab.manoeuvre import COASTING, perform
from carsim.lab.manoeuvres.acceleration import acceleration
from carsim.lab.manoeuvres.road_trip import road_trip
from carsim.lab.scenario import USUAL, chosen_scenario
from carsim.lab.top_speed import reachable_mps
from carsim.lab.worlds import kept_worlds
from carsim.sim.bullet import pybullet
from carsim.units import GRAVITY
from tests.sim.sizes import sized

AT_A_SPEED = [name for name in METRICS if needed([name])[0].usual_mps]
SLOW_CARS = {
    "kart-like": lambda: load_tune().changed({"drivetrain.top_gear_mps": 22}),
    "weak truck": lambda: load_tune("truck").changed(
        {"drivetrain.power_wpkg": 10, "aero.drag": 0.002}
    ),
    "toy": lambda: sized(load_tune(), "toy").changed(
        {"drivetrain.top_gear_mps": 4, "drivetrain.first_gear_mps": 1}
    ),
}


@pytest.fixture(autouse=True)
def _worlds():
    with kept_worlds():
        yield


def one(name, tune=None, scenario=USUAL, seed=0):
    return measure(tune or load_tune(), [name], seed, scenario)[name]


@pytest.mark.parametrize("car", SLOW_CARS)
def test_a_slow_car_gets_its_numbers_at_speeds_that_it_can_reach(car):
    tune = SLOW_CARS[car]()
    top_mps = one("top_speed_mps", tune)
    assert reachable_mps(tune) == approx(top_mps, rel=0.05)
    for measurement in needed(AT_A_SPEED):
        outcome = measurement.attempt(tune)
        assert 0.2 * top_mps < outcome.speed_mps < 0.95 * top_mps
        for name, reading in outcome.readings.items():
            # That one needs a drift, which some cars cannot hold at any speed.
            assert isinstance(reading, float) or name == "drift_link_s", (name, reading)


def test_each_manoeuvre_is_driven_at_the_speed_that_it_reports():
    scenario = chosen_scenario("54 km/h")
    for measurement in needed(AT_A_SPEED):
        outcome, name = measurement.attempt(load_tune(), 0, scenario), measurement.names[0]
        run, share = outcome.run, {"radius_20_m": 0.25, "radius_40_m": 0.5}.get(name, 1)
        assert outcome.speed_mps == approx(15 * share)
        speeds = np.hypot(*run["velocity"][:, :2].T)
        if name == "zero_to_100_s":
            assert speeds[-1] == approx(15, rel=0.01)
        elif name == "ramp_pitch_rate_dps":
            assert run["speed_mps"][(run["position"][:, 0] > 26).argmax()] == approx(15, rel=0.04)
        elif name != "road_limit_mps":
            assert speeds[0] == approx(outcome.speed_mps), name


def test_labels_and_methods_say_the_speed():
    assert METRICS["zero_to_100_s"].label_at(22.5) == "0 to 81 km/h"
    assert METRICS["step_tilt_deg"].label_at(22.5, 30) == "Lean (81 / 108 km/h)"
    for group in catalogue.GROUPS:
        assert "{" not in group.method_at() + group.method_at(2.0)


def test_a_speed_that_the_user_chose_or_held_is_not_lowered():
    slow = SLOW_CARS["kart-like"]()
    assert "does not reach 90 km/h" in one("step_slip_deg", slow, chosen_scenario(25))
    assert "reaches only 79 km/h" in one("zero_to_100_s", slow, USUAL.held_at(load_tune()))
    assert "curve ends below" in one("slalom_slip_deg", load_tune("rocket"), chosen_scenario(20))


@pytest.mark.parametrize(("surface", "traction"), [("dirt", 0.6), ("ICE", 0.22), ("sand", 0.45)])
def test_the_stopping_distance_follows_the_speed_and_the_surface(surface, traction):
    tune = load_tune().changed({**COASTING, "grip.traction_mps2": 10, "brakes.strength_mps2": 30})
    distance_m = one("braking_100_m", tune, chosen_scenario(12, surface))
    assert distance_m == approx(12**2 / (2 * 10 * traction), rel=0.02)


def test_a_surface_takes_asphalts_place_in_the_skidpad_its_label_and_its_parameters():
    on_ice, tires = chosen_scenario(surface="ice"), load_tune("realistic")
    assert one("skidpad_mps2", tires, on_ice) == approx(one("skidpad_ice_mps2", tires), rel=1e-3)
    assert one("skidpad_mps2", tires, on_ice) < 0.2 * GRAVITY
    assert find_metric("skidpad_mps2", scenario=on_ice).label == "Skidpad, ice"
    assert "skidpad_mps2" in catalogue.moved_by("surface.ice.grip", on_ice)
    assert chosen_scenario(surface="asphalt") == USUAL


def test_a_gyms_own_surface_can_be_chosen(tmp_path):
    text = built_in_gym("handling").files[0].read_text("utf-8")
    (tmp_path / "mine.toml").write_text(f'{text}\n[[surface]]\nname = "mud"\ntraction = 0.1\n')
    scenario = chosen_scenario(10, "Mud", tmp_path / "mine.toml")
    assert one("braking_100_m", None, scenario) > 5 * one(
        "braking_100_m", None, chosen_scenario(10)
    )


@pytest.mark.parametrize(("gym", "laps"), [("kart-track", 2), ("rally-stage", 1)])
def test_lap_and_sector_times_are_those_of_the_autopilot_in_that_gym(gym, laps):
    scenario = chosen_scenario(gym=gym)
    names = [name for name in catalogue.metrics(scenario) if name not in METRICS]
    lap_s, *sectors_s = measure(load_tune(), names, 0, scenario).values()
    with Simulation(scenario.gym) as sim:
        driver, car = make_driver("autopilot"), sim.cars[0]
        while car["lap_ends"] < laps:
            sim.step(driver.controls(sim))
        assert (lap_s, len(sectors_s)) == (car["last_lap_s"], len(sim.course.gates_m))
    assert sum(sectors_s) == approx(lap_s) and min(sectors_s) > 5


def test_a_car_that_cannot_get_round_says_so():
    parked = load_tune().changed({"drivetrain.power_wpkg": 10, "drivetrain.rolling_resistance": 1})
    assert "gets stuck" in one("lap_time_s", parked, chosen_scenario(gym="handling"))


def test_a_worker_gets_the_same_gym_for_each_task():
    sent = pickle.dumps(chosen_scenario(10, "dirt", "handling"))
    first, second = pickle.loads(sent), pickle.loads(sent)
    assert first == second and (first.speed_mps, first.gym.name) == (10, second.gym.name)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        *(({"speed": bad}, "--speed: give a speed") for bad in (0, "nan", "9 knots", True, 1e9)),
        ({"surface": "dirtt"}, 'Did you mean "dirt"'),
        ({"gym": "flat"}, "has no lap"),
        ({"gym": "road"}, "has no lap"),
        ({"gym": "nowhere.toml"}, "--gym: "),
    ],
)
def test_a_bad_option_is_named(given, said):
    with pytest.raises(InputError, match=said):
        chosen_scenario(**given)


def test_a_lap_time_without_a_gym_asks_for_one():
    with pytest.raises(InputError, match="Name one with --gym"):
        find_metric("sector2_s")


def test_the_winding_road_tells_the_presets_apart_whatever_the_seed():
    arcade, drift, realistic = (
        [one("road_limit_mps", load_tune(car), seed=seed) for seed in range(4)]
        for car in ("arcade", "drift", "realistic")
    )
    assert min(arcade) > max(drift) + 1 and min(drift) > max(realistic) + 1


@pytest.mark.parametrize(
    "changes",
    [{"aero.drag": 0.003}, {"drivetrain.shift_s": 1, "drivetrain.top_gear_mps": 110}],
)
def test_the_top_speed_is_that_of_the_whole_two_minutes_without_driving_them(changes):
    tune = load_tune().changed(changes)
    outcome, whole = needed(["top_speed_mps"])[0].attempt(tune), perform(acceleration(120), tune)
    assert outcome.readings["top_speed_mps"] == approx(whole["speed_mps"].max(), rel=5e-5)
    assert outcome.run.time_s[-1] < 90


def test_a_reused_world_gives_the_same_run_as_a_new_one():
    """After other sizes, seeds and crashes."""
    names = ["landing_yaw_deg", "half_pipe_turn_deg"]
    manoeuvres = [needed([name])[0].attempt(load_tune()).run.manoeuvre for name in names]
    rolling = load_tune("realistic").changed({"tire.static_friction": 2.5, "grip.roll_lever": 1})
    runs = [
        (manoeuvre, tune, None, seed)
        for manoeuvre in (*manoeuvres, replace(road_trip(), seconds=10))
        for tune, seed in ((sized(rolling, "bus"), 1), (sized(rolling, "toy"), 1), (rolling, 2))
    ]
    reused = [perform(*run).track.tobytes() for run in runs]
    assert reused == [on_a_new_simulation(*run) for run in runs]


def on_a_new_simulation(manoeuvre, tune, _, seed):
    tune = tune.changed(manoeuvre.conditions)
    manoeuvre = manoeuvre.fitted(manoeuvre, tune) if manoeuvre.fitted else manoeuvre
    with Simulation(
        manoeuvre.gym or proving_ground(), tune, seed=seed, start=manoeuvre.start
    ) as sim:
        driver = manoeuvre.make_driver(sim) if manoeuvre.make_driver else manoeuvre.driver
        rows = [sim.cars.view(np.uint8).tobytes()]
        for tick in range(round(manoeuvre.seconds * 120)):
            sim.step(driver(tick / 120, sim.cars[0]))
            rows.append(sim.cars.view(np.uint8).tobytes())
    return b"".join(rows[:: manoeuvre.row_ticks])


def test_measuring_leaves_no_pybullet_client_behind():
    def clients():
        return [number for number in range(64) if pybullet.isConnected(number)]

    before = clients()
    Context().run(one, "braking_100_m")
    assert clients() == before
