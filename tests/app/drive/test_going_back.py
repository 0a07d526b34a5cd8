"""Rewind, retry, ghosts and delay compensation, in the DriveSession and in the window."""

from contextlib import ExitStack

import numpy as np
import pytest

from carsim import Controls, InputError, Simulation
from carsim.app.input.rumble import Rumble
from carsim.play.drive import Drive
from carsim.play.drive_session import DriveSession
from carsim.play.ghost_race import GhostRace, find_ghost
from carsim.play.notices import Notices
from carsim.play.playback import Playback
from carsim.recording.library import Library
from carsim.sim.start import Start
from carsim.world.gym_file import load_gym
from tests.app.desktop import Window

FRAME_S = 1 / 30
DROP = Start(at=(0.0, 0.0, 3.0))


@pytest.fixture
def open_session():
    with ExitStack() as stack:

        def opened(gym="flat", race=None, record=None, notices=None, **options):
            sim = stack.enter_context(Simulation(gym, **options))
            driven = stack.enter_context(Drive(sim, history_s=20, record=record))
            session = DriveSession(driven, {}, notices or Notices(), race)
            stack.callback(session.close)
            return session

        yield opened


def drive(session, seconds, rewind=False, **controls):
    for _ in range(round(seconds / FRAME_S)):
        session.advance(FRAME_S, lambda _: Controls(**controls), rewind)


def record(gym, seed, throttle, seconds=2):
    with Simulation(gym, seed=seed) as sim, Drive(sim, record=Library()) as session:
        for _ in range(seconds * 120):
            session.tick(Controls(throttle=throttle))
    return session.recorder.path


def test_a_rewind_leads_out_of_a_crash_and_the_run_sets_no_further_best(open_session):
    session = open_session("road")
    drive(session, 2, throttle=1)
    drive(session, 8, throttle=1, steer=0.15)
    crashed, tick = session.scored_run.result, session.sim.tick
    drive(session, 2, rewind=True)
    assert crashed and not session.halted and tick - session.sim.tick > 3 * 120
    assert session.scored_run.unranked == "rewound" and session.scored_run.best == crashed.score


def test_a_rewind_to_the_very_start_stops_there_and_is_unranked_until_a_restart(open_session):
    session = open_session("road")
    start = session.sim.digest()
    drive(session, 1, throttle=1)
    drive(session, 2, rewind=True, throttle=1)
    assert session.sim.digest() == start and session.scored_run.unranked == "rewound"
    session.commands["restart"]()
    assert session.scored_run.unranked is None


def test_a_retry_has_the_marked_speed_and_the_present_tune(open_session):
    session = open_session()
    drive(session, 2, throttle=1)
    session.commands["mark"]()
    speed_mps = float(session.car["speed_mps"])
    drive(session, 1, brake=1)
    session.editor.tune({"grip.sliding": 3.0})
    session.commands["retry"]()
    assert session.car["speed_mps"] == speed_mps and session.sim.tune.values["grip.sliding"] == 3


def test_a_retry_ends_a_rewind_and_a_landing_that_it_skips_is_not_felt(open_session):
    session = open_session(start=DROP)
    drive(session, 3)
    session.commands["mark"]()
    drive(session, 3, rewind=True)
    rumble = Rumble(session.frame_state.cars[0])
    session.commands["retry"]()
    drive(session, 0.1, rewind=True)
    assert session.sim.tick > 3 * 120 and session.car["jumps"] == 1
    assert rumble.motors(session.frame_state.before[0], session.frame_state.cars[0], FRAME_S) == (
        0,
        0,
    )


def test_delay_compensation_shows_what_comes_later_and_changes_nothing(open_session):
    plain, ahead = open_session(), open_session()
    ahead.ahead_ms = 100.0
    for session in (plain, ahead):
        drive(session, 2, throttle=1, steer=0.4)
    assert plain.sim.digest() == ahead.sim.digest()
    drive(plain, 0.1, throttle=1, steer=0.4)
    assert ahead.frame_state.cars.tobytes() == plain.frame_state.cars.tobytes()
    ahead.commands["pause"]()
    drive(ahead, FRAME_S)
    assert ahead.frame_state.cars.tobytes() == ahead.sim.cars.tobytes()


def test_a_foreseen_landing_counts_once_however_the_predictions_waver(open_session):
    session, jumps = open_session(start=DROP), []
    for frame in range(120):
        session.ahead_ms = 100.0 if frame % 2 else 150.0
        session.advance(1 / 120, lambda _: Controls())
        jumps.append(int(session.frame_state.cars["jumps"][0]))
    assert np.abs(np.diff(jumps)).sum() == 1


def test_the_ghost_waits_for_the_player_and_stays_in_its_own_gym(open_session):
    with Playback(record("flat", 0, 1.0, seconds=3)) as playback:
        session = open_session(race=GhostRace(playback))
        drive(session, 1, throttle=0.2)
        session.commands["restart"]()
        drive(session, 1.5)
        assert session.gap_s == 0 and abs(session.frame_state.ghosts[0].car["position"][0]) < 0.02
        drive(session, 1, throttle=1)
        assert session.gap_s == pytest.approx(0, abs=0.02)
        drive(session, 1.5)
        assert session.gap_s > 0.2
        assert session.frame_state.ghosts[0].car["position"][0] > session.car["position"][0] + 3
        session.commands["next_gym"]()
        drive(session, FRAME_S)
        assert not session.frame_state.ghosts and session.race is None


def test_best_and_last_ghosts_are_from_the_same_road_and_another_is_refused():
    runs = [record("road", *each) for each in ((1, 0.8), (1, 0.4), (2, 1.0))]
    road = load_gym("road")
    assert [find_ghost(name, road, 1) for name in ("best", "last")] == runs[:2]
    with pytest.raises(InputError, match="driven in road with --seed 2, not in road with --seed 1"):
        find_ghost(str(runs[2]), road, 1)
    with pytest.raises(InputError, match="no best run in flat"):
        find_ghost("best", load_gym("flat"), 1)


def test_a_library_that_cannot_be_written_is_a_problem_on_the_hud(open_session, tmp_path):
    (tmp_path / "runs").write_text("a file in the folder's place")
    notices = Notices()
    drive(open_session(record=Library(tmp_path / "runs"), notices=notices), 2, throttle=1)
    assert "cannot record" in notices.problems["recording"]


def test_going_to_the_next_road_leaves_the_last_attempt_fit_to_be_a_ghost(open_session):
    session = open_session("road", record=Library())
    drive(session, 2, throttle=1)
    session.commands["next_spawn"]()
    assert [entry.path for entry in Library().entries()] == [find_ghost("best", session.sim.gym, 0)]


@pytest.mark.slow
def test_in_the_window_keys_mark_retry_and_rewind_beside_a_ghost(display, tmp_path):
    (tmp_path / "settings.toml").write_text("[display]\ndelay_ms = 100\n")
    line = ("drive", "flat", "--mute", "--ghost", record("flat", 0, 1.0))
    with Window(display, tmp_path, "tests.app.probed_carsim", *line) as window:
        window.shows("GHOST")
        window.press("x")
        window.shows("Nothing to retry")
        with window.holding("w"):
            window.until(lambda now: now["speed_mps"] > 5)
        window.shows("behind")
        window.press("p", "z")
        marked = window.settle()
        with window.holding("BackSpace"):
            window.until(lambda now: now["speed_mps"] < 0.1 and "REWIND" in now["texts"])
        window.press("x")
        assert window.until(lambda now: now["tick"] == marked["tick"])["speed_mps"] > 3
