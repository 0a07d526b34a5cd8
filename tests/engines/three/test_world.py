"""The car in Rapier worlds that a user might build."""

import json

import numpy as np
import pytest
from pytest import approx

from carsim import Controls, Simulation, Start
from carsim.car.tune import load_tune, presets
from carsim.codegen.job import tune_json
from carsim.units import GRAVITY, TICK_HZ
from carsim.world import shapes
from carsim.world.gym import Gym, Piece
from carsim.world.meshes import moved

RATES = [{"rateHz": rate} for rate in (50, 60, 120)]
Y_UP = [1, 2, 0]


def values(tune):
    """Only what differs from the defaults, since the rest may be left out."""
    tune = load_tune(tune) if isinstance(tune, str) else tune
    return {k: v for k, v in json.loads(tune_json(tune)).items() if k in tune.handling}


def test_each_preset_stands_settled_on_its_point_and_turns_left_with_its_left_along_x(scenes):
    found = scenes("standing", *({"tune": values(name)} for name in presets()))
    for name, scene in zip(presets(), found, strict=True):
        with Simulation("flat", name) as sim:
            car, wheels = sim.cars[0], sim.models[0]["wheels"]
            hubs = (
                car["wheels"]["point"] - car["position"] + np.outer(wheels["radius_m"], (0, 0, 1))
            )
            assert scene["start"] == approx((100, 7 + sim.state.z_m, -50), abs=1e-3)
            assert scene["massKg"] == approx(sim.tune.number("body.mass_kg"))
        assert scene["movedM"] < 1e-3
        assert [list(hub.values()) for hub in scene["wheels"]] == approx(hubs[:, Y_UP], abs=1e-3)
        assert scene["end"][0] > 100.3 and scene["end"][2] < -50


def test_a_braked_car_rides_a_platform_that_moves_rises_and_turns(scenes):
    tunes = values("arcade"), values("realistic"), values("truck")
    for scene in scenes("platform", *(rate | {"tune": t} for rate in RATES for t in tunes)):
        assert scene["platform"][0] > 15 and scene["angle"] > 0.75
        assert scene["end"] == approx(scene["start"], abs=0.25)
        assert scene["carAngle"] == approx(scene["angle"], abs=0.05)


def test_the_wheels_push_back_a_raft_and_weigh_down_a_seesaw(scenes):
    for scene in scenes("raft", *(rate | {"raftKg": kg} for rate in RATES for kg in (2400, 9000))):
        assert scene["carNs"] > 2000 and scene["raftNs"] == approx(-scene["carNs"], rel=0.05)
    for scene in scenes("raft", *(rate | {"raftKg": 600} for rate in RATES)):
        assert -scene["carNs"] < scene["raftNs"] < -600  # it gets less, which keeps it stable
    for scene in scenes("seesaw", *RATES):
        assert scene["tiltRad"] == approx(np.arcsin(0.9 / 8), abs=0.01) and scene["grounded"] == 4


def crossings(name, speeds, **edge):
    case = {"tune": values(name), "riseM": 0, "gapM": 0, **edge}
    return [
        case | rate | {"speedMps": speed, "offsetM": offset}
        for rate in RATES
        for speed in speeds
        for offset in (0, 0.03, 0.07, 0.11)
    ]


@pytest.mark.parametrize("name", ["arcade", "realistic", "kart"])
def test_a_gap_of_5_cm_gives_no_jolt(scenes, name):
    for scene in scenes("edge", *crossings(name, (3, 20), gapM=0.05)):
        assert scene["joltMps2"] < 1 and scene["end"][2] > 14


@pytest.mark.parametrize("name", ["arcade", "realistic", "kart"])
@pytest.mark.parametrize("speed", [5, 20])
def test_a_kerb_of_12_cm_jolts_about_as_in_carsim_and_costs_no_more_speed(scenes, name, speed):
    kerb = moved(shapes.box(120, 20, 2), (70, 0, -0.88))
    gym = Gym("kerb", (Piece("plane", shapes.plane(40, 20)), Piece("box", kerb)))
    with Simulation(gym, name, start=Start(velocity=(speed, 0, 0))) as sim:
        rising = [0.0]
        for _ in range(20 * TICK_HZ // speed):
            sim.step(Controls(throttle=0.05))
            rising.append(sim.cars["velocity"][0, 2])
        jolt_mps2, end = np.abs(np.diff(rising)).max() * TICK_HZ, sim.state
    for scene in scenes("edge", *crossings(name, [speed], riseM=0.12)):
        assert scene["joltMps2"] < jolt_mps2 + GRAVITY / 4
        assert scene["speedMps"] > 0.98 * end.speed_mps
        assert scene["end"][1] == approx(end.z_m, abs=0.02)


def test_all_presets_share_a_world_with_surfaces_and_a_sensor_on_any_version_of_rapier(scenes):
    expected = []
    for name in presets():
        with Simulation("flat", name) as sim:
            for _ in range(3 * TICK_HZ):
                sim.step(Controls(throttle=1))
            expected.append(sim.state.x_m)
    case = {"tunes": list(map(values, presets()))}
    quick, plain = scenes("lanes", case, case | {"version": "0.99.0"})
    assert quick == plain and quick[:-1] == approx(expected, rel=0.002)
    assert 3 < quick[-1] < 0.5 * quick[0]


def test_one_car_shoves_another_and_both_count_the_blow(scenes):
    for first, second in scenes("crash", *RATES):
        assert 4 < first["speedMps"] <= second["speedMps"] + 0.2 < 8
        assert min(first["impactsMps"], second["impactsMps"]) > 4


def test_no_speed_takes_the_hull_through_a_thin_wall(scenes):
    cases = [
        rate | {"tune": values(name), "speedMps": speed, "offsetM": offset}
        for rate in RATES
        for name in ("arcade", "kart")
        for speed in (40, 150)
        for offset in (0, 0.7, 1.4)
    ]
    assert all(15 < furthest_m < 19.7 for furthest_m in scenes("wall", *cases))


@pytest.mark.parametrize("gyroscopic", [False, True])
def test_a_tumble_is_the_tune_s_own_and_rapier_adds_nothing_to_it(scenes, gyroscopic):
    free = {f"air.{axis}.damping": 0 for axis in ("roll", "pitch", "yaw")}
    tune = load_tune("realistic").changed({**free, "inertia.gyroscopic": gyroscopic})
    spin = np.array([2.0, 0.7, 1.0])
    with Simulation("flat", tune, start=Start(at=(0, 0, 500), spin=np.degrees(spin))) as sim:
        for _ in range(2 * TICK_HZ):
            sim.step()
        expected = sim.cars["orientation"][0, [*Y_UP, 3]]
    case = {"tune": values(tune), "spin": spin[Y_UP].tolist()}
    for turn in scenes("tumble", *(rate | case for rate in RATES)):
        assert np.degrees(2 * np.arccos(min(abs(expected @ turn), 1))) < 4


def test_wheels_feel_a_mesh_s_own_normals_from_either_side(scenes):
    for leans in scenes("smooth", {"isFlipped": False}, {"isFlipped": True}):
        assert leans == approx([0.108, 0.092] * 2, abs=0.002)


def test_a_new_tune_gives_the_car_that_it_would_have_made_and_a_bad_one_changes_nothing(scenes):
    (scene,) = scenes("retuned", {"tune": values("truck")})
    assert scene["cars"][0] == approx(scene["cars"][1], rel=0.01)
    assert scene["cars"][0][0] == approx(load_tune("truck").number("body.mass_kg"))
    assert '"grip.slidng"' in scene["errors"][0] and '"grip.sliding" must be' in scene["errors"][1]


def test_a_mistake_is_named_and_leaves_nothing_in_the_world(scenes):
    (scene,) = scenes("mistakes", {})
    names = "body.mass_kg", "position", "throtle", "steer", "lava", "grip"
    assert all(f'"{name}"' in error for name, error in zip(names, scene["errors"], strict=True))
    assert (scene["bodies"], scene["colliders"]) == (0, 1)
