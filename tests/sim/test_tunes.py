"""Each car of a simulation has its own tune."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from carsim import Controls, Drive, InputError, Simulation
from carsim.car.tune import load_tune
from carsim.play.playback import Playback
from carsim.play.redrive import redrive
from carsim.play.what_if import WhatIf
from carsim.recording.run import simulation_at
from carsim.recording.verify import verify

GO = Controls(throttle=1)


def speeds(sim):
    return [state.speed_mps for state in sim.states]


def drive_all(stepper, ticks, cars):
    for _ in range(ticks):
        stepper(*[GO] * cars)


def test_each_car_drives_as_it_does_alone():
    names, turning = ["realistic", "stunt", "drift", "arcade"], Controls(throttle=1, steer=0.02)
    with Simulation("flat", cars=names, overrides={"surface.asphalt.traction": 0.8}) as sim:
        sim.cars["position"][:, 1] = [0, 40, 80, 120]
        sim.set_gym(sim.gym)  # which finds the ground again
        for _ in range(360):
            sim.step(*[turning] * 4)
        assert [tune.name for tune in sim.tunes] == names and sim.states[0] == sim.state
    for name, state in zip(names, sim.states, strict=True):
        with Simulation("flat", name, {"surface.asphalt.traction": 0.8}) as alone:
            for _ in range(360):
                alone.step(turning)
        for column in ("speed_mps", "yaw_deg", "z_m", "rpm"):
            assert state.as_dict()[column] == approx(getattr(alone.state, column), rel=1e-6)


def test_set_changes_one_car_or_all_of_them():
    def values(key):
        return [tune.values[key] for tune in sim.tunes]

    with Simulation("flat", cars=3) as sim:
        sim.set("body.mass_kg", 4000, car=1)
        sim.set("body.mass_kg", 500, car=0)
        sim.set("grip.bias", 0.2)
        assert values("body.mass_kg") == [500, 4000, 1200] and values("grip.bias") == [0.2] * 3
        sim.set_tune("drift", car=2)
        assert [tune.name for tune in sim.tunes] == ["arcade", "arcade", "drift"]
        sim.set_tune("stunt")
        assert {tune.name for tune in sim.tunes} == {"stunt"}
        with pytest.raises(InputError, match='"car" must be a whole number from 0 to 2'):
            sim.set("grip.bias", 0, car=3)


def test_a_car_without_a_tune_of_its_own_follows_the_first():
    with Simulation("flat", "drift", cars=[None, None, "drift"]) as sim:
        sim.set_shared_tune("stunt")
        assert [tune.name for tune in sim.tunes] == ["stunt", "stunt", "drift"]


@pytest.mark.parametrize("masses", [(1200, 1200), (4000, 500), (500, 4000), (20_000, 50)])
@pytest.mark.parametrize("speed_mps", [5, 20])
def test_mass_decides_a_collision(masses, speed_mps):
    free = {"aero.drag": 0, "drivetrain.rolling_resistance": 0, "drivetrain.engine_braking": 0}
    cars = [load_tune().changed({"body.mass_kg": mass}) for mass in masses]
    with Simulation("flat", overrides=free, cars=cars) as sim:
        sim.cars["position"][1, :2], sim.cars["velocity"][0, 0] = (5, 0), speed_mps
        for _ in range(60):
            sim.step()
        momentum = np.dot(masses, sim.cars["velocity"][:, 0])
        assert momentum == approx(masses[0] * speed_mps, rel=0.03)
        assert sim.states[1].vx_mps == approx(speed_mps * masses[0] / sum(masses), rel=0.1)


def test_a_snapshot_and_a_digest_hold_every_tune():
    with Simulation("flat", cars=["arcade", "realistic"]) as sim:
        mark, digest = sim.snapshot(), sim.digest()
        drive_all(sim.step, 120, 2)
        ended = sim.digest()
        sim.restore(mark)
        sim.set("drivetrain.power_wpkg", 50, car=1)
        assert sim.digest() != digest
        with Simulation("flat", "stunt", cars=2) as other:
            for each in (sim, other):
                each.restore(mark)
                drive_all(each.step, 120, 2)
                assert each.digest() == ended
            other.restore(replace(mark, tune=load_tune("drift")))
            assert [tune.name for tune in other.tunes] == ["drift", "realistic"]


def test_a_recording_carries_every_tune_through_changes_and_a_rewind(tmp_path):
    path = tmp_path / "run.mcap"
    with Simulation("flat", cars=["arcade", None, "realistic", "stunt", "realistic"]) as sim:
        with Drive(sim, record=path, history_s=5) as drive:
            drive_all(drive.tick, 100, 5)
            sim.set("drivetrain.power_wpkg", 40, car=3)
            drive_all(drive.tick, 50, 5)
            drive.rewind(70)
            sim.set_shared_tune("drift")
            drive_all(drive.tick, 100, 5)
        ended, names = speeds(sim), ["drift", "drift", "realistic", "stunt", "realistic"]
    with Playback(path) as playback:
        verdict = verify(playback.run)
        assert (verdict.differs_at, verdict.digest) == (None, sim.digest())
        with playback.take_over(200) as drive:
            assert [tune.name for tune in drive.sim.tunes] == names
            assert drive.sim.tunes[3].values["drivetrain.power_wpkg"] == 40
        with redrive(playback, lambda tune: tune.changed({"drivetrain.power_wpkg": 30})) as again:
            list(again.steps)
            powers = [tune.values["drivetrain.power_wpkg"] for tune in again.drive.sim.tunes]
            slower = np.subtract(ended, speeds(again.drive.sim))
    assert powers == [30, 30, 110, 40, 110] and min(slower[:2]) > 2 and slower[4] == 0


def test_what_if_changes_the_first_car_and_leaves_a_rivals_own_tune():
    with Simulation("flat", cars=["arcade", "realistic"]) as sim, Drive(sim, history_s=5) as drive:
        drive_all(drive.tick, 60, 2)
        sim.set("drivetrain.power_wpkg", 60, car=1)
        drive_all(drive.tick, 60, 2)
        with simulation_at(sim.snapshot(), 2) as second:
            what_if = WhatIf(drive.recent(5), second)
            what_if.ask({"drivetrain.power_wpkg": 400})
            what_if.finish()
            assert what_if.tune == sim.tune and what_if.original.end_speed_mps == speeds(sim)[0]
            assert speeds(second)[0] > speeds(sim)[0] + 2 and speeds(second)[1] == speeds(sim)[1]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"cars": ["arcade", "stunt", "drfit"]}, r'cars\[2\]: .*"drfit".*Did you mean "drift"'),
        ({"cars": ["arcade", 7]}, r"cars\[1\]: give a car's name or path, not 7"),
        ({"cars": []}, "must list from 1 to 256 cars, not 0"),
        ({"cars": ["arcade"] * 257}, "must list from 1 to 256 cars, not 257"),
        ({"cars": "drift"}, r"as in cars=\['drift'\]"),
        ({"car": "stunt", "cars": ["drift"]}, "both name the first car"),
    ],
)
def test_a_bad_list_of_cars_says_where_and_why(options, words):
    with pytest.raises(InputError, match=words):
        Simulation("flat", **options)
