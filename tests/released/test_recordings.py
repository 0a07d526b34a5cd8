"""Released recordings open whole, and can be used in every way that a new one can.

`clean` touches nothing with its hull. `eventful` has two rivals and a mesh, and its hull comes
near both. Each has a live change of tune and a rewind. `road` is in the library, with a rival.
"""

import csv
import json
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile

from carsim import Controls, Simulation, make_rivals
from carsim.play.ghost import Ghost
from carsim.play.ghost_race import GhostRace, find_ghost
from carsim.play.playback import Playback

RELEASED = json.loads((Path(__file__).parent / "stored/recordings.json").read_text("utf-8"))
CONTROLS = ("throttle", "brake", "handbrake", "steer", "air_roll", "air_pitch", "air_yaw")
IN_LIBRARY = RELEASED["road"]["summary"]["name"]
FILES = {
    "clean": Path("clean.mcap"),
    "eventful": Path("eventful.mcap"),
    "road": Path(f"../home/runs/{IN_LIBRARY}.mcap"),
}
CLOSE_M = 0.01

pytestmark = pytest.mark.usefixtures("home")
each_recording = pytest.mark.parametrize("name", FILES)


def positions(name):
    """Of every car, by tick."""
    return {int(tick): np.array(cars) for tick, cars in RELEASED[name]["positions"].items()}


def rows_of(file):
    with Path(file).open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def place(row):
    return [float(row[key]) for key in ("x_m", "y_m", "z_m")]


def part_like(found, released):
    return {key: found[key] for key in released}


@each_recording
def test_its_summary_and_events_are_whole(document, name):
    released, found = RELEASED[name]["summary"], document(f"replay {FILES[name]}")
    pairs = zip(found["events"], released["events"], strict=True)
    found["events"] = [part_like(*pair) for pair in pairs]
    assert part_like(found, released) == released


@each_recording
@pytest.mark.parametrize("simulate", [True, False])
def test_every_car_plays_where_it_drove(name, simulate):
    with Playback(FILES[name], simulate=simulate) as playback:
        for tick, cars in positions(name).items():
            assert playback.cars_at(tick)["position"] == pytest.approx(cars, abs=CLOSE_M)


def test_the_tune_and_the_gym_come_back_without_their_files(home):
    for file in (home / "cars/kart.toml", Path("park.toml"), Path("kicker.obj")):
        file.unlink()
    with Playback(FILES["eventful"]) as playback:
        for tick, pitch in ((99, 4), (100, 2), (400, 2)):
            tune = playback.snapshot_at(tick).tune
            assert (tune.name, tune.values["inertia.pitch"]) == ("kart", pitch)
            assert (tune.values["body.mass_kg"], tune.values["drift.angle_deg"]) == (400, 46)
        with playback.take_over(420) as drive:
            sim = drive.sim
            assert sim.state.fl_surface == "sand"
            assert [each.grip for each in sim.gym.surfaces if each.name == "sand"] == [0.35]
            assert sim.ray((28, 0, 5), (0, 0, -1), 4.01) is not None  # the mesh is 1 m high here
            assert sim.ray((28, 0, 5), (0, 0, -1), 3.99) is None


@each_recording
def test_verifying_ends_in_a_verdict_and_finds_no_damage(command, name):
    printed = command(f"replay {FILES[name]} --verify --json", (0, 1))
    verdict = json.loads(printed.out)
    assert verdict["verified"] is (verdict["differs_at"] is None)
    assert verdict["verified"] or verdict["cause"]
    assert verdict["problems"] == []
    assert "damaged" not in verdict["cause"] + printed.err


@each_recording
def test_it_exports_its_telemetry(command, name):
    command(f"replay {FILES[name]} --csv out.csv")
    rows = rows_of("out.csv")
    assert len(rows) == RELEASED[name]["summary"]["ticks"] + 1
    for tick, cars in positions(name).items():
        assert place(rows[tick]) == pytest.approx(cars[0], abs=CLOSE_M)


def test_each_control_and_surface_keeps_its_name(command):
    command("replay clean.mcap --csv clean.csv")
    row = rows_of("clean.csv")[150]
    assert [float(row[key]) for key in CONTROLS] == [0.9, 0.05, 0.1, -0.2, 0.3, -0.4, 0.5]
    command("replay eventful.mcap --csv eventful.csv")
    rows = rows_of("eventful.csv")
    assert [rows[tick]["rl_surface"] for tick in (0, 240, 420)] == ["asphalt", "", "sand"]


def test_it_exports_sound_and_video(command):
    command("replay eventful.mcap --wav a.wav --video a.mp4 --size 128x72 --fps 10 --from 2 --to 3")
    sound, rate = soundfile.read("a.wav")
    assert len(sound) / rate == pytest.approx(1, abs=0.02) and sound.std() > 0.01
    with av.open("a.mp4") as video:
        pictures = np.array([frame.to_ndarray(format="gray") for frame in video.decode(video=0)])
    assert pictures.shape == (10, 72, 128)
    assert pictures[0].std() > 10 and np.abs(pictures[0] - 1.0 * pictures[-1]).mean() > 1


@pytest.mark.parametrize(
    ("name", "asked", "gym", "rewound"),
    [
        ("clean", "clean.mcap", "flat", 30),
        ("eventful", "eventful.mcap", "park.toml", 50),
        ("road", "best", "road", 0),
    ],
)
def test_it_races_as_a_ghost_without_what_was_rewound(name, asked, gym, rewound):
    summary = RELEASED[name]["summary"]
    tick = summary["ticks"] - 60
    clock, there = tick - rewound, positions(name)[tick][0]
    with (
        Simulation(gym, seed=summary["seed"]) as sim,
        Playback(find_ghost(asked, sim.gym, sim.seed)) as playback,
    ):
        assert GhostRace(playback).is_on(sim)
        ghost = Ghost(playback)
        assert ghost.car_at(clock)["position"][0] == pytest.approx(there, abs=CLOSE_M)
        assert ghost.gap_s(clock + 60, there) == pytest.approx(0.5, abs=0.01)


@each_recording
def test_it_is_taken_over_into_a_new_recording(document, name):
    cars = positions(name)[120]
    options = {"rivals": make_rivals(len(cars) - 1), "record": Path("new.mcap")}
    with Playback(FILES[name]) as playback, playback.take_over(120, **options) as drive:
        assert drive.sim.cars["position"] == pytest.approx(cars, abs=CLOSE_M)
        before = drive.sim.state
        for _ in range(30):
            drive.tick(Controls(brake=1))
        assert drive.sim.state.x_m > before.x_m + 0.5
        assert 1 < before.speed_mps - drive.sim.state.speed_mps < 5
    new = document("replay new.mcap --verify")
    assert (new["ticks"], new["cars"], new["rewound"]) == (30, len(cars), True)


@pytest.mark.parametrize("name", ["clean", "road"])
def test_driven_again_with_its_own_tune_it_takes_the_same_path(command, name):
    command(f"replay {FILES[name]} --set sound.pack=v12 --csv again.csv")
    rows = rows_of("again.csv")
    for tick, cars in positions(name).items():
        assert place(rows[tick]) == pytest.approx(cars[0], abs=CLOSE_M)


@each_recording
@pytest.mark.parametrize("other", ["--set drivetrain.power_wpkg=20", "--car stunt"])
def test_it_is_driven_again_with_another_tune(document, name, other):
    again = document(f"replay {FILES[name]} {other} --from 0.5 --to 1.4 --record again.mcap")
    with Playback(FILES[name]) as playback:
        gained_m = again["x_m"] - playback.cars_at(168)["position"][0, 0]
    assert 0.1 < (gained_m if "stunt" in other else -gained_m) < 6
    new = document("replay again.mcap --verify")
    assert (new["ticks"], new["cars"]) == (108, RELEASED[name]["summary"]["cars"])


def test_the_library_keeps_its_run_its_mark_and_its_limit(home, command, document):
    assert "of 200 MB" in command("runs").out
    assert document("replay last")["name"] == document("replay best")["name"] == IN_LIBRARY
    (run,) = document("runs")
    assert (run["name"], run["kept"], run["ticks"]) == (IN_LIBRARY, True, 300)


def test_released_telemetry_is_still_an_input_file(document):
    ended = document("run park.toml --inputs telemetry.csv")
    last = rows_of("telemetry.csv")[-1]
    assert ended["ticks"] == 12
    assert ended["speed_mps"] == pytest.approx(float(last["speed_mps"]), abs=0.001)
