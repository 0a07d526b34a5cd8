from contextlib import closing

import pytest

from carsim import Controls, Simulation
from carsim.play.drive import Drive
from carsim.play.notices import Notices
from carsim.play.playback import Playback
from carsim.play.replay.session import ReplaySession
from carsim.play.tuning.comparison import Comparison
from carsim.play.tuning.replay_target import ReplayTarget

GRIP = "grip.gripping"


@pytest.fixture
def session(tmp_path):
    with Simulation("flat") as sim, Drive(sim, record=tmp_path / "run.mcap") as drive:
        for tick in range(900):
            if tick == 100:
                sim.restart()
            if tick == 400:
                sim.set_tune(sim.tune.changed({GRIP: 9, "grip.bias": 0.1}))
            drive.tick(Controls(throttle=1, steer=0.3))
    with (
        Playback(tmp_path / "run.mcap") as playback,
        closing(ReplaySession(playback, (0, playback.ticks), Notices())) as made,
    ):
        yield made


@pytest.mark.parametrize(("tick", "ticks"), [(0, 0), (500, 400), (900, 600)])
def test_a_paused_replay_s_what_if_is_the_recording_back_to_its_restart(session, tick, ticks):
    replay_target = ReplayTarget(session, Notices())
    replay_target.pause()
    session.transport.seek(tick)
    replay_target.follow(0, settled=True)
    with closing(Comparison(replay_target)) as comparison:
        comparison.follow(replay_target.editor.car.tune)
        (original,) = comparison.entries
    assert len(original.trace.cars) == ticks + 1
    assert original.trace.cars.tobytes() == replay_target.recent_cars(5).tobytes()


def test_the_sliders_follow_the_recorded_tune_under_the_user_s_changes(session):
    replay_target = ReplayTarget(session, Notices())
    replay_target.pause()
    replay_target.editor.tune({GRIP: 3.0})
    session.transport.seek(500)
    replay_target.follow(0, settled=True)
    assert replay_target.changes == {GRIP: 3}
    assert replay_target.editor.car.tune.values["grip.bias"] == 0.1


def test_a_change_drives_the_rest_again_once_the_slider_is_let_go(session):
    replay_target = ReplayTarget(session, Notices())
    session.transport.seek(600)
    replay_target.follow(0, settled=True)
    replay_target.editor.tune({GRIP: 3.0})
    replay_target.follow(0, settled=False)
    assert session.redrive_job is None
    replay_target.follow(0, settled=True)
    while session.redrive_job:
        session.advance(0)
    assert (session.source.first, session.source.variant.run.tune_at(0).values[GRIP]) == (600, 3)
    replay_target.follow(0, settled=True)
    assert session.redrive_job is None


def test_paused_a_change_waits_until_it_is_asked_to_be_driven(session):
    replay_target = ReplayTarget(session, Notices())
    replay_target.pause()
    replay_target.editor.tune({GRIP: 3.0})
    replay_target.follow(0, settled=True)
    assert session.redrive_job is None
    replay_target.drive_again()
    assert session.retuned(session.frame_state.world.tune).values[GRIP] == 3
