import json
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carsim.car.tune import load_tune
from carsim.errors import InputError
from carsim.play.bests import MAX_BYTES
from carsim.play.scores import BestScores, Contest, Score
from carsim.world.gym_file import load_gym

CONTEST = Contest("road", 1, "arcade", "abc")
WRITER = """
import sys
from carsim.play.scores import BestScores, Contest, Score
for seed in range(25):
    BestScores(print).submit(Contest("road", seed, sys.argv[1], "abc"), Score(seed, 1))
"""


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def scores(warnings):
    return BestScores(warnings.append)


def test_only_a_higher_score_replaces_the_best(scores):
    assert scores.submit(CONTEST, Score(10, 5)) is None
    assert scores.submit(CONTEST, Score(9, 50)) == Score(10, 5)
    assert scores.submit(CONTEST, Score(11, 6)) == Score(10, 5)
    assert BestScores(print).best(CONTEST) == Score(11, 6)
    assert scores.best(replace(CONTEST, seed=2)) is None


def test_an_edit_under_the_same_name_is_another_contest_unless_it_is_to_the_sound(tmp_path):
    gym, tune = load_gym("road"), load_tune()
    usual = Contest.of(gym, 0, tune)
    assert Contest.of(load_gym("road"), 0, load_tune()) == usual
    assert Contest.of(gym, 0, tune.changed({"sound.pack": "v12"})) == usual
    assert Contest.of(gym, 0, tune.changed({"inertia.pitch": 1.25})) != usual
    copy, text = tmp_path / "road.toml", gym.files[0].read_text()
    for old, new in [("ice = 0.07", "ice = 0"), ("grip = 0.45", "grip = 1")]:
        copy.write_text(text.replace(old, new))
        assert Contest.of(load_gym(copy), 0, tune) != usual


def test_two_processes_at_once_lose_no_score(scores):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, car]) for car in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert len(json.loads(scores.path.read_text())["scores"]) == 50


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:40],
        lambda data: b"",
        lambda data: bytes(len(data)),
        lambda data: b"[" * 100_000,
        lambda data: data.replace(b"10.5", b"NaN"),
        lambda data: data.replace(b"10.5", b'"ten"'),
    ],
)
def test_a_damaged_file_is_kept_and_its_scores_come_back(scores, warnings, damage):
    scores.submit(CONTEST, Score(10.5, 5))
    scores.path.write_bytes(damaged := damage(scores.path.read_bytes()))
    assert scores.best(CONTEST) == scores.best(CONTEST) == Score(10.5, 5)
    assert scores.path.with_name("scores.damaged-1.json").read_bytes() == damaged
    assert len(warnings) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_reads_the_same(scores, warnings, encoding):
    scores.submit(CONTEST, Score(10, 5))
    scores.path.write_text(scores.path.read_text(), encoding, newline="\r\n")
    assert scores.best(CONTEST) == Score(10, 5) and not warnings


@pytest.mark.parametrize(("text", "cause"), [('{"version": 2}', "newer"), (None, "limit")])
def test_a_newer_or_huge_file_is_left_alone(scores, text, cause):
    scores.path.write_text(text := text or " " * (MAX_BYTES + 1))
    with pytest.raises(InputError, match=cause):
        scores.submit(CONTEST, Score(10, 5))
    assert scores.path.stat().st_size == len(text)


@given(st.text(), st.integers(), st.floats(0, 1e12))
def test_any_name_seed_and_score_read_back_exactly(scores, name, seed, points):
    scores.path.unlink(missing_ok=True)
    scores.submit(contest := Contest(name, seed, name, "abc"), Score(points, points))
    assert scores.best(contest) == Score(points, points)
