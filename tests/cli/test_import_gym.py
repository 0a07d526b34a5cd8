from pathlib import Path

import numpy as np
import pytest

from carsim.world.gym_file import load_gym
from tests.world.level.levels import LevelFile, slab

pytestmark = pytest.mark.filterwarnings("ignore::carsim.errors.CarsimNote")


def level(*names):
    Path("art").mkdir()
    file = LevelFile().add("Road", "Tarmac", slab(90, 40, 100, 10, z=3))
    for number, name in enumerate(names):
        file.add(name, f"{name} paint", slab(0, -20 * number, 10, 10))
    return file.write(Path("art/town.gltf"))


def summary(gym):
    pieces = [
        (gym.surfaces[p.surface].name, p.solid, p.visible, p.mesh.vertices.tolist())
        for p in gym.pieces
    ]
    return pieces, gym.spawns


def test_the_file_gives_the_same_gym_as_the_bare_level_and_says_what_was_guessed(carsim):
    path = level("Grass", "Leaves", "Hut", "UCX_Hut", 'Sand "\\\x1b\n[[prop]]', "SAND é", "sand É")
    result = carsim("import gym art/town.gltf -o gyms/town.toml")
    assert (
        result.status == 0 and 'grass for "Grass paint"' in result.out and "\x1b" not in result.out
    )
    assert summary(load_gym("gyms/town.toml")) == summary(load_gym(path))
    assert 'file = "../art/town.gltf"' in Path("gyms/town.toml").read_text(encoding="utf-8")


def test_a_scale_moves_the_spawn_too_and_no_file_is_replaced_unasked(carsim):
    level()
    assert carsim("import gym art/town.gltf --scale 10").status == 0
    assert load_gym("art/town.toml").spawns[0].position[2] == 30
    assert "--force" in carsim("import gym art/town.gltf").err
    assert '"scale"' in carsim("import gym art/town.gltf --force --scale -1").err
    assert "not a mesh or a centre line" in carsim("import gym art/town.toml -o b.toml").err
    assert load_gym("art/town.toml").spawns[0].position[2] == 30


def test_a_centre_line_becomes_a_track_and_its_commented_keys_work(carsim):
    turn = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    np.savetxt("lap.csv", np.column_stack([np.cos(turn), np.sin(turn)]) * 30, delimiter=",")
    assert "closed track of 24 points" in carsim("import gym lap.csv --scale 2").out
    assert load_gym("lap.toml").course.along_m[-1] == pytest.approx(377, abs=2)
    head, _, keys = Path("lap.toml").read_text().partition("[[piece]]")
    Path("lap.toml").write_text(f"{head}[[piece]]" + keys.replace("\n# ", "\n"))
    assert load_gym("lap.toml").course.widths_m == pytest.approx(12)
