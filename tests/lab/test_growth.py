"""Best scores, studies and sweeps keep their identity in a copy of carsim that has really grown."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from carsim.files.folders import PACKAGE, shipped_folder

STORED = Path(__file__).parents[1] / "released/stored"
FIELD = "novelty: float = 0.5"
NEW_FIELDS = {
    "Bodywork": 'novelty: float = parameter(0.5, high=1.0, help="New.")',
    "GymTable": "novelty: object = None",
    **dict.fromkeys(["Gym", "Piece", "Spawn", "Rules", "Surface", "RoadSettings"], FIELD),
    **dict.fromkeys([f"{n}Table" for n in ("Piece", "Spawn", "Rules", "Surface", "Road")], FIELD),
}
GRASS = 'Surface("grass", "dirt", 0.45, 0.45, 16.0, "D", (106 / 255, 168 / 255, 79 / 255)),'
PROP = '\n[[prop]]\ntype = "cone"\nposition = [9, 9, 0]\nmass_kg = 2\n'

REPORT = """
import json
from pathlib import Path
from carsim.car.parameters import PARAMETERS
from carsim.car.tune import load_tune
from carsim.errors import InputError
from carsim.lab.study.study_file import read_study
from carsim.lab.study.gym_reference import gym_of
from carsim.lab.sweep.grid import Grid, parse_axes
from carsim.lab.sweep.journal import Journal
from carsim.play.scores import BestScores, Contest
from carsim.world.gym_file import load_gym

def contest(gym, seed, car, **changes):
    return Contest.of(load_gym(gym), seed, load_tune(car).changed(changes))

def opens(study):
    try:
        return bool(gym_of(read_study(study).design, study))
    except InputError:
        return False

best, lane = BestScores(print).best, Path("lane.toml")
contests = [contest("road", 3, "drift"), contest(lane, 1, "kart")]
tune = load_tune("kart").changed({"aero.drag": 0.001})
grid = Grid(tune, parse_axes(["brakes.strength_mps2=8:14:4"]), ("braking_100_m",), 2)
found = {
    "terms": [each.terms for each in contests],
    "scores": [round(best(each).score) for each in contests],
    "gyms": [load_gym(gym).digest for gym in ("handling", "playground", "park.toml")],
    "studies": [opens(study) for study in sorted(Path().glob("*-study.json"))],
    "points": len(Journal(Path("sweep"), grid).points),
}
if "body.novelty" in PARAMETERS:
    found["surfaces"] = [surface.name for surface in load_gym("flat").surfaces[:3]]
    changed = [contest(lane, 1, "kart", **{"body.novelty": 1})]
    text = lane.read_text()
    for new in (text.replace("[road]", "[road]\\nnovelty = 1.0"), text + "\\n[[novelty]]\\nx = 1"):
        lane.write_text(new)
        changed.append(contest(lane, 1, "kart"))
    found["changed"] = [best(each) is None and each not in contests for each in changed]
print(json.dumps(found))
"""
EXPECTED = {
    "terms": ["8e8ab3ae28ae783f", "c2fe9a4fa2de5193"],
    "scores": [48, 30],
    "gyms": ["deb5de0578546128", "15698051c3a4c97a", "21fd4b78392b1b31"],
    "studies": [True, True, True],
    "points": 2,
}
"""Users' files hold these hashes. If one changes, their scores and studies are lost to them."""


def grow_code(package):
    waiting = dict(NEW_FIELDS)
    for path in [*package.glob("world/*.py"), *package.glob("car/*parameters.py")]:
        text = path.read_text("utf-8")
        lines = text.split("\n")
        for node in reversed(ast.parse(text).body):
            if isinstance(node, ast.ClassDef) and node.name in waiting:
                lines.insert(node.end_lineno, f"    {waiting.pop(node.name)}")
        text = "\n".join(lines).replace('Surface("dirt",', f'{GRASS} Surface("dirt",')
        path.write_text(text, "utf-8")
    assert not waiting


def grow_gyms(folder):
    """Painted cones go, props come, and the road's file documents a new key."""
    for path in folder.glob("*.toml"):
        tables = re.split(r"(?m)^(?=\[)", path.read_text("utf-8"))
        kept = [each for each in tables if not ('"cone"' in each and "solid = false" in each)]
        path.write_text("".join(kept).replace("[road]", "[road]\nnovelty = 0.5") + PROP, "utf-8")


@pytest.mark.parametrize("grown", [False, True])
def test_stored_identities_hold(tmp_path, grown):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    root, expected = PACKAGE.parent, EXPECTED
    if grown:
        root = tmp_path / "grown"
        shutil.copytree(PACKAGE, root / "carsim", ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copytree(shipped_folder("gyms"), root / "gyms")
        grow_code(root / "carsim")
        grow_gyms(root / "gyms")
        expected = EXPECTED | {"surfaces": ["asphalt", "grass", "dirt"], "changed": [True] * 3}
    done = subprocess.run(
        [sys.executable, "-c", REPORT],
        cwd=tmp_path / "work",
        env=os.environ | {"PYTHONPATH": str(root), "CARSIM_HOME": str(tmp_path / "home")},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == expected
