import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carsim import Simulation
from carsim.drivers.built_in import make_driver
from carsim.drivers.script import Script
from carsim.play import history
from carsim.play.drive import Drive
from carsim.play.playback import Playback
from carsim.recording.library import Library
from carsim.recording.verify import verify
from carsim.world.gym_file import load_gym
from tests.recording.drives import FAST, drive_on


@pytest.fixture
def sim():
    with Simulation("flat", start=FAST) as sim:
        yield sim


def test_a_rewind_passes_every_tick_and_road_score_and_drivers_go_on_as_before():
    with Simulation("road", cars=2) as sim:
        drivers = {"driver": make_driver("human"), "rivals": [make_driver("human", 1)]}
        drive, seen = Drive(sim, history_s=10, **drivers), []
        drive_on(drive, 1200, seen)
        ended = sim.digest()
        for earlier in seen[:200:-1]:
            assert drive.rewind() == 1 and sim.cars.tobytes() == earlier.tobytes()
        drive_on(drive, 999)
        assert sim.digest() == ended and sim.state.score > 0 and drive.rewound


def test_rewind_retry_and_restart_keep_the_tune_as_it_is_now(sim):
    drive = Drive(sim, history_s=5)
    drive_on(drive, 50)
    drive.mark()
    marked = sim.cars.copy()
    for number, go_back in enumerate((lambda: drive.rewind(30), drive.retry, sim.restart)):
        drive_on(drive, 40)
        sim.set("grip.sliding", 5.0 + number)
        go_back()
        assert sim.tune.values["grip.sliding"] == 5.0 + number
    assert (drive.rewound, drive.rewindable, drive.clock) == (False, 0, 0)
    assert drive.retry() and sim.cars == marked and (drive.rewound, drive.clock) == (True, 50)
    sim.set_gym(load_gym("ramps"))
    assert not drive.retry()


def test_a_rewind_after_a_retry_goes_back_from_the_mark(sim):
    drive = Drive(sim, history_s=5)
    drive_on(drive, 50)
    drive.mark()
    drive_on(drive, 70)
    drive.retry()
    assert (drive.rewind(10), sim.tick, drive.rewind(99), drive.rewind()) == (10, 40, 40, 0)


def test_the_history_is_bounded_in_time_and_in_bytes(sim, monkeypatch):
    drive = Drive(sim, history_s=1)
    drive_on(drive, 300)
    assert drive.rewindable == 120
    monkeypatch.setattr(history, "MAX_BYTES", 50_000)
    drive_on(drive, 1)
    assert 10 < drive.rewindable <= 50_000 / sim.cars.nbytes


class Stuck(Script):
    stuck = False

    def controls(self, sim):
        self.stuck = sim.tick == 20
        return super().controls(sim)


@pytest.mark.parametrize("history_s", [0, 1])
def test_a_stuck_driver_is_put_back_once(sim, history_s):
    drive_on(Drive(sim, driver=Stuck(), history_s=history_s), 50)
    assert sim.state.resets == 1


ACTIONS = st.sampled_from(["rewind", "mark", "retry", "tune", "recover", "restart", "reload"])


@pytest.mark.slow
@settings(max_examples=30)
@given(st.lists(st.tuples(ACTIONS, st.sampled_from([0, 0, 1, 17, 60, 75])), max_size=9))
def test_any_sequence_of_keys_verifies_and_its_recent_past_leads_to_now(tmp_path_factory, actions):
    folder = tmp_path_factory.mktemp("keys")
    for target in (folder / "run.mcap", Library(folder)):
        with (
            Simulation("flat", start=FAST) as sim,
            Drive(sim, record=target, history_s=2) as drive,
        ):
            keys = {"mark": drive.mark, "retry": drive.retry, "restart": sim.restart}
            keys |= {"rewind": lambda: drive.rewind(25), "recover": sim.recover}
            keys["tune"] = lambda: sim.set("grip.gripping", 3 + sim.tick % 7)
            keys["reload"] = lambda: sim.set_gym(load_gym("flat"))
            for action, ticks in actions:
                keys[action]()
                drive_on(drive, ticks)
            drive_on(drive, 5)
            recent = drive.recent(1.5)
            with recent.simulation() as second:
                assert len(list(recent.play(second))) == min(drive.rewindable, 180)
                assert second.digest() == sim.digest()
    for path in folder.glob("*.mcap"):
        with Playback(path) as playback:
            assert playback.run.problems == [] and verify(playback.run).differs_at is None
            assert all(playback.is_exact(tick) for tick in range(playback.ticks))


def test_what_if_changes_the_second_simulation_alone(sim):
    drive = Drive(sim, history_s=5)
    drive_on(drive, 100)
    sim.set("aero.drag", 0.0)
    drive_on(drive, 100)
    digest = sim.digest()
    slick = drive.recent(1.5).retuned(lambda tune: tune.changed({"grip.gripping": 2.0}))
    with slick.simulation() as second:
        list(slick.play(second))
        assert (second.tick, second.tune.values["aero.drag"]) == (200, 0.0)
        assert abs(second.state.y_m - sim.state.y_m) > 0.1 and sim.digest() == digest
