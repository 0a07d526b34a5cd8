from pathlib import Path

import pytest

from carsim import Controls
from carsim.app.study.session import Phase, StudySession
from carsim.cli.study import new
from carsim.lab.study.gym_reference import gym_of
from carsim.lab.study.participant_session import ParticipantSession
from carsim.lab.study.participants import find_person, new_person
from carsim.lab.study.study_file import read_study
from carsim.recording.library import Library
from tests.app.desktop import Window


@pytest.fixture
def file(tmp_path):
    new(tmp_path / "s.json", ["drift", "stunt"], gym="air", seconds=3.0, practice=1.0, passes=1)
    return tmp_path / "s.json"


def begin(file: Path):
    study = read_study(file)
    player = find_person(study, "P1") or new_person(study, "P1")
    return StudySession(
        ParticipantSession(file, study, player, gym_of(study.design, file)), pytest.fail
    )


def wait(session, seconds, **controls):
    for _ in range(round(seconds * 10)):
        session.advance(0.1, lambda _car: Controls(**controls))


def go(session, seconds=6, **controls):
    wait(session, 1)
    session.confirm()
    wait(session, seconds, **controls)


def saved(file):
    (player,) = read_study(file).players
    return [(each.score, each.crash, each.rating) for each in player.passes], player.abandoned


def test_practice_counts_for_nothing_and_a_crash_ends_a_pass(file):
    session = begin(file)
    for controls, rating in (({}, 7), ({"air_roll": 1.0}, 2)):
        assert session.is_practice
        go(session)
        go(session, **controls)
        session.confirm()
        assert session.phase is Phase.RATING  # until a rating is chosen
        session.choose(rating)
        session.confirm()
    assert session.phase is Phase.DONE
    session.close()
    assert saved(file) == ([(1, "", 7), (0, "Tilted too far", 2)], 0)
    listed = [(entry.summary.ending, entry.summary.player) for entry in Library().entries()]
    assert listed == [("finished", "P1"), ("crash", "P1")]


def test_quitting_cannot_undo_a_finished_pass_and_is_counted_within_one(file):
    for seconds, expected in ((3, ([], 1)), (6, ([(1, "", None)], 1))):
        session = begin(file)
        go(session)
        go(session, seconds)
        session.close()
        assert saved(file) == expected
    session = begin(file)
    session.close()
    assert session.letter == "B"


def test_a_pass_that_cannot_be_saved_is_kept_until_it_can(file):
    session = begin(file)
    go(session)
    go(session, 3)
    away = file.rename(file.with_name("away"))
    wait(session, 4)
    session.choose(4)
    session.confirm()
    assert (session.phase, "cannot read it" in session.problem) == (Phase.RATING, True)
    away.rename(file)
    session.confirm()
    session.close()
    assert saved(file) == ([(1, "", 4)], 0)


@pytest.mark.slow
def test_in_the_window_keys_fly_and_rate_and_no_text_names_a_tune(display, tmp_path):
    file, texts = tmp_path / "s.json", set()
    new(file, ["drift", "stunt"], gym="air", seconds=1.5, practice=0.0, passes=1)
    command = ("tests.app.probed_study", "study", "play", file, "--player", "P1")
    with Window(display, tmp_path, *command) as window:
        texts.update(window.shows("Car A: scored pass")["texts"])
        window.press("Return")
        with window.holding("a"):
            texts.update(window.until(lambda now: now["yaw_deg"] > 1)["texts"])
        texts.update(
            window.until(lambda now: now["phase"] == "RATING" and now["listening"])["texts"]
        )
        window.press("5", "Right", "Return")
        assert window.shows("Car B")["fields_of_view"] == [60]
        window.press("Escape")
        assert window.exit_status() == 0
    assert saved(file)[0][0][2] == 6
    assert "CHECKPOINTS" in texts
    assert not [text for text in texts if "drift" in text or "stunt" in text or "rpm" in text]


def test_after_a_round_a_letter_or_the_steering_chooses_a_car(tmp_path):
    file, asks = tmp_path / "s.json", ["Which was more fun?", "Which was easier?"]
    new(file, ["drift", "stunt"], gym="air", seconds=1.0, practice=0.0, passes=1, ask=asks)
    session = begin(file)
    for _ in range(2):
        go(session, 4)
        session.choose(4)
        session.confirm()
    for ask, act in zip(
        asks, (lambda: session.choose("B"), lambda: session.nudge(-1)), strict=True
    ):
        wait(session, 1)
        assert (session.question.text, session.question.options) == (ask, ("A", "B"))
        act()
        session.confirm()
    session.close()
    (player,) = read_study(file).players
    assert (session.phase, player.passes[1].choices) == (Phase.DONE, player.order[::-1])
