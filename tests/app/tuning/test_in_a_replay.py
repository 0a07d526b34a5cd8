from contextlib import closing

import pytest

from carsim import Controls, Simulation
from carsim.app.notices import Notices
from carsim.app.replay.projector import Projector
from carsim.app.replay.retuning import Retuning
from carsim.app.tuning.comparison import Comparison
from carsim.play.drive import Drive
from carsim.play.playback import Playback

GRIP = "grip.gripping"


@pytest.fixture
def projector(tmp_path):
    with Simulation("flat") as sim, Drive(sim, record=tmp_path / "run.mcap") as drive:
        for tick in range(900):
            if tick == 100:
                sim.restart()
            if tick == 400:
                sim.set_tune(sim.tune.changed({GRIP: 9, "grip.bias": 0.1}))
            drive.tick(Controls(throttle=1, steer=0.3))
    with (
        Playback(tmp_path / "run.mcap") as playback,
        closing(Projector(playback, (0, playback.ticks), Notices())) as made,
    ):
        yield made


@pytest.mark.parametrize(("tick", "ticks"), [(0, 0), (500, 400), (900, 600)])
def test_a_paused_replay_s_what_if_is_the_recording_back_to_its_restart(projector, tick, ticks):
    retuning = Retuning(projector, Notices())
    retuning.pause()
    projector.transport.seek(tick)
    retuning.follow(0, settled=True)
    with closing(Comparison(retuning)) as comparison:
        comparison.follow(retuning.workshop.car.tune)
        (original,) = comparison.entries
    assert len(original.trace.cars) == ticks + 1
    assert original.trace.cars.tobytes() == retuning.recent_cars(5).tobytes()


def test_the_sliders_follow_the_recorded_tune_under_the_user_s_changes(projector):
    retuning = Retuning(projector, Notices())
    retuning.pause()
    retuning.workshop.tune({GRIP: 3.0})
    projector.transport.seek(500)
    retuning.follow(0, settled=True)
    assert retuning.changes == {GRIP: 3}
    assert retuning.workshop.car.tune.values["grip.bias"] == 0.1


def test_a_change_drives_the_rest_again_once_the_slider_is_let_go(projector):
    retuning = Retuning(projector, Notices())
    projector.transport.seek(600)
    retuning.follow(0, settled=True)
    retuning.workshop.tune({GRIP: 3.0})
    retuning.follow(0, settled=False)
    assert projector.trial is None
    retuning.follow(0, settled=True)
    while projector.trial:
        projector.advance(0)
    assert (projector.reel.first, projector.reel.variant.run.tune_at(0).values[GRIP]) == (600, 3)
    retuning.follow(0, settled=True)
    assert projector.trial is None


def test_paused_a_change_waits_until_it_is_asked_to_be_driven(projector):
    retuning = Retuning(projector, Notices())
    retuning.pause()
    retuning.workshop.tune({GRIP: 3.0})
    retuning.follow(0, settled=True)
    assert projector.trial is None
    retuning.drive_again()
    assert projector.retuned(projector.shown.world.tune).values[GRIP] == 3
