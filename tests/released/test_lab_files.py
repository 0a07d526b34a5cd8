"""Released studies and sweeps that were left halfway open whole, and go on."""

import csv
import json
from pathlib import Path

import pytest

KEPT = {8.0: 42.31472868498757, 10.0: 34.680107439640494}
SWEEP = "brakes.strength_mps2=8:14:4 --metric braking_100_m --car kart --set aero.drag=0.001"

pytestmark = pytest.mark.usefixtures("home")
each_study = pytest.mark.parametrize("gym", ["playground", "handling", "park"])


def players(file):
    return {player["name"]: player for player in json.loads(file.read_text("utf-8"))["players"]}


@each_study
def test_a_study_shows_its_progress_and_its_results(command, document, gym):
    status = command(f"study status {gym}-study.json").out
    for line in ("4 of 4 passes  P1", "1 of 4 passes  P2", "2 of 4 passes  human 1"):
        assert line in status
    design = json.loads(Path(f"{gym}-study.json").read_text("utf-8"))["design"]
    first, second = (candidate["name"] for candidate in design["candidates"])
    tunes = document(f"study report {gym}-study.json")["tunes"]
    found = [(t["name"], t["score"]["value"], t["naturalness"]["value"]) for t in tunes]
    assert found == [(second, 3, 3), (first, 1, 6)]


@each_study
def test_a_study_is_played_on_and_merges_with_its_released_copy(command, gym):
    file, copy = Path(f"{gym}-study.json"), Path("copy.json")
    copy.write_bytes(file.read_bytes())
    command(f"study play {file} --driver human --runs 1")
    command(f"study merge {file} -o {copy}")
    assert players(copy) == players(file)
    released = players(Path(__file__).parent / "stored/work" / file)
    assert players(file).keys() == released.keys()
    for name, after in players(file).items():
        before = released[name]
        assert len(after["passes"]) == (4 if name == "human 1" else len(before["passes"]))
        assert all(after[key] == before[key] for key in ("id", "order", "abandoned"))
        for old, new in zip(before["passes"], after["passes"], strict=False):
            assert old.items() <= new.items()
    assert all(each["score"] > 0 for each in players(file)["human 1"]["passes"])


def test_a_study_still_notices_that_its_mesh_has_changed(command):
    mesh = Path("kicker.obj")
    mesh.write_text(mesh.read_text().replace("1.5", "2.5"))
    assert "has changed" in command("study play park-study.json --driver human", (2,)).err


def test_a_sweep_goes_on_with_the_points_that_it_has(command):
    printed = command(f"sweep {SWEEP} --seed 2 --jobs 1 -o sweep")
    assert "2 of 4 points are done" in printed.err
    with Path("sweep/results.csv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file)
        found = {float(row["brakes.strength_mps2"]): float(row["braking_100_m"]) for row in rows}
    assert KEPT.items() <= found.items()
    assert [found[12], found[14]] == pytest.approx([29.372, 25.470], abs=0.01)
