"""car.tscn in the scenes of a game, under both physics engines. The scenes are in scenes.gd."""

import shutil
from pathlib import Path

import godot_project
import numpy as np
import pytest
from pytest import approx

from carsim import Controls, Simulation
from carsim.car.parameters import PARAMETERS
from carsim.car.tune import load_tune
from carsim.units import TICK_HZ
from carsim.world import shapes
from carsim.world.gym import Gym, Piece
from carsim.world.meshes import moved

HERE = Path(__file__).parent
GRAVITY = 9.81


def results_of(project, script):
    shutil.copy(HERE / "worlds.gd", project)
    return godot_project.run_script(project, HERE / script)


@pytest.fixture(scope="module")
def scenes(physics_project):
    results, printed = results_of(physics_project, "scenes.gd")
    assert not printed
    return results


@pytest.fixture(scope="module")
def tunes(exported, tmp_path_factory):
    return results_of(shutil.copytree(exported, tmp_path_factory.mktemp("t") / "p"), "tunes.gd")


def carsim_path(seconds, throttle, preset="arcade", gym="flat"):
    """At 60 Hz, with y up."""
    with Simulation(gym, preset) as sim:
        path = [sim.cars["position"][0, [1, 2, 0]]]
        for _ in range(round(seconds * TICK_HZ)):
            sim.step(Controls(throttle=throttle))
            path.append(sim.cars["position"][0, [1, 2, 0]])
    return np.array(path[::2])


def test_a_car_put_on_the_ground_stands_settled_and_one_above_it_falls(scenes):
    found, ride_m = scenes["standing"], carsim_path(0, 0)[0, 1]
    assert found["heights"] == approx([ride_m, ride_m], abs=0.001)
    assert found["falling"] == approx(5 - GRAVITY * 0.5**2 / 2, abs=0.05)
    assert found["moved"] == approx([-20, ride_m, 30], abs=0.001)
    assert found["placed"] == approx([41.85, ride_m, 0], abs=0.1)
    assert found["recovered"] == approx([1, 4], abs=0.001)


def test_it_rides_a_platform_that_moves_and_rises_and_then_drives_on_it(scenes):
    found = scenes["platform"]
    assert found["platform"] == approx([-12, 5.5, 24], abs=0.1)
    for lane, preset in enumerate(("arcade", "realistic")):
        path = np.add(carsim_path(2, 0.5, preset), (4 * lane, 0.5, 0))
        assert found["parked"][lane] == approx(path[0], abs=0.1)
        assert found["driven"][lane] == approx(path[-1], abs=0.25)


def test_its_wheels_push_back_on_what_they_stand_on(scenes):
    assert scenes["raft"]["car"] > 1200 * 5
    assert scenes["raft"]["raft"] == approx(-scenes["raft"]["car"], rel=0.02)


def test_it_pushes_a_crate_and_is_slowed_by_its_mass(scenes):
    (light_m, light_crate_m), (heavy_m, heavy_crate_m) = scenes["crate"]
    assert light_crate_m > light_m + 2 and heavy_crate_m > heavy_m + 2 > 8
    assert light_m > heavy_m + 3


def test_it_crosses_gaps_of_5_cm_without_a_jolt_at_any_speed(scenes):
    assert min(scenes["gaps"]["ends"]) > 3.05 and max(scenes["gaps"]["ends"]) > 50
    assert scenes["gaps"]["vertical_mps"] < 0.02


def test_it_climbs_a_kerb_of_12_cm_as_smoothly_as_in_carsim(scenes):
    kerb = moved(shapes.box(200, 60, 0.12), (110, 0, 0.06))
    gym = Gym("kerb", (Piece("plane", shapes.plane(400, 400)), Piece("box", kerb)))
    for throttle, found in zip((0.25, 1), scenes["kerb"], strict=True):
        theirs = np.array(found[1:])
        ours = carsim_path(4, throttle, gym=gym)[: len(theirs)]
        assert 14 < 0.99 * ours[-1, 2] < theirs[-1, 2] < carsim_path(4, throttle)[-1, 2]
        assert theirs[-1, 1] == approx(ours[-1, 1], abs=0.005)
        jolts_mps = [np.abs(np.diff(path[:, 1], 2)).max() * 60 for path in (theirs, ours)]
        assert jolts_mps[0] < 1.2 * jolts_mps[1]


def test_a_thin_wall_stops_a_small_car_at_120_mps(scenes):
    assert 38 < scenes["wall"] < 40


def test_cars_with_their_own_tunes_share_a_scene_and_collide(scenes):
    for preset in ("arcade", "realistic", "kart", "truck"):
        assert scenes["several"][preset] == approx(carsim_path(3 - 1 / 60, 1, preset)[-1, 2], 0.005)
    assert scenes["several"]["struck"] > 15


def test_surfaces_come_from_the_nearest_metadata(scenes):
    names, ends_m = zip(*scenes["surfaces"], strict=True)
    assert names == ("asphalt", "ice", "ice", "dirt", "oil")
    for surface, end_m in enumerate((ends_m[0], ends_m[3], ends_m[1])):
        gym = Gym("lane", (Piece("plane", shapes.plane(400, 400), surface),))
        assert end_m == approx(carsim_path(2 - 1 / 60, 1, gym=gym)[-1, 2], rel=0.005)
    assert ends_m[4] < 0.5 * ends_m[1]


def test_signals_tell_of_the_landing_each_shift_and_the_drift(scenes):
    heard = scenes["signals"]
    ((air_s, impact_mps),) = heard["landed"]
    assert air_s == approx((2 * 2.41 / GRAVITY) ** 0.5, abs=0.03)
    assert impact_mps == approx(GRAVITY * air_s, rel=0.05)
    assert heard["gears_then"] == list(range(2, heard["gear"] + 1)) != []
    assert heard["drift"] == ["started", "ended"] and heard["slip_deg"] < -10


def test_the_models_wheels_rest_on_the_ground_roll_and_steer(scenes):
    found = scenes["wheels"]
    assert found["resting"] == approx([0.8, 0.34, 1.3], abs=0.001)
    assert found["modelled"] == approx([0.8, 0.34 - carsim_path(0, 0)[0, 1], 1.3], abs=0.001)
    ahead, up, driven_m = found["rolled"]
    assert np.arctan2(ahead, up) * 0.34 == approx(driven_m, rel=0.1) and driven_m > 0.05
    assert found["axle"][2] < -0.5  # turned to the left


def test_godot_adds_no_damping_and_no_gyroscopic_torque_to_a_tumble(scenes):
    assert scenes["tumble"] == approx([2, 3, 4], rel=0.01)


def test_godots_forces_and_gravity_scale_still_act(scenes):
    assert scenes["forces"]["pushed"] == approx([2, -GRAVITY, 0], rel=0.03, abs=0.01)
    assert scenes["forces"]["light"] == approx(-GRAVITY / 4, rel=0.03)


def test_a_bad_file_is_named_with_its_fault_and_the_car_keeps_its_tune(tunes):
    found, printed = tunes
    faults = {"unknown": '"grip.slidin"', "bad": '"body.mass_kg" must', "text": '"inertia.pitch"'}
    faults |= {"broken": "line 2", "list": "keys and values", "empty": "empty"}
    for kind, fault in faults.items():
        message, mass_kg, _ = found["files"][kind]
        assert f"{kind}.json" in message and fault in message
        assert f"ERROR: carsim: {message}" in printed
        assert mass_kg == load_tune("truck").number("body.mass_kg")
    assert "SCRIPT ERROR" not in printed


def test_a_missing_key_takes_its_default_in_a_file_with_a_bom_and_nested_keys(tunes):
    assert tunes[0]["files"]["partial"] == ["", 900, PARAMETERS["inertia.pitch"].default]


def test_a_running_car_follows_its_file_and_keeps_its_own_changes(tunes):
    assert tunes[0]["watching"] == [[800, 7, False], [800, 7, True], [900, 7, False]]


def test_the_inspector_has_every_parameter_with_its_range_and_the_files_value(tunes):
    properties, values = tunes[0]["parameters"]["properties"], load_tune("kart").values
    for key, parameter in PARAMETERS.items():
        hint, value = properties[key.replace(".", "_")]
        if parameter.is_number:
            assert list(map(float, hint.split(",")[:2])) == approx([parameter.low, parameter.high])
            assert value == approx(values[key])
        elif parameter.is_curve:
            assert np.ravel(value) == approx(np.ravel(values[key]))
        else:
            assert (hint, value) == (",".join(parameter.choices), values[key])


def test_a_scene_stores_only_what_was_changed_and_other_cars_keep_theirs(tunes):
    found, mass_kg = tunes[0]["parameters"], load_tune("kart").number("body.mass_kg")
    assert found["overrides"] == {"body.mass_kg": 333, "steering.radius_curve": [[0, 5], [20, 30]]}
    assert found["masses"] == [333, mass_kg, 333] and found["revert"] == mass_kg
    assert '"inertia.pitch" must be' in found["refusal"]
