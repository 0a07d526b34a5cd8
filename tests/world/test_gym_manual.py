import re
from pathlib import Path

import pytest

from carsim.world.gym_file import built_in_gyms, load_gym
from carsim.world.pieces import PIECE_TYPES, PieceTable

MANUAL = (Path(__file__).parents[2] / "docs" / "gyms.md").read_text(encoding="utf-8")


def row(name):
    return next(line for line in MANUAL.splitlines() if line.startswith(f"| `{name}` |"))


def test_the_manuals_example_loads(read):
    gym = read(re.search("```toml(.*?)```", MANUAL, re.DOTALL)[1])
    assert [gym.surfaces[piece.surface].name for piece in gym.pieces][-1] == "mud"


@pytest.mark.parametrize("name", built_in_gyms())
def test_the_manual_lists_each_gyms_spawns(name):
    assert ", ".join(f"`{spawn.name}`" for spawn in load_gym(name).spawns) in row(name)


@pytest.mark.parametrize("kind", [kind for kind in PIECE_TYPES if kind != "track"])
def test_the_manual_lists_each_pieces_keys(kind):
    types = MANUAL.partition("| Type |")[2]
    listed = next(line for line in types.splitlines() if line.startswith(f"| `{kind}` |"))
    own = PIECE_TYPES[kind].model_fields.keys() - PieceTable.model_fields.keys()
    assert set(re.findall(r"`(\w+)", listed.split("|")[3])) == own
