"""The viewer without its window."""

import tempfile
from contextlib import closing
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from carsim import InputError
from carsim.app.input.bindings import bindings_path, load_bindings
from carsim.app.replay.actions import viewer_bindings
from carsim.files.writing import write_text
from carsim.play.notices import Notices
from carsim.play.playback import Playback
from carsim.play.replay.camera_selector import CameraSelector
from carsim.play.replay.marks import marks_of
from carsim.play.replay.session import ReplaySession
from carsim.play.replay.source import ReplaySource
from carsim.play.replay.traces import CHANNELS, Traces
from carsim.play.replay.transport import SPEEDS, Transport
from carsim.recording.messages import Event


@pytest.fixture
def playback(run_file):
    with Playback(run_file) as opened:
        yield opened


@pytest.fixture
def session(playback):
    with closing(ReplaySession(playback, (0, playback.ticks), Notices())) as opened:
        opened.transport.playing = False
        yield opened


def shown_at(session, tick):
    session.transport.seek(tick)
    session.show()
    return session.frame_state


def slippery(tune):
    return tune.changed({"grip.gripping": 3.0})


def finish_redrive(session):
    while session.redrive_job:
        session.advance(0.0)


def apart_m(frame_state):
    return np.linalg.norm(frame_state.cars["position"][0] - frame_state.ghosts[0].car["position"])


@pytest.mark.parametrize("speed", SPEEDS)
def test_a_second_plays_its_speed_s_share_of_ticks_at_any_frame_rate(speed):
    for frames in (7, 60, 240):
        transport = Transport(1000)
        transport.speed = speed
        for _ in range(frames):
            transport.advance(1 / frames)
        assert transport.position == pytest.approx(120 * speed)


@given(st.lists(st.tuples(st.sampled_from(["step", "shift", "seek", "scrub"]), st.integers(-9, 9))))
def test_whatever_is_pressed_the_cursor_stays_within_the_run(presses):
    transport = Transport(30)
    for name, amount in presses:
        if name != "scrub":
            getattr(transport, name)(amount)
        transport.advance(0.1, amount / 9 if name == "scrub" else 0.0)
        assert 0 <= transport.tick <= 30 and 0 < transport.share <= 1


def test_it_stops_at_the_end_and_plays_again_from_the_start():
    transport = Transport(60)
    transport.advance(1.0)
    assert (transport.tick, transport.playing) == (60, False)
    transport.toggle()
    assert (transport.tick, transport.playing) == (0, True)


def test_a_held_scrub_crosses_an_hour_in_a_quarter_of_a_minute():
    transport = Transport(3600 * 120)
    transport.playing = False
    for _ in range(15 * 30):
        transport.advance(1 / 30, 1.0)
    assert transport.tick == transport.last


def test_single_ticks_go_both_ways_through_the_recorded_states(session, playback):
    shown_at(session, 300)
    for action, tick in (("tick_back", 299), ("tick_forward", 300), ("tick_forward", 301)):
        session.commands[action]()
        session.show()
        assert session.frame_state.paused
        assert (session.frame_state.cars["velocity"] == playback.cars_at(tick)["velocity"]).all()


def test_a_recorded_rewind_and_a_far_seek_are_cuts_and_playing_on_is_none(session):
    cuts = [shown_at(session, tick).cars["placements"][0] for tick in (100, 590, 599, 600, 601)]
    assert [a != b for a, b in pairwise(cuts)] == [True, False, True, False]
    frame_state = shown_at(session, 600)
    assert (frame_state.before["position"] == frame_state.cars["position"]).all()


def test_the_marks_have_the_run_s_events_and_each_can_be_reached_both_ways(session):
    kinds = {mark.kind: mark for mark in reversed(session.marks)}
    assert kinds["jump"].first < 5 < 100 < kinds["jump"].last <= kinds["bottom_out"].first + 1
    assert (kinds["restore"].first, kinds["restart"].first) == (600, 960)
    stops = {max(mark.first - 120, 0) for mark in session.marks} | {0, 1200}
    for action, wanted in (("next_mark", sorted(stops)), ("previous_mark", sorted(stops)[::-1])):
        for tick in wanted[1:]:
            session.commands[action]()
            assert session.transport.tick == tick


def test_a_dragged_slider_is_one_mark_and_a_hop_is_none():
    events = [Event(tick, "set_tune") for tick in range(100, 400, 4)] + [Event(500, "jump", 0.1)]
    assert [mark[:3] for mark in marks_of(events)] == [(100, 396, "set_tune")]


def test_another_tune_starts_level_with_the_original_at_any_moment_and_then_parts(session):
    session.try_tune(slippery, 380)
    finish_redrive(session)
    assert not shown_at(session, 379).ghosts
    assert apart_m(shown_at(session, 380)) == 0 and apart_m(shown_at(session, 590)) > 0.3
    assert session.frame_state.world.tune.values["grip.gripping"] == 3.0
    session.commands["drive_again"]()
    finish_redrive(session)
    assert apart_m(shown_at(session, 590)) == 0 and session.transport.last == 1200


def test_following_keeps_time_with_the_ghost_across_a_rewind(playback):
    with closing(ReplaySession(playback, (300, 900), Notices())) as session:
        session.try_tune(lambda tune: tune, 300, follow=True)
        finish_redrive(session)
        assert session.transport.last == 780
        ghost = shown_at(session, 700).ghosts[0].car
        assert (ghost["position"] == playback.cars_at(820)["position"][0]).all()


def test_a_redrive_that_cannot_be_driven_leaves_the_last_and_none_leaves_a_file(
    session, tmp_path, monkeypatch
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    session.try_tune(slippery, 1200)
    finish_redrive(session)
    with pytest.raises(InputError, match="restarts"):
        session.try_tune(slippery, 0, follow=True)
    assert apart_m(shown_at(session, 1200)) == 0
    session.try_tune(slippery, 0)
    assert list(tmp_path.glob("carsim-*"))
    session.close()
    assert not list(tmp_path.glob("carsim-*"))


def test_the_plots_hold_each_tick_s_value_and_nothing_beyond_the_run(session, playback):
    traces, engine = Traces(session.source), list(CHANNELS).index("engine")
    for _ in range(3):
        own, ghost = traces.around(1150, 100)[:, engine]
    assert own[:151].tolist() == [playback.cars_at(tick)["rpm"][0] for tick in range(1050, 1201)]
    assert np.isnan(own[151:]).all() and np.isnan(ghost).all()


def test_the_plots_leave_out_a_part_that_is_lost(run_file, tmp_path):
    data = bytearray(run_file.read_bytes())
    middle = len(data) * 2 // 3
    data[middle : middle + 2000] = bytes(2000)
    (tmp_path / "damaged.mcap").write_bytes(data)
    with Playback(tmp_path / "damaged.mcap") as damaged:
        ((lost, found),) = damaged.run.gaps
        traces = Traces(ReplaySource(damaged, damaged.ticks))
        speeds = traces.around(lost, 30)[0, 0]
    assert found - lost > 30 and np.isfinite(speeds[:30]).all() and np.isnan(speeds[31:]).all()


def test_the_trackside_stand_is_near_the_car_and_the_same_from_either_way(session, playback):
    camera_selector, ticks = CameraSelector(), range(0, 1201, 50)
    camera_selector.next_camera()
    stands = {tick: camera_selector.stand(session.source, tick) for tick in ticks}
    for tick in reversed(ticks):
        assert (camera_selector.stand(session.source, tick) == stands[tick]).all()
        assert 3 < np.linalg.norm(stands[tick] - playback.cars_at(tick)["position"][0]) < 60


def test_a_key_that_the_player_gave_to_a_shared_action_keeps_that_job():
    write_text(bindings_path(), '[keyboard]\ncamera = "q"\n')
    keys = viewer_bindings(load_bindings()).keyboard
    assert (keys["camera"], keys["previous_mark"], keys["throttle"]) == (("q",), ("pageup",), ())
