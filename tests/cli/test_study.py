import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from carsim import CarsimError
from carsim.lab.locks import locked_for_all
from carsim.lab.study.gym_reference import gym_of
from carsim.lab.study.participant_session import ParticipantSession
from carsim.lab.study.participants import find_person, new_person
from carsim.lab.study.questions import next_question
from carsim.lab.study.record import Pass
from carsim.lab.study.study_file import read_study

NEW = "study new s.json arcade drift stunt --gym flat"


def join(file, name):
    path, study = Path(file), read_study(Path(file))
    player = find_person(study, name) or new_person(study, name)
    return ParticipantSession(path, study, player, gym_of(study.design, path))


def play(file, name, turns=9, skill=0):
    """A stand-in who scores by the tune's place in the list, and ruins their first round."""
    session = join(file, name)
    for _ in range(turns):
        tune = session.player.order[session.turn % len(session.player.order)]
        crash = "" if session.round else "Ended on the roof"
        session.add(Pass(score=0 if crash else skill + 10 * tune, seconds=60.0, crash=crash))
        session.rate(6 - tune)


def test_the_report_undoes_each_players_order_and_counts_medians(carsim):
    carsim(NEW)
    for skill, name in enumerate("abcdef"):
        play("s.json", name, skill=skill)
    assert len({tuple(player.order) for player in read_study(Path("s.json")).players}) == 6
    report = json.loads(carsim("study report s.json --json").out)
    found = [(t["name"], t["score"]["value"], t["naturalness"]["value"]) for t in report["tunes"]]
    assert found == [("stunt", 22.5, 4), ("drift", 12.5, 5), ("arcade", 2.5, 6)]
    assert [tune["crashes"] for tune in report["tunes"]] == [6, 6, 6]
    assert report["verdict"].startswith("stunt scores best")


def test_passes_are_interleaved_and_a_simulation_carries_only_the_letter(carsim):
    carsim(NEW)
    session, met = join("s.json", "a"), []
    assert (session.design.seconds, session.design.practice_s) == (60, 20)
    while not session.is_done:
        with session.simulation() as sim:
            assert (sim.tune.preset, sim.tune.files) == ("arcade", ())
            met.append((sim.tune.name, sim.seed, dict(sim.tune.values)))
        session.add(Pass(score=0, seconds=1.0, crash=""))
    assert [each[:2] for each in met] == [(name, seed) for seed in range(3) for name in "ABC"]
    tunes = [each[2] for each in met]
    assert tunes == tunes[:3] * 3 and tunes[0] != tunes[1] != tunes[2]


def test_nothing_is_given_away_before_a_player_has_finished(carsim):
    carsim(NEW)
    play("s.json", "P1", turns=8)
    status, report = carsim("study status s.json"), carsim("study report s.json")
    assert "8 of 9 passes  P1" in status.out
    assert report.status == 2
    assert "drift" not in status.out + report.out + report.err
    play("s.json", " p1 ", turns=1)
    assert "One player cannot show" in carsim("study report s.json").out


def test_copies_merge_without_counting_a_pass_twice_or_two_people_as_one(carsim):
    carsim(NEW)
    shutil.copy("s.json", "other.json")
    play("s.json", "P1", turns=4)
    shutil.copy("s.json", "early.json")
    play("s.json", "P1", turns=5)
    play("other.json", "p1")
    for _ in range(2):
        assert carsim("study merge early.json other.json s.json early.json -o all.json").status == 0
        players = read_study(Path("all.json")).players
        assert [(p.name, len(p.passes)) for p in players] == [("P1", 9), ("p1 (2)", 9)]
    play("early.json", "P1", turns=1, skill=5)
    assert "different results" in carsim("study merge early.json -o all.json").err
    carsim(NEW.replace("s.json", "short.json") + " --seconds 30")
    assert "differs in seconds" in carsim("study report s.json short.json").err
    assert read_study(Path("all.json")).players == players


def test_two_players_share_a_file_but_one_player_cannot_drive_twice_at_once(carsim):
    carsim(NEW)
    result = Pass(score=1, seconds=1.0, crash="")
    first, second = join("s.json", "P1"), join("s.json", "P2")
    first.add(result)
    second.add(result)
    join("s.json", "P1").add(result)
    with pytest.raises(CarsimError, match="changed by something else"):
        first.add(result)
    assert [len(player.passes) for player in read_study(Path("s.json")).players] == [2, 1]


def test_names_stay_text_in_the_page_and_the_table(carsim):
    Path("$x^$<i>.toml").write_text('base = "drift"')
    carsim("study new s.json arcade $x^$<i>.toml --gym flat --passes 1")
    names = ["<script>alert(1)</script>", '=1+1,"x"', "Pé 一"]
    for name in names:
        play("s.json", name, turns=2)
    assert carsim("study report s.json -o r.html --csv r.csv").status == 0
    page = Path("r.html").read_text("utf-8")
    assert "<script" not in page and "<i>" not in page
    assert "&lt;script&gt;" in page and "Pé 一" in page
    rows = csv.DictReader(Path("r.csv").read_text("utf-8-sig").splitlines())
    assert [row["player"] for row in rows][::2] == [names[0], "'" + names[1], names[2]]


def test_a_study_whose_name_is_not_unicode_gets_its_page(carsim):
    carsim(NEW)
    play("s.json", "P1")
    odd = Path("s.json").rename(os.fsdecode(b"caf\xe9.json"))
    assert carsim(f"study report {odd} -o r.html").status == 0
    assert "<h1>caf?</h1>" in Path("r.html").read_text("utf-8")


def test_a_model_resumes_to_the_same_result_and_its_report_says_that_it_is_a_model(carsim):
    grid = "air.*.efficiency=0,3 air.*.damping=2,4"
    carsim(f"study new s.json {grid} --gym air --seconds 8 --passes 1")
    assert carsim("study play s.json --driver human --runs 2").status == 0
    whole = Path("s.json").read_text()
    document = json.loads(whole)
    del document["players"][1]["passes"][1:]
    Path("s.json").write_text(json.dumps(document))
    carsim("study play s.json --driver human --runs 2")
    assert Path("s.json").read_text() == whole

    report = json.loads(carsim("study report s.json --json -o r.html --map m.png").out)
    scores = {tune["name"]: tune["score"]["value"] for tune in report["tunes"]}
    assert scores["air.*.efficiency=0, air.*.damping=4"] == 1  # the first ring is dead ahead
    assert scores["air.*.efficiency=3, air.*.damping=4"] > 1
    assert report["is_model"] and "The driver is a model" in Path("r.html").read_text("utf-8")
    assert Image.open("m.png").width > 600

    play("s.json", "P1", turns=4)
    assert json.loads(carsim("study report s.json --json").out)["players"] == ["P1"]
    assert "is a model" in carsim("study report s.json --driver human").out


def test_a_study_moves_with_its_gym_and_refuses_one_that_has_changed(carsim):
    Path("a").mkdir()
    Path("a/yard.toml").write_text('[[piece]]\ntype = "plane"\n')
    carsim("study new a/s.json arcade drift --gym a/yard.toml --seconds 1 --passes 1")
    Path("a").rename("b")
    carsim("study merge b/s.json -o s.json")
    Path("b/yard.toml").write_bytes(b'# ours\r\n[[piece]]\r\ntype = "plane"\r\n')
    for file in ("s.json", "b/s.json"):
        assert carsim(f"study play {file} --driver autopilot --runs 1").status == 0
    Path("b/yard.toml").write_text('[[piece]]\ntype = "plane"\nsurface = "ice"\n')
    assert "has changed" in carsim("study play s.json --driver autopilot").err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (NEW, "exists already"),
        ("study new arcade drift stunt", "End its name with .json"),
        ("study new t.json arcade", "two tunes or more"),
        ("study new t.json arcade grip.sliding=1,2", "not both"),
        ("study new t.json air.*.dampng=1,2", "unknown key"),
        ("study new t.json air.*.damping=1,2 air.yaw.damping=1,2", "in the grid twice"),
        ("study new t.json air.*.damping=1,99", "from 0 to 20"),
        ("study new t.json grip.sliding=1:2:30 inertia.yaw=1:2:30", "limit is 400"),
        ("study new t.json arcade drift --seconds nan", "seconds"),
        ("study new t.json arcade drift --passes 0", "passes"),
        ("study new t.json arcade drift --gym road --score lap", "has no laps"),
        ("study new t.json arcade drift --gym speedway --score lap --seconds 9", "--lap-limit"),
        ("study new t.json arcade drift --ask Why? --rate Why?", "only once"),
        ("study new t.json grip.sliding=1:2:9 --ask Which?", "at most 8 tunes"),
        ("study new t.json arcade drift --ask " + "x" * 101, "--ask: string should have at most"),
        ("study play s.json", "Say who drives"),
        ("study play s.json --driver demo", "unknown driver"),
        ("study play s.json --player " + "x" * 101, "1 to 100"),
        ("study play s.json --player P1", "no display"),
        ("study report s.json --driver humn", 'Did you mean "human"?'),
        ("study report s.json -o s.json", "end the name"),
        ("study status none.json", "cannot read it"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(carsim, no_display, line, message):
    carsim(NEW)
    before = Path("s.json").read_bytes()
    result = carsim(line)
    assert (result.status, message in result.err) == (2, True), result.err
    assert [path.read_bytes() for path in Path().iterdir()] == [before]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 3', "Update carsim"),
        ('"carsim study"', '"other"', "not a study"),
        ('"rating": ', '"rating": 1', "players.0.passes.0.rating"),
        ('"score": 0', '"score": 0, "score": 3', '"score" is there twice'),
        ('"order": [', '"order": [1,', "each tune once"),
        ('"grip.sliding"', '"grip.slidng"', "grip.sliding"),
        ("]\n}", "", "damaged"),
    ],
)
def test_a_damaged_file_is_explained_and_left_alone(carsim, old, new, message):
    carsim(NEW)
    play("s.json", "P1", turns=1)
    damaged = Path("s.json").read_text().replace(old, new, 1)
    Path("s.json").write_text(damaged)
    result = carsim("study play s.json --driver human")
    assert (result.status, message in result.err) == (2, True), result.err
    assert Path("s.json").read_text() == damaged


def test_any_damage_gives_a_study_or_a_message(carsim):
    carsim(NEW)
    play("s.json", "P1")
    data = Path("s.json").read_bytes()

    @given(st.integers(0, len(data)), st.integers(0, 40), st.binary(max_size=4))
    def check(at, cut, junk):
        Path("t.json").write_bytes(data[:at] + junk + data[at + cut :])
        result = carsim("study report t.json")
        assert result.status == 0 or (result.status == 2 and result.err.strip())

    check()


def test_a_grid_of_curves_is_stored_driven_and_reported(carsim):
    curves = "[[0,2],[10,7.5],[25,15],[45,30]],[[0,2],[10,7.5],[25,15],[45,40]]"
    carsim(f"study new s.json steering.radius_curve={curves} inertia.yaw=1,2 --gym flat --car kart")
    session, met = join("s.json", "a"), set()
    for _ in range(4):
        with session.simulation() as sim:
            met.add(sim.tune.values["steering.radius_curve"][-1])
        session.add(Pass(score=1, seconds=1.0, crash=""))
    assert met == {(45, 30), (45, 40)}
    play("s.json", "b", turns=12)
    report = json.loads(carsim("study report s.json --json -o s.html").out)
    assert len({tune["name"] for tune in report["tunes"]}) == 4


def test_a_tune_whose_sizes_contradict_each_other_is_named_and_left_out(carsim):
    status, out, err = carsim("study new s.json body.wheelbase_m=2,3,9 --gym flat")
    assert (status, "2 tunes" in out) == (0, True)
    assert "Left out body.wheelbase_m=9" in err and "body.length_m" in err


def test_own_questions_are_asked_in_turn_and_each_gets_a_verdict(carsim):
    carsim("study new s.json arcade drift --gym flat --rate =<b>Fun? --ask Which?")
    for number in range(7):
        session, asked = join("s.json", f"P{number}"), []
        while not session.is_done:
            tune = session.player.order[session.turn % 2]
            # The last player likes neither; the others choose drift in two rounds out of three.
            liked = session.round % 2 if number == 6 else int(session.round > 0)
            is_cut_short = number == 6 and session.round == 2
            session.add(Pass(score=1, seconds=1.0, crash=""))
            while question := next_question(session.design, session.player):
                asked.append(question.text)
                if question.ends:
                    session.answer(6 * tune if "Fun" in question.text else 3)
                elif is_cut_short:
                    break
                else:
                    session.answer(session.player.order.index(liked))
    assert asked[:5] == [
        *("How natural did car A feel?", "Car A: =<b>Fun?"),
        *("How natural did car B feel?", "Car B: =<b>Fun?", "Which?"),
    ]
    report = json.loads(carsim("study report s.json --json -o r.html --csv r.csv").out)
    (natural, fun), (choice,) = report["ratings"], report["choices"]
    assert natural["verdict"].startswith("No clear winner")
    assert fun["verdict"].startswith("drift is rated highest")
    assert [each["value"] for each in fun["ratings"].values()] == [1, 7]
    assert (choice["votes"], choice["undecided"]) == ({"arcade": 0, "drift": 6}, 1)
    assert choice["p_value"] == pytest.approx(2 / 64)
    assert "drift is preferred: 6 to 0, p = 0.031." in carsim("study report s.json").out
    assert "<b>" not in Path("r.html").read_text("utf-8")
    rows = list(csv.DictReader(Path("r.csv").read_text("utf-8-sig").splitlines()))
    assert [row["Which?"] for row in rows[:4]] == ["", "arcade", "", "drift"]
    assert {(row["tune"], row["'=<b>Fun?"]) for row in rows} == {("arcade", "1"), ("drift", "7")}


def test_a_study_is_version_2_only_if_it_needs_to_be_and_merges_only_with_its_own_questions(carsim):
    carsim(NEW)
    carsim(NEW.replace("s.json", "t.json") + " --ask Which?")
    play("s.json", "P1", turns=1)
    plain = Path("s.json").read_text()
    assert '"version": 1' in plain and "choices" not in plain and "lap" not in plain
    assert '"version": 2' in Path("t.json").read_text()
    assert "differs in choices" in carsim("study status s.json t.json").err


def test_by_lap_time_the_faster_tune_wins_and_no_lap_counts_as_the_limit(carsim):
    points = [[0, 0, 0], [50, 0, 0], [70, 30, 0], [50, 60, 0], [0, 60, 0], [-20, 30, 0]]
    Path("oval.toml").write_text(f'[[piece]]\ntype = "track"\nclosed = true\npoints = {points}\n')
    grid = "drivetrain.acceleration_curve=[[0,0.1]],[[0,1]],[[0,8]]"
    carsim(f"study new s.json {grid} --gym oval.toml --score lap --lap-limit 30 --passes 1")
    assert carsim("study play s.json --driver autopilot --runs 2").status == 0
    report = json.loads(carsim("study report s.json --json -o r.html").out)
    fast, middling, slow = (tune["score"]["value"] for tune in report["tunes"])
    assert 8 < fast < middling < slow == 30
    assert "8]] is fastest" in report["verdict"]
    assert "count as 30 s: 2." in " ".join(report["notes"])
    passes = [each for player in read_study(Path("s.json")).players for each in player.passes]
    assert all(each.lap_s < each.seconds < 30 for each in passes if each.lap_s)


ADDING = """
import sys
from tests.cli.test_study import Pass, join
session = join("s.json", sys.argv[1])
print(flush=True), input()
for _ in range(75):
    session.add(Pass(score=1, seconds=1.0, crash=""))
"""


def test_players_with_their_own_user_folders_lose_no_pass(carsim, tmp_path_factory):
    carsim(NEW + " --passes 25")
    root, pipes = str(Path(__file__).parents[2]), {"stdin": -1, "stdout": -1}
    players = [
        subprocess.Popen(
            [sys.executable, "-c", ADDING, name],
            env={
                **os.environ,
                "PYTHONPATH": root,
                "CARSIM_HOME": str(tmp_path_factory.mktemp(name)),
            },
            **pipes,
        )
        for name in ("P1", "P2")
    ]
    for player in players:
        player.stdout.readline()
    for player in players:
        os.write(player.stdin.fileno(), b"\n")
    assert [(player.communicate()[0], player.returncode) for player in players] == [(b"", 0)] * 2
    assert [len(player.passes) for player in read_study(Path("s.json")).players] == [75, 75]
    assert list(Path().iterdir()) == [Path("s.json")]


def test_a_lock_that_a_crash_left_is_taken_over(tmp_path):
    (tmp_path / ".s.json.lock").write_text("")
    with locked_for_all(tmp_path / "s.json", 0.05):
        assert (tmp_path / ".s.json.lock").exists()
    assert list(tmp_path.iterdir()) == []
