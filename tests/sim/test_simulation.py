import gc
import tracemalloc
from math import nan

import numpy as np
import pytest
from pytest import approx

from carsim import CarsimError, Controls, Simulation, Start, make_driver
from carsim.car.controls import LOWEST, NAMES
from carsim.car.tune import load_tune
from carsim.sim.bullet import pybullet
from carsim.sim.telemetry import COLUMNS
from carsim.world.gym_file import load_gym
from tests.world.geometry import gyms_with_gravity


def drive(sim, seconds, **controls):
    for _ in range(round(seconds * 120)):
        sim.step(Controls(**controls))
    return sim.state


@pytest.mark.parametrize("car", ["arcade", "realistic", "drift", "stunt"])
@pytest.mark.parametrize("gym", gyms_with_gravity())
def test_every_preset_stands_on_every_spawn_and_pulls_away(gym, car):
    with Simulation(gym, car) as sim:
        for spawn in sim.gym.spawns:
            sim.restart(Start(spawn.name))
            assert sim.state.grounded >= 3, spawn.name
            assert drive(sim, 0.5, brake=1).distance_m < 0.2, spawn.name
            assert drive(sim, 1, throttle=1).forward_mps > 0.2, spawn.name


def test_angles_follow_the_right_hand_rule():
    with Simulation("flat", start=Start(at=(1, 2, 30), rpy=(10, 20, 30), spin=(4, 5, 6))) as sim:
        state = sim.state
        assert (state.x_m, state.y_m, state.z_m) == (1, 2, 30)
        assert (state.roll_deg, state.pitch_deg, state.yaw_deg) == approx((10, 20, 30))
        assert (state.roll_rate_dps, state.pitch_rate_dps, state.yaw_rate_dps) == approx((4, 5, 6))
        assert state.fl_ground_z_m < state.rl_ground_z_m, "positive pitch is nose down"
        assert state.fl_ground_z_m > state.fr_ground_z_m, "positive roll lifts the left"
        sim.restart(Start())
        state = drive(sim, 2, throttle=1, steer=0.2)
        assert max(state.y_m, state.yaw_deg, state.accel_lat_mps2, state.fl_steer_deg) < 0


def test_a_moving_start_has_rolling_wheels_and_the_matching_gear():
    with Simulation("flat", start=Start(velocity=(40, 0, 0))) as sim:
        gear, rpm = sim.state.gear, sim.state.rpm
        assert sim.cars["wheels"]["rim_mps"] == approx(40)
        state = drive(sim, 0.1, throttle=0.5)
        assert gear == state.gear == 5
        assert state.rpm == approx(rpm, rel=0.02)


def test_a_state_is_kept_as_it_was_and_has_every_column():
    with Simulation("flat") as sim:
        before, after = sim.state, drive(sim, 1, throttle=1)
    assert (before.tick, before.x_m, after.time_s, after.fl_surface) == (0, 0, 1, "asphalt")
    assert after.row(Controls(throttle=1)) == [getattr(after, name) for name in COLUMNS]
    with pytest.raises(AttributeError, match='Did you mean "speed_mps"'):
        after.speed  # noqa: B018


def test_restore_brings_back_the_tune():
    with Simulation("flat") as sim:
        mark, digest = sim.snapshot(), sim.digest()
        sim.set("grip.sliding", 2.0)
        assert sim.digest() != digest
        sim.restore(mark)
        assert (sim.digest(), sim.tune.values["grip.sliding"]) == (digest, 1.6)


def test_controls_past_their_range_act_as_its_end():
    with Simulation("flat") as one, Simulation("flat") as other:
        assert drive(one, 1, throttle=9, brake=-1) == drive(other, 1, throttle=1)


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda sim: sim.step(Controls(steer=nan)), '"steer" must be a number'),
        (lambda sim: sim.step(Controls(brake="hard")), '"brake" must be a number'),
        (lambda sim: sim.step(1.0), "takes carsim.Controls"),
        (lambda sim: sim.step(Controls(), Controls()), "for 2 cars"),
        (lambda sim: sim.set("grip.slidng", 1), 'Did you mean "grip.sliding"'),
        (lambda sim: sim.set("grip.sliding", nan), "from 0.1 to 30"),
        (lambda sim: sim.restart(Start("strat")), 'Did you mean "start"'),
        (lambda sim: sim.restart(Start(at=(0, nan, 0))), '"at" must be three numbers'),
        (lambda sim: sim.restart(Start(at=(1j, 0, 0))), '"at" must be three numbers'),
        (lambda sim: sim.restart("start"), "must be a carsim.Start"),
        (lambda sim: sim.restore("mark"), "needs a snapshot"),
        (lambda sim: sim.set("grip", 1), 'Did you mean "grip.model"'),
        (lambda sim: sim.set_tune(None), "a car must be a name or a path"),
        (lambda sim: sim.set_tune(sim.gym.files[0]), "this is a gym, not a car"),
        (lambda sim: sim.set_gym(load_tune("drift").files[0]), "give it as --car"),
        (lambda sim: sim.ray((0, 0), (0, 0, -1), 1), "as x, y, z"),
        (lambda sim: Simulation("flat", overrides="grip.bias=0"), "in a dict"),
        (lambda sim: make_driver(None), "unknown driver"),
        (lambda sim: make_driver("demo", 1).controls(sim), "from 0 to 0"),
        (lambda sim: make_driver("roam", 0.0).controls(sim), "whole number"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(act, message):
    with Simulation("flat") as sim:
        digest = sim.digest()
        with pytest.raises(CarsimError, match=message):
            act(sim)
        assert sim.digest() == digest
        assert drive(sim, 0.1).tick == 12


def test_a_start_takes_arrays_and_keeps_its_own_copy():
    velocity = np.array([5.0, 0, 0])
    start = Start(at=[1, 2, 3], rpy=np.array([0, 0, 30]), velocity=velocity, spin=np.zeros(3))
    velocity[0] = 99
    with Simulation("flat", start=start) as sim:
        assert (sim.state.y_m, sim.state.yaw_deg, sim.state.vx_mps) == approx((2, 30, 5))


def test_closed_simulations_leave_no_memory_behind_even_before_a_collection():
    gym = load_gym("ramps")
    Simulation(gym).close()
    gc.disable()
    tracemalloc.start()
    try:
        for _ in range(5):
            Simulation(gym).close()
        kept_bytes = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
        gc.enable()
    triangles = sum(len(piece.mesh.faces) for piece in gym.pieces if piece.solid)
    # The last corners that PyBullet was given stay, for the next mesh to overwrite.
    assert kept_bytes < 350 * triangles


@pytest.mark.parametrize("ending", ["closed", "disconnected"])
@pytest.mark.parametrize(
    ("method", "arguments"),
    {
        "step": (),
        "set": ("grip.bias", 0),
        "set_tune": ("drift",),
        "set_shared_tune": ("drift",),
        "set_gym": ("flat",),
        "restart": (),
        "recover": (),
        "put_back": (),
        "restore": None,
        "ray": ((0, 0, 1), (0, 0, -1), 5),
    }.items(),
)
def test_a_simulation_that_has_ended_says_so_and_can_still_be_read(ending, method, arguments):
    sim = Simulation("flat")
    mark, state = sim.snapshot(), sim.state
    if ending == "closed":
        sim.close()
    else:
        pybullet.disconnect(sim._bullet._client)
    with pytest.raises(CarsimError, match=ending):
        getattr(sim, method)(*([mark] if arguments is None else arguments))
    assert (sim.state.x_m, sim.snapshot().tick) == (state.x_m, 0)


@pytest.mark.parametrize("name", NAMES)
def test_every_control_reaches_the_car_and_its_telemetry_within_its_range(name):
    with Simulation("flat") as sim:
        for given, applied in ((0.25, 0.25), (7, 1), (-7, getattr(LOWEST, name))):
            sim.step(Controls(**{name: given}))
            row = dict(zip(COLUMNS, sim.state.row(Controls(**{name: applied})), strict=True))
            expected = dict.fromkeys(NAMES, 0) | {name: applied}
            assert sim.state.as_dict().items() >= expected.items() <= row.items()


def test_a_car_that_falls_off_the_gym_is_put_back(tmp_path):
    gym = tmp_path / "raft.toml"
    gym.write_text('[[piece]]\ntype = "plane"\nsize = [20, 20]')
    with Simulation(gym, start=Start(velocity=(20, 0, 0))) as sim:
        assert drive(sim, 3).resets == 0
        state = drive(sim, 3)
        assert (state.resets, state.grounded, state.x_m) == (1, 4, approx(0, abs=1e-3))


def test_a_car_on_its_roof_stays_there_until_it_is_recovered():
    with Simulation("flat", start=Start(at=(30, 40, 2), rpy=(180, 0, 50))) as sim:
        assert abs(drive(sim, 5).roll_deg) > 150
        sim.recover()
        state = drive(sim, 1)
        assert (state.grounded, state.resets) == (4, 0)
        assert (state.x_m, state.y_m, state.yaw_deg) == approx((30, 40, 50), abs=1)


def test_another_gym_changes_the_ground_under_the_car():
    with Simulation("flat", start=Start(at=(0, 0, 0.52))) as sim:
        sim.set_gym("surfaces")
        sim.restart(Start("ice"))
        assert sim.state.fl_surface == "ice"
