from dataclasses import replace

import numpy as np
import pytest

from carsim import Controls, InputError, Simulation, Start
from carsim.audio.cue import car_cue
from carsim.drivers.built_in import make_driver
from carsim.media.telemetry import write_telemetry
from carsim.play.drive import Drive
from carsim.play.playback import Playback
from carsim.play.redrive import redrive
from carsim.recording.verify import verify
from tests.recording.drives import FAST, drive_on, record, record_eventful, slalom


@pytest.fixture(scope="module")
def eventful(tmp_path_factory):
    folder = tmp_path_factory.mktemp("eventful")
    seen = record_eventful(folder / "run.mcap", folder / "live.csv")
    with Playback(folder / "run.mcap") as playback:
        yield playback, seen


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.mcap"


def test_every_tick_in_any_order_is_the_live_one_bit_for_bit(eventful):
    playback, seen = eventful
    for tick in np.random.default_rng(0).permutation(len(seen)).tolist():
        assert playback.cars_at(tick).tobytes() == seen[tick].tobytes()
    assert playback.cars_at(-5) == seen[0] and playback.cars_at(10**9) == seen[-1]
    assert verify(playback.run).differs_at is None


def test_tune_gym_inputs_and_events_are_those_of_their_tick(eventful):
    playback, seen = eventful
    run = playback.run
    assert [run.tune_at(t).values["grip.gripping"] == 4 for t in (169, 170, 300)] == [0, 1, 1]
    assert [run.gym_at(t).rules.gravity_mps2 for t in (285, 286)] == [9.81, 6.0]
    assert playback.inputs_at(260) == slalom(seen[260]["tick"][0])
    landing = int(np.argmax(seen["jumps"][:, 0]))
    assert [(e.tick, e.kind) for e in run.events if e.kind != "bottom_out"] == [
        *((landing, "jump"), (170, "set_tune"), (195, "recover"), (255, "restore")),
        *((286, "set_gym"), (326, "put_back"), (346, "restart"), (423, "set_tune")),
    ]
    assert "bottom_out" in [event.kind for event in run.events] and run.summary.rewound


def test_exported_telemetry_equals_the_live_file(eventful, tmp_path):
    playback, _ = eventful
    write_telemetry(playback, tmp_path / "again.csv", (0, playback.ticks), pytest.fail)
    live = playback.run.path.with_name("live.csv")
    assert (tmp_path / "again.csv").read_text() == live.read_text()


def test_the_track_alone_shows_and_sounds_the_run_even_far_from_the_origin(path):
    seen = []
    start = Start(at=(4000, -4000, 1), rpy=(0, 0, 175), velocity=(-25, 0, 0))
    with Simulation("flat", start=start) as sim, Drive(sim, record=path) as drive:
        drive_on(drive, 400, seen)
    with Playback(path, simulate=False) as playback:
        track, seen = np.stack([cars for _, cars in playback.frames(0, 399)]), np.stack(seen)
    for name, error in (("position", 0.03), ("orientation", 0.005), ("tick", 0), ("steer", 0)):
        assert np.abs(track[name] - seen[name]).max() <= error
    assert np.abs((track["yaw_deg"] - seen["yaw_deg"] + 180) % 360 - 180).max() < 0.5
    for tick in range(0, 400, 6):
        assert car_cue(track[tick, 0]) == pytest.approx(car_cue(seen[tick, 0]), abs=0.01)


def test_a_crash_is_an_event_with_its_reason_and_the_run_s_ending(path):
    on_the_verge = Start(at=(0, 15, 0.3))
    with Simulation("road", start=on_the_verge) as sim, Drive(sim, record=path) as drive:
        while not sim.cars["crashed"][0]:
            drive.tick(Controls(throttle=1.0))
    with Playback(path) as playback:
        crashes = [(e.tick, e.text) for e in playback.run.events if e.kind == "crash"]
        assert (crashes, playback.run.summary.ending) == ([(sim.tick, "Left the road")], "crash")


def test_several_cars_are_all_recorded(path):
    with Simulation("road", cars=3) as sim:
        rivals = [make_driver("autopilot", 1), make_driver("human", 2)]
        with Drive(sim, rivals=rivals, record=path) as drive:
            drive_on(drive, 250)
    with Playback(path) as playback:
        assert verify(playback.run).digest == sim.digest()
        assert (playback.cars_at(249)["distance_m"] > 3).all()


def test_a_take_over_goes_on_as_the_run_did_and_is_a_new_rewound_run(path, tmp_path):
    seen = record(path)
    with Playback(path) as playback, playback.take_over(137, record=tmp_path / "b.mcap") as drive:
        assert drive.clock == 137
        drive_on(drive, 163)
        assert drive.sim.cars == seen[300]
    with Playback(tmp_path / "b.mcap") as new:
        assert new.run.summary.rewound and (new.ticks, verify(new.run).differs_at) == (163, None)


def driven_again(playback, changes, *ticks, **options):
    with redrive(playback, lambda tune: tune.changed(changes), *ticks, **options) as again:
        return np.stack([again.drive.sim.cars.copy() for _ in again.steps])


@pytest.mark.parametrize("first", [0, 170, 195, 200])
def test_driving_again_with_the_same_tune_gives_the_same_run(eventful, first):
    playback, seen = eventful
    assert driven_again(playback, {}, first, 400)[-1] == seen[400]
    assert driven_again(playback, {"grip.gripping": 1.0}, first, 400)[-1] != seen[400]


def test_another_tune_from_the_start_equals_a_run_with_that_tune(path, tmp_path):
    softer = {"suspension.frequency_hz": 1.2}
    record(path)
    with Playback(path) as playback:
        again = driven_again(playback, softer)
    assert again[-1] == record(tmp_path / "b.mcap", overrides=softer)[-1]


def test_the_autopilot_keeps_another_tune_on_the_line_where_the_inputs_do_not(path):
    with Simulation("road") as sim:
        driver = make_driver("autopilot")
        driver.pace = 0.8
        with Drive(sim, driver=driver, record=path) as drive:
            drive_on(drive, 3000)
    slick = {"grip.gripping": sim.tune.number("grip.gripping") * 0.6, "aero.drag": 0.0}
    with Playback(path) as playback:
        fixed, followed = (driven_again(playback, slick, 600, follow=f) for f in (False, True))
    assert np.abs(followed["road_offset_m"]).max() < 5 < np.abs(fixed["road_offset_m"]).max()
    assert followed["road_m"][-1] == pytest.approx(sim.cars["road_m"], rel=0.05)


def test_following_across_a_restart_is_refused(eventful):
    with pytest.raises(InputError, match=r"restarts at 2\.88 s"):
        driven_again(eventful[0], {}, follow=True)


def test_a_run_stands_alone_without_its_gym_s_files(path):
    with Simulation("ramps") as sim:
        own = replace(sim.gym, name="gone", pieces=sim.gym.pieces[:3])
    with Simulation(own, start=FAST) as sim, Drive(sim, record=path) as drive:
        drive_on(drive, 100)
    with Playback(path) as playback:
        assert verify(playback.run).digest == sim.digest()
