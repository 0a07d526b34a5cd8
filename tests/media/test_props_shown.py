"""A crate that a car hits, as each way of showing a drive sees and hears it."""

from contextlib import closing

import numpy as np
import pytest
from pytest import approx

from carsim import Controls, Simulation, Start
from carsim.audio.knocks import KnockListener
from carsim.audio.samples import BLOCK, rms
from carsim.media.clip import Clip
from carsim.media.clip_renderer import ClipRenderer
from carsim.media.soundtrack import Soundtrack
from carsim.play.drive import Drive
from carsim.play.drive_session import DriveSession
from carsim.play.notices import Notices
from carsim.play.playback import Playback
from carsim.play.replay.session import ReplaySession
from carsim.render.interpolation import props_between
from carsim.rl.display import ArrayDisplay
from tests.render.scenes import looking, pixel_of

GYM = """
piece = [{ type = "plane", size = [400, 400] }]
prop = [{ type = "box", position = [6, 0, 0.5], mass_kg = 20, color = "#00ff00" }]
"""
START, TICKS, SIZE = Start(velocity=(12, 0, 0)), 250, (160, 90)


@pytest.fixture(scope="module")
def gym(tmp_path_factory):
    path = tmp_path_factory.mktemp("props") / "crate.toml"
    path.write_text(GYM)
    return path


@pytest.fixture(scope="module")
def playback(gym):
    path = gym.with_name("run.mcap")
    with Simulation(gym, start=START) as sim, Drive(sim, record=path) as drive:
        for _ in range(TICKS):
            drive.tick()
    with Playback(path) as opened:
        assert opened.props_at(TICKS)["position"][0, 0] > 9
        yield opened


def green(picture):
    """Columns and rows."""
    red, lit, blue = np.moveaxis(picture.astype(int), -1, 0)
    return np.argwhere(lit > 2 * np.maximum(red, blue) + 20)[:, ::-1]


def test_a_video_shows_it_where_it_was_at_each_tick(playback):
    view, clip = looking((12, -13, 3), (12, 0, 0.5)), Clip(playback, 0, 150)
    with ClipRenderer(SIZE) as renderer:
        pictures = list(renderer.pictures(clip, 60, lambda *_: view))
    for tick, picture in zip((0, 60, 120), pictures, strict=True):
        expected = pixel_of(view, playback.props_at(tick)["position"][0], *SIZE)
        assert green(picture).mean(axis=0) == approx(expected, abs=3)


def test_an_exported_sound_has_the_knock_at_the_tick_of_the_hit(playback, monkeypatch):
    def heard():
        blocks = Soundtrack(None, pytest.fail).blocks(Clip(playback, 0, hit + 6), hit + 6)
        return np.concatenate(list(blocks))

    hit = next(tick for tick in range(TICKS) if playback.props_at(tick)["impacts_mps"][0] > 1)
    whole = heard()
    monkeypatch.setattr(KnockListener, "hear", lambda *_: None)
    knock = whole - heard()
    assert np.flatnonzero(knock.any(axis=1))[0] // BLOCK == hit
    assert rms(knock[hit * BLOCK :][: 6 * BLOCK]) > rms(whole[: hit * BLOCK])


def test_an_environment_s_picture_has_it_where_it_is_now(gym):
    with Simulation(gym) as sim, closing(ArrayDisplay(SIZE)) as display:
        for left_m in (4, -4):
            sim.prop_states["position"][0, 1] = left_m
            assert (80 - green(display.show(sim))[:, 0].mean()) / left_m > 4


def test_the_viewer_has_it_at_any_tick_and_a_seek_is_silent(playback):
    listener = KnockListener()
    with closing(ReplaySession(playback, (0, TICKS), Notices())) as session:
        for tick in (0, TICKS, 10):
            session.transport.seek(tick)
            session.show()
            state = session.frame_state
            assert np.array_equal(state.props, playback.props_at(tick))
            sums = listener.hear(state.world.gym.props, state.props, state.cars[0])
    assert not sums.any()


@pytest.mark.parametrize("ahead_ticks", [0, 12])
def test_the_driving_window_has_it_between_ticks_ahead_of_time_and_rewound(
    gym, playback, ahead_ticks
):
    with Simulation(gym, start=START) as sim:
        session = DriveSession(Drive(sim, history_s=5), {}, Notices())
        session.ahead_ms, listener, sums = ahead_ticks / 0.12, KnockListener(), []
        for rewind in [False] * 30 + [True] * 20:
            session.advance(1 / 50, lambda _: Controls(), rewind)
            state = session.frame_state
            sums.append(listener.hear(sim.gym.props, state.props, state.cars[0]).sum())
            tick = sim.tick + ahead_ticks
            before, after = (playback.props_at(each)["position"] for each in (tick - 1, tick))
            assert state.props["position"] == approx(after)
            if not rewind:
                drawn = props_between(state.props, state.before, state.cars, state.share)
                expected = before + state.share * (after - before)
                assert drawn["position"] == approx(expected, abs=0.02)
        session.close()
    assert sums[0] == 0 < sums[29] == sums[-1]
