"""A short soak, and proof that each of its checks can fail."""

import json
import math
import shlex
import subprocess
import sys

import pytest
from soaking import checks, clutter, trials

from carsim import Controls, Simulation, Start
from carsim.world.gym_file import built_in_gyms
from tests.drivers.steering.yards import PRESETS, wall, yard
from tools import soak


class Meddler:
    """Coasts, and does something to the car that no driver can."""

    number, stuck = 0, False

    def __init__(self, meddle=lambda car: None):
        self._meddle = meddle

    def controls(self, sim):
        if sim.tick >= 200:
            self._meddle(sim.cars[0])
        return Controls()


def faults(sim, driver, ticks=480):
    with sim:
        return [
            fault.text for fault in checks.inspect(sim, checks.driven(sim, driver, ticks)).faults
        ]


@pytest.mark.parametrize("gym", built_in_gyms())
def test_roam_finds_no_fault_in_half_a_minute_with_each_preset(gym):
    for seed, car in enumerate(PRESETS):
        found = soak.soak(gym, car, 30, seed, reckless=seed % 2 == 0)
        assert found.faults == [] and found.distance_m > 100


def test_a_steady_push_of_a_hundredth_of_a_joule_a_tick_is_found():
    def push(car):
        car["velocity"][0] += 0.01 / 20

    frictionless = {"aero.drag": 0, "drivetrain.rolling_resistance": 0}
    frictionless |= {"drivetrain.engine_braking": 0}
    for driver, expected in ((Meddler(), 0), (Meddler(push), 1)):
        sim = Simulation("flat", overrides=frictionless, start=Start(velocity=(20, 0, 0)))
        assert sum("from nowhere" in fault for fault in faults(sim, driver)) == expected


def test_earlier_losses_do_not_hide_a_gain():
    def stop_and_hop(car):
        car["velocity"][0] = 0.0
        car["velocity"][2] += 1.5 * (car["tick"] == 400)

    found = faults(Simulation("flat", start=Start(velocity=(40, 0, 0))), Meddler(stop_and_hop))
    assert len(found) == 2 and "snag" in found[0] and "from nowhere" in found[1]


def test_a_fall_through_the_ground_is_found():
    def sink(car):
        car["position"][2] -= 3.0 * (car["tick"] == 300)

    assert "through the ground" in faults(Simulation("flat"), Meddler(sink))[0]


def test_a_number_that_is_not_finite_is_found_by_name():
    def spoil(car):
        car["jump_m"] = math.nan

    assert "jump_m not finite" in faults(Simulation("flat"), Meddler(spoil))[0]


@pytest.mark.parametrize("car", PRESETS)
@pytest.mark.parametrize("height_m", [0.15, 0.45])
def test_a_ledge_that_lifts_one_wheel_adds_only_the_work_of_lifting_it(tmp_path, car, height_m):
    ledge = f'type = "box"\nposition = [16, 1.0, {height_m / 2}]\nsize = [20, 0.5, {height_m}]'
    with Simulation(yard(tmp_path, ledge), car, start=Start(velocity=(4, 0, 0))) as sim:
        assert checks.inspect(sim, checks.driven(sim, Meddler(), 300)).gain_jpkg < 0.3


@pytest.mark.parametrize("model", ["averaged", "per_wheel"])
def test_the_engines_work_pays_for_a_long_steep_climb(tmp_path, model):
    class Climber(Meddler):
        def controls(self, sim):
            return Controls(throttle=min(0.5 + 2 * (3 - sim.state.forward_mps), 1))

    slope = tmp_path / "slope.toml"
    slope.write_text('[[piece]]\ntype = "plane"\nsize = [200, 50]\nrotation_deg = [0, -35, 0]')
    lossless = {"aero.drag": 0, "aero.downforce": 0, "drivetrain.rolling_resistance": 0}
    tune = {**lossless, "drivetrain.engine_braking": 0, "grip.model": model}
    with Simulation(slope, overrides=tune) as sim:
        assert checks.inspect(sim, checks.driven(sim, Climber(), 1200)).gain_jpkg < 0.15
        assert sim.state.z_m > 12


def test_a_loss_at_a_seam_of_a_tiled_wall_is_a_snag_and_one_at_its_end_is_not(tmp_path):
    def halve(car):
        car["velocity"][0] *= 0.5 if car["tick"] == 220 else 1.0

    tiles = wall(0, 1.5, 2, 1) + "\nrepeat = 60\nstep = [2, 0, 0]"
    beside, head_on = Start(velocity=(30, 0, 0)), Start(at=(-9, 1.5, 0.52), velocity=(30, 0, 0))
    (found,) = faults(Simulation(yard(tmp_path, tiles), start=beside), Meddler(halve), 240)
    assert "tick 221" in found and "snag" in found
    sim = Simulation(yard(tmp_path, tiles), start=head_on)
    assert not [text for text in faults(sim, Meddler(), 120) if "snag" in text]
    assert sim.state.speed_mps < 10


@pytest.mark.parametrize(("room_m", "stuck"), [(0.3, True), (6.0, False)])
def test_a_car_that_no_controls_can_free_is_stuck(tmp_path, room_m, stuck):
    pen = [
        wall(2.9, 0, 1, 9),
        wall(-2.6 - room_m, 0, 1, 9),
        wall(0, 1.6, 20, 1),
        wall(0, -1.6, 20, 1),
    ]
    with Simulation(yard(tmp_path, *pen)) as sim:
        assert trials.can_drive_off(sim) != stuck


def test_a_trial_reports_a_stuck_car_and_a_recovery_that_fails(tmp_path, monkeypatch):
    pen = [wall(x, 0, 1, 9) for x in (-2.9, 2.9)] + [wall(0, y, 9, 1) for y in (-1.6, 1.6)]
    text = yard(tmp_path, *pen).files[0].read_text()
    trial = clutter.Trial("pen", text, Start(at=(0, 0, 0.52)), Controls())
    assert [fault.kind for fault in trials.run_trial(trial, "arcade").faults] == ["stuck"]
    monkeypatch.setattr(Simulation, "recover", lambda sim: None)
    assert "recovery" in trials.run_trial(trial, "arcade").faults[1].text


def test_trials_are_seeded_and_aim_at_each_kind_of_clutter():
    made = [clutter.make_trial(0, number) for number in range(2 * len(clutter.KINDS))]
    assert {trial.kind for trial in made} == set(clutter.KINDS)
    assert made[3] == clutter.make_trial(0, 3) != clutter.make_trial(1, 3)
    for number, trial in enumerate(made):
        found = trials.run_trial(trial, PRESETS[number % len(PRESETS)])
        assert found.distance_m > 2
        assert [fault for fault in found.faults if fault.kind == "other"] == []


def test_the_command_for_a_trial_repeats_it(tmp_path):
    trial = clutter.make_trial(0, 2)
    command = shlex.split(trials.keep_trial(trial, "drift", tmp_path / "a b" / "trial", 240))
    done = subprocess.run(
        [sys.executable, "-m", *command, "--json"], capture_output=True, check=True
    )
    with Simulation(tmp_path / "a b" / "trial.toml", "drift", start=trial.start) as sim:
        for _ in range(240):
            sim.step(trial.controls)
        assert json.loads(done.stdout)["digest"] == sim.digest()
