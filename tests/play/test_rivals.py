import re
from pathlib import Path

import numpy as np
import pytest

from carsim import Drive, InputError, Simulation, Start, make_driver, make_rivals
from carsim.drivers.cruise import Cruise
from carsim.play.playback import Playback
from carsim.play.rivals import KINDS
from carsim.recording.verify import verify
from carsim.world.gym_file import built_in_gyms, load_gym
from tests.drivers.steering.yards import PRESETS, watch, yard


def from_player_m(track):
    return np.linalg.norm(track["position"][:, 1:] - track["position"][:, :1], axis=2)


def alignment(cars):
    """1 when all point the same way, and about 0 when they point every way."""
    return np.abs(np.exp(1j * np.radians(cars["yaw_deg"])).mean(axis=-1))


@pytest.mark.parametrize("car", PRESETS)
def test_a_scattered_flock_of_eight_aligns_without_collisions(car):
    with Simulation("flat", car, cars=9) as sim:
        around = np.arange(8) * np.pi / 4
        yaws = 3 * around + 0.5
        sim.cars["position"][1:, :2] = 25 * np.stack([np.cos(around), np.sin(around)], axis=1)
        sim.cars["orientation"][1:, 2:] = np.stack([np.sin(yaws / 2), np.cos(yaws / 2)], axis=1)
        track = watch(sim, 45, rivals=make_rivals(8))
    flock = track[:, 1:]
    assert alignment(flock[0]) < 0.1 and alignment(flock[-200:]).mean() > 0.9
    assert flock["speed_mps"][-200:].mean() > 10 and from_player_m(track).max() < 220
    assert not track["impacts_mps"].any()


def test_chasers_ram_a_player_who_drives_off():
    with Simulation("flat", cars=4) as sim:
        sim.cars["position"][0, :2] = 60, 40
        player = watch(sim, 20, Cruise(15), make_rivals(3, "chasers"))[-1, 0]
    assert player["impacts_mps"] > 2


def test_chasers_wait_for_the_player_to_set_off():
    with Simulation("flat", cars=4) as sim:
        assert watch(sim, 5, rivals=make_rivals(3, "chasers"))["distance_m"].max() < 0.1


def test_runaways_get_away_from_a_player_who_drives_at_them():
    with Simulation("flat", cars=5) as sim:
        sim.cars["position"][0, 0] = -70
        track = watch(sim, 15, Cruise(14), make_rivals(4, "runaways"))
    assert from_player_m(track).min() > 15 and track["speed_mps"][:, 1:].max() > 15


@pytest.mark.parametrize("car", ["arcade", "realistic"])
def test_racers_pass_a_parked_player_and_each_other_without_touching(car):
    with Simulation("road", car, seed=2, cars=7) as sim:
        track = watch(sim, 30, rivals=make_rivals(6))
    assert track["road_m"][-1, 1:].min() > 250 and not track["resets"].any()
    assert not track["scraping"].any() and track["distance_m"][-1, 0] < 0.1
    assert list(track["road_m"][-1, 1:].argsort()) != list(track["road_m"][0, 1:].argsort())
    assert track["speed_mps"][-1, 1:].max() < 0.7 * track["speed_mps"].max()  # they wait


@pytest.mark.parametrize("kind", KINDS)
def test_rivals_follow_changes_of_gym_and_are_rewound_recorded_and_verified(tmp_path, kind):
    path, seen = tmp_path / "run.mcap", []
    options = {"driver": make_driver("roam"), "rivals": make_rivals(3, kind), "history_s": 5}
    with Simulation("ramps", cars=4) as sim, Drive(sim, record=path, **options) as drive:
        for gym in ("road", "playground"):
            sim.set_gym(load_gym(gym))
            sim.restart(Start())
            for _ in range(600):
                drive.tick()
                seen.append(sim.digest())
            assert sim.cars["distance_m"].min() > 10 and not sim.cars["resets"].any()
            assert drive.rewind(131) == 131 and sim.digest() == seen[-132]
            for digest in seen[-131:]:
                drive.tick()
                assert sim.digest() == digest
    with Playback(path) as playback:
        verdict = verify(playback.run)
    assert (verdict.ticks, verdict.digest) == (2 * 731, seen[-1])


@pytest.mark.parametrize("gym", [*built_in_gyms(), "small"])
def test_a_full_grid_stands_on_clear_ground_at_every_spawn(tmp_path, gym):
    with Simulation(yard(tmp_path, size_m=70) if gym == "small" else gym, cars=65) as sim:
        for spawn in sim.gym.spawns if sim.gym.rules.gravity_mps2 else ():
            sim.restart(Start(spawn.name))
            sim.step()
            on_wheels = sim.cars["wheels"]["reach_m"] > -0.05  # bumps may leave one just clear
            assert on_wheels.all() and not sim.cars["scraping"].any(), spawn.name
            if sim.road is None:
                assert not any(sim.ray(at, (0, 0, 1), 15) for at in sim.cars["position"][1:])
        assert len(np.unique(sim.cars["position"].round(), axis=0)) == 65


@pytest.mark.parametrize(
    ("given", "message"),
    [((65,), "0 to 64"), ((-1,), "0 to 64"), ((2.0,), "0 to 64"), ((2, "chaser"), '"chasers"')],
)
def test_bad_rivals_are_refused_with_the_remedy(given, message):
    with pytest.raises(InputError, match=message):
        make_rivals(*given)


def test_the_manuals_own_driver_escorts_the_player(capsys, tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/rivals.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    player_m, escort_m = map(float, capsys.readouterr().out.split())
    assert player_m > 200 and abs(escort_m - player_m) < 0.2 * player_m
