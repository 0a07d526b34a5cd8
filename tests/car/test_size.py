"""A car of any size, with its weight anywhere."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from carsim import Controls, InputError, Simulation, Start
from carsim.car.size import Size
from carsim.car.tune import load_tune
from carsim.world import shapes
from tests.car.runs import field, radius_at, run, run_in
from tests.collision.courses import (
    box,
    course,
    depth_m,
    largest_gain_jpkg,
    log,
    piece,
    ride_height_m,
    rolling,
)
from tests.sim.sizes import sized


@st.composite
def sizes(draw):
    """From a 0.4 m toy to a 12 m lorry, with springs to match."""

    def share(low, high):
        return draw(st.floats(low, high))

    length_m = draw(st.sampled_from([0.4, 12]) | st.floats(0.4, 12))
    width_m = min(length_m * share(0.35, 0.6), 2.6)
    radius_m = width_m * share(0.14, 0.24)
    size = Size(
        length_m, width_m, width_m * share(0.5, 1.3), length_m * share(0.55, 0.7),
        width_m * share(0.8, 1), radius_m, radius_m * 0.7,
    )  # fmt: skip
    return size.as_values() | {
        "body.mass_kg": 20 * length_m**2.8,
        "body.front_weight": share(0.4, 0.6),
        "rear.wheel_radius": share(1, 1.2),
        "rear.track": share(0.9, 1.1),
        "suspension.travel_m": 0.7 * radius_m,
        "suspension.frequency_hz": 1.8 * (0.34 / radius_m) ** 0.5,
    }


@settings(max_examples=12)
@given(sizes(), st.sampled_from(["arcade", "realistic"]))
def test_it_stands_level_on_its_weights_and_drives_straight(size, preset):
    with Simulation(field(), preset, size) as sim:
        cars = run_in(sim, 0.5, Controls(brake=1))
        assert cars["position"][-1] == approx(cars["position"][0], abs=0.002)
        assert abs(cars["pitch_deg"]).max() < 0.1 and not cars["touching"].any()
        front_n = cars["wheels"]["load_n"][-1, :2].sum()
        assert front_n == approx(size["body.front_weight"] * size["body.mass_kg"] * 9.81, rel=0.01)
        end = run_in(sim, 3, Controls(0.6))[-1]
        assert end["speed_mps"] > 8 and abs(end["position"][1]) < 0.01 and end["grounded"] == 4


@settings(max_examples=12)
@given(sizes(), st.sampled_from([3, 30, 80]), st.floats(0, 0.3))
def test_poles_tiles_and_kerbs_treat_every_size_alike(size, speed_mps, offset):
    length_m, width_m, radius_m = (
        size[k] for k in ("body.length_m", "body.width_m", "wheels.radius_m")
    )
    tiles = [box((2 * n, 40.5, 3), (2, 1, 6)) for n in range(-5, 60)]
    wall, pole = box((0, 80.5, 3), (900, 1, 6)), box((0, 0, 3), (0.05, 0.05, 6))
    kerb = box((200, -80, 0), (400, 30, 1.2 * radius_m))
    with Simulation(course(*tiles, wall, pole, kerb), overrides=size) as sim:
        rolling(sim, -length_m, offset * width_m, speed_mps)
        axis = np.array([(0, 0, z) for z in np.linspace(0, size["body.height_m"] * 1.5, 12)])
        cars = log(sim, 1.5)
        assert depth_m(sim, cars, axis) < 0.1 * width_m and largest_gain_jpkg(sim, cars) < 1
        ends = []
        for y in (40, 80):
            rolling(sim, 0, y - 0.6 * width_m - 0.16 * length_m, speed_mps, 15)
            ends.append(log(sim, 1, Controls(1))["speed_mps"][-1])
        assert ends[0] == approx(ends[1], abs=1)
        hops = []
        for phase in (0, 0.33, 0.67):
            rolling(sim, -0.6 * length_m - phase * speed_mps / 120, -80, speed_mps)
            hops.append(log(sim, 1.5)["position"][:, 2].max())
        assert np.ptp(hops) < 0.5


@pytest.mark.parametrize("speed_mps", [20, 35, 60])
def test_a_fast_toy_never_passes_through_a_mound_that_is_short_for_its_speed(speed_mps):
    mound = piece(shapes.cone(0.95, 0.68), (0, 0, 0))
    with Simulation(course(mound), sized(load_tune(), "toy")) as sim:
        for y, z in product((0, 0.2, 0.37), (0.1, 0.3, 0.55)):
            sim.restart(Start(at=(-0.22 * speed_mps, y, z), velocity=(speed_mps, 0, 0)))
            places = log(sim, 0.4)["position"]
            surface_m = 0.68 * (1 - np.hypot(places[:, 0], places[:, 1]) / 0.95)
            assert (places[:, 2] > surface_m - 0.01).all(), (y, z)


def test_a_new_size_collides_at_once():
    with Simulation(course(box((10, 0, 1), (1, 20, 2)))) as sim:
        for length_m in (8, 3.5, 4.2):
            sim.set("body.length_m", length_m, car=0)
            rolling(sim, 0, 0, 4)
            assert log(sim, 2, Controls(0.3))["position"][-1, 0] == approx(
                9.5 - length_m / 2, abs=0.06
            )
            sim.restart(Start(at=(-50, 0, 2), rpy=(180, 0, 0)))
            assert log(sim, 1.5)["position"][-1, 2] == approx(0.9, abs=0.01)


@pytest.mark.parametrize("names", [("arcade", "truck"), ("truck", "rocket"), ("kart", "realistic")])
def test_a_new_size_stands_at_its_own_height_without_a_jolt(names):
    with Simulation(field(), names[0]) as sim:
        run_in(sim, 0.1, Controls(), 20)
        sim.set_tune(names[1])
        cars = log(sim, 1)
        assert abs(cars["velocity"][:, 2]).max() < 0.3 and cars["speed_mps"][3] > 19.5
        assert cars["position"][1, 2] == approx(ride_height_m(sim), abs=0.02)


def test_the_wheelbase_sets_the_tightest_turn():
    for wheelbase_m in (1, 4):
        rear_m = wheelbase_m / np.tan(np.radians(34))
        radius_m = radius_at("arcade", 1.2, {"body.wheelbase_m": wheelbase_m})
        assert radius_m == approx(np.hypot(rear_m, wheelbase_m / 2), rel=0.05)


def test_a_higher_centre_of_mass_or_a_narrower_track_leans_more():
    def lean_deg(**overrides):
        return run("realistic", 2, Controls(0.2, steer=-0.2), 20, overrides)["roll_deg"][-1]

    usual_deg = lean_deg()
    assert lean_deg(**{"body.mass_height_m": 0.25}) == approx(1.53 * usual_deg, rel=0.08)
    assert lean_deg(**{"body.track_m": 1.2}) == approx((1.6 / 1.2) ** 2 * usual_deg, rel=0.08)
    assert lean_deg(**{"rear.anti_roll": 5}) < 0.7 * usual_deg


@pytest.mark.parametrize(
    "rear", [{"spring": 2}, {"travel": 1.5}, {"wheel_radius": 1.4}, {"spring": 0.5, "track": 1.3}]
)
def test_the_rear_axle_has_its_own_settings_and_the_car_stays_level(rear):
    end = run("arcade", 1, Controls(), 0, {"rear": rear})[-1]
    front_m, _, rear_m, _ = end["wheels"]["compression_m"]
    assert abs(end["pitch_deg"]) < 0.01 and rear_m == approx(
        front_m / rear.get("spring", 1), rel=0.01
    )
    assert end["wheels"]["point"][2, 1] == approx(0.8 * rear.get("track", 1), abs=1e-3)


def test_rebound_damping_changes_the_way_up_and_not_the_way_down():
    lows, highs = [], []
    for rebound in (0.3, 3):
        tune = {"suspension": {"rebound": rebound, "damping_ratio": 0.3, "travel_m": 1.2}}
        with Simulation(field(), overrides=tune, start=Start(velocity=(0, 0, -3))) as sim:
            heights = log(sim, 1)["position"][:, 2]
        lows.append(heights.min())
        highs.append(heights.max() - heights[0])
    assert lows[0] == approx(lows[1], abs=0.002) and highs[0] > 0.08 and highs[1] < 0.01


@pytest.mark.parametrize("scale", [0.3, 2])
def test_a_car_has_its_own_gravity(scale):
    cars = [load_tune().changed({"body.gravity_scale": k, "aero.drag": 0}) for k in (scale, 1)]
    with Simulation(field(), cars=cars, start=Start(at=(0, 0, 90))) as sim:
        for _ in range(120):
            sim.step()
    assert [s.vz_mps for s in sim.states] == approx([-9.81 * scale, -9.81])


@pytest.mark.parametrize(("roll_deg", "y", "z"), [(90, 19.48, 30), (180, 0, 59.48)])
def test_a_sticky_car_parks_on_a_wall_and_a_ceiling(roll_deg, y, z):
    room = course(box((0, 21, 30), (90, 2, 60)), box((0, 0, 61), (90, 90, 2)))
    for stick in (1, 0):
        start = Start(at=(0, y, z), rpy=(roll_deg, 0, 0))
        with Simulation(room, overrides={"body.stick": stick}, start=start) as sim:
            fallen_m = z - log(sim, 2.5, Controls(brake=1))["position"][-1, 2]
        assert abs(fallen_m) < 0.05 if stick else fallen_m > 5


@pytest.mark.parametrize(
    ("changes", "keys"),
    [
        ({"wheels.radius_m": 1.4}, ("wheels.radius_m", "body.wheelbase_m")),
        (
            {"wheels.radius_m": 0.9, "rear.wheel_radius": 2},
            ("rear.wheel_radius", "body.wheelbase_m"),
        ),
        ({"body.track_m": 0.2}, ("wheels.width_m", "body.track_m")),
        ({"body.length_m": 2}, ("body.wheelbase_m", "body.length_m")),
        ({"body.front_weight": 1.2}, ("body.front_weight", "body.wheelbase_m")),
        ({"body.mass_height_m": -0.4}, ("body.mass_height_m", "wheels.radius_m")),
        ({"body.mass_height_m": 1}, ("body.mass_height_m", "body.height_m")),
    ],
)
def test_sizes_that_contradict_each_other_name_both_keys_and_change_nothing(
    changes, keys, tmp_path
):
    path = tmp_path / "odd.toml"
    path.write_text("".join(f"{key} = {value}\n" for key, value in changes.items()))
    with pytest.raises(InputError, match=rf"odd\.toml.*{keys[0]}.*{keys[1]}"):
        load_tune(path)
    with Simulation(field()) as sim:
        with pytest.raises(InputError, match=f"{keys[0]}.*{keys[1]}"):
            sim.set_tune(sim.tune.changed(changes))
        assert sim.tune.values == load_tune().values
