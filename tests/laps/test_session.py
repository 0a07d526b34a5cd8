"""Laps as a player meets them: the countdown, the best lap, its gap and its ghost."""

from contextlib import ExitStack

import numpy as np
import pytest

from carsim import Controls, Drive, Simulation, Start, make_rivals
from carsim.play.best_laps import BestLaps, LapTime
from carsim.play.bests import Contest
from carsim.play.drive_session import DriveSession
from carsim.play.frame_state import SIGNALS
from carsim.play.notices import Notices
from carsim.units import TICK_S
from tests.laps.courses import glide, level, on_flat, track_on_flat

BOX = [(0, 0), (20, 0), (20, 30), (-20, 30), (-20, 0)]
ROUND = [*BOX[1:], (2, 0)]
"""A lap of 140 m."""


@pytest.fixture
def notices():
    return Notices()


@pytest.fixture
def open_session(notices):
    with ExitStack() as stack:

        def opened(gym=None, rivals=(), laps=None, **options):
            sim = Simulation(gym or track_on_flat(BOX), cars=1 + len(rivals), **options)
            drive = Drive(stack.enter_context(sim), rivals=rivals, history_s=5, race_laps=laps)
            return DriveSession(drive, {}, notices)

        yield opened


def carry(session, way, speed_mps=70.0):
    def tick():
        session.pacer.share = 0.0
        session.advance(1.001 * TICK_S / session.pacer.rate, lambda _: Controls())

    glide((session.sim, tick), way, speed_mps)


def wait(session, seconds):
    for _ in range(round(seconds * 10)):
        session.advance(0.1, lambda _: Controls(throttle=1))


def signals(session):
    return {name: n for name, n in zip(SIGNALS, session.frame_state.signals, strict=True) if n}


def test_free_driving_never_waits_even_among_racers(open_session):
    for session in (open_session(), open_session(rivals=make_rivals(1), laps=0)):
        wait(session, 0.1)
        assert session.sim.tick >= 12 and session.drive.lap_race is None


@pytest.mark.parametrize("options", [{"laps": 2}, {"rivals": make_rivals(2)}])
def test_a_race_counts_down_at_each_start_but_not_in_a_pause_or_after_a_rewind(
    open_session, options
):
    session = open_session(**options)
    wait(session, 1.5)
    session.commands["pause"]()
    wait(session, 5)
    session.commands["pause"]()
    wait(session, 1.4)
    assert session.sim.tick == 0 and signals(session) == {"count": 3}
    wait(session, 0.6)
    assert session.sim.tick == pytest.approx(60, abs=2) and signals(session)["go"] == 1
    session.drive.rewind(1000)
    assert session.countdown.left_s == 0
    session.commands["restart"]()
    assert session.countdown.left_s == 3


def test_rivals_race_by_default_on_a_track_and_elsewhere_when_asked(open_session):
    waypoints = on_flat(waypoints=level(BOX))
    cases = [(None, ()), (None, ("flock",)), (waypoints, ()), (waypoints, ("race",))]
    races = [open_session(gym, make_rivals(1, *kind)).drive.lap_race for gym, kind in cases]
    assert [race is not None for race in races] == [True, False, False, True]


def test_a_best_lap_is_kept_with_its_gap_and_a_ghost_that_waits(open_session, carsim_home):
    first = open_session()
    carry(first, ROUND, 50)
    carry(first, ROUND, 70)
    carry(first, ROUND, 60)
    assert signals(first) == {"best": 2, "lap": 1} and len(list(carsim_home.glob("laps/*"))) == 1

    session = open_session()
    session.best_lap_ghost = True
    assert session.timed_laps.best.lap.time_s == pytest.approx(2, abs=0.02)
    for _ in range(10):
        session.advance(0.1, lambda _: Controls())
    assert session.frame_state.ghosts[0].car["position"][:2] == pytest.approx((0, 0), abs=0.7)
    carry(session, [(20, 0), (20, 15)], 35)
    assert session.timed_laps.gap_s == pytest.approx(0.5, abs=0.03)
    assert session.frame_state.ghosts[0].car["position"][:2] == pytest.approx((0, 30), abs=2)
    session.commands["next_car"]()
    wait(session, 0.1)
    assert session.timed_laps.best is None and not session.frame_state.ghosts


def _rewind(session):
    session.drive.rewind(1)


SPOILERS = {
    "rewound": _rewind,
    "slow motion": lambda session: session.commands["slow_motion"](),
    "tune changed": lambda session: session.editor.tune({"grip.sliding": 3.0}),
    "gym changed": lambda session: session.sim.set_gym(track_on_flat(BOX)),
}


@pytest.mark.parametrize("reason", SPOILERS)
def test_an_unranked_lap_is_one_to_beat_but_is_not_kept(open_session, carsim_home, reason):
    session = open_session()
    carry(session, BOX[1:2])
    SPOILERS[reason](session)
    carry(session, ROUND)
    assert session.timed_laps.unranked == reason and not (carsim_home / "laps.json").exists()
    assert session.timed_laps.best.trace and not session.timed_laps.best.is_kept


def test_a_custom_start_is_not_ranked(open_session, carsim_home):
    session = open_session(start=Start(velocity=(30, 0, 0)))
    carry(session, ROUND)
    assert session.timed_laps.unranked == "custom start"
    assert session.drive.laps and not (carsim_home / "laps.json").exists()


def test_being_put_back_costs_only_that_lap_and_a_faster_unranked_one_hides_no_best(open_session):
    session = open_session()
    carry(session, BOX[1:3])
    session.commands["recover"]()
    carry(session, ROUND[1:], 100)
    assert session.timed_laps.best is None and signals(session) == {"void": 1, "lap": 1}
    carry(session, ROUND)
    _rewind(session)
    carry(session, ROUND, 100)
    best = session.timed_laps.best
    assert best.is_kept and best.lap.time_s == pytest.approx(2, abs=0.03)


@pytest.mark.parametrize("damage", [b"", b"x" * 77, np.full((9, 25), np.nan).tobytes()])
def test_a_damaged_ghost_leaves_the_time(open_session, carsim_home, notices, damage):
    carry(open_session(), ROUND, 140)
    next(carsim_home.glob("laps/*")).write_bytes(damage)
    best = open_session().timed_laps.best
    assert (best.lap.time_s, best.trace) == (pytest.approx(1, abs=0.01), None)
    assert not notices.problems


def test_a_folder_that_cannot_be_written_is_a_problem_and_the_lap_still_stands(
    open_session, carsim_home, notices
):
    (carsim_home / "laps.lock").mkdir()
    session = open_session()
    carry(session, ROUND, 140)
    assert "could not be saved" in notices.problems["laps"] and session.timed_laps.best


@pytest.mark.parametrize("damage", [("12.5", "-1"), ("12.5", "NaN"), ("[4.0", '["4"'), ("]}", "")])
def test_a_damaged_file_of_best_laps_comes_back_from_its_backup(damage):
    warnings, contest, lap = [], Contest("oval", 0, "kart", "x"), LapTime(12.5, (4.0, 8.5))
    laps = BestLaps(warnings.append)
    laps.submit(contest, lap)
    assert laps.submit(contest, LapTime(13.0, (4.0, 9.0))) == lap
    laps.path.write_text(laps.path.read_text().replace(*damage))
    assert laps.best(contest) == lap and "laps.damaged-1.json" in warnings[0]
