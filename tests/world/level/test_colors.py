"""Surfaces by colour, in levels that are painted from a palette or with vertex colours."""

import numpy as np
import pytest
from PIL import Image

from carsim.errors import CarsimNote, InputError
from carsim.world.gym_file import load_gym
from carsim.world.imported import ImportedGym
from tests.world.geometry import ground_under
from tests.world.level.levels import LevelFile, mesh_piece, slab

PALETTE = np.array([(54, 54, 58), (90, 160, 70), (120, 80, 45), (235, 205, 140)], np.uint8)
"""Road, grass, soil and sand. Each is a lane 10 m wide, from y = 0 leftward."""


def lanes(folder, paint="palette", material="colormap", swatches=(0, 1, 2, 3)):
    shapes = [slab(0, 10 * lane, 100, 10) for lane in range(4)]
    vertices = np.vstack([shape[0] for shape in shapes])
    faces = np.vstack([shape[1] + 4 * lane for lane, shape in enumerate(shapes)])
    level, swatch, table = LevelFile(), np.repeat(swatches, 4), {"name": material}
    if paint == "vertices":
        attributes = {"COLOR_0": (PALETTE[swatch] / 255) ** 2.2}
    else:
        Image.fromarray(PALETTE[None]).save(folder / "palette.png")
        level.update(images=[{"uri": "palette.png"}], textures=[{"source": 0}])
        table["pbrMetallicRoughness"] = {"baseColorTexture": {"index": 0}}
        uvs = np.column_stack([(swatch + 0.5) / 4, np.full(16, 0.5)])
        attributes = {"TEXCOORD_0": uvs if paint == "palette" else vertices[:, :2] / 7}
    return level.add("track", table, (vertices, faces), **attributes).write(folder / "level.gltf")


def surfaces(gym):
    return [gym.surfaces[ground_under(gym, 3, 10 * lane, 0)[1].surface].name for lane in range(4)]


def with_materials(folder, materials):
    (path := folder / "gym.toml").write_text(mesh_piece("level.gltf", f"materials = {materials}"))
    return load_gym(path)


@pytest.mark.parametrize("paint", ["palette", "vertices"])
def test_green_ground_is_guessed_as_grass_and_every_colour_can_be_mapped(tmp_path, paint):
    with pytest.warns(CarsimNote, match='grass for "color:green".*"color:black", "color:brown"'):
        gym = load_gym(path := lanes(tmp_path, paint))
    assert surfaces(gym) == ["asphalt", "grass", "asphalt", "asphalt"]
    assert abs(gym.spawns[0].position[1] - 10) > 5
    (imported := tmp_path / "imported.toml").write_text(ImportedGym(path).text(imported))
    assert surfaces(load_gym(imported)) == surfaces(gym)
    gym = with_materials(tmp_path, '{ "Color: Brown" = "dirt", "color:yellow" = "sand" }')
    assert surfaces(gym) == ["asphalt", "asphalt", "dirt", "sand"]


@pytest.mark.filterwarnings("ignore::carsim.errors.CarsimNote")
@pytest.mark.parametrize(
    ("keys", "surface"),
    [
        ({"paint": "tiled"}, "asphalt"),
        ({"material": "Boost"}, "boost"),
        ({"swatches": (1, 1, 1, 1)}, "asphalt"),
    ],
)
def test_colours_say_nothing_in_a_picture_against_a_name_or_if_all_is_green(
    tmp_path, keys, surface
):
    assert surfaces(load_gym(lanes(tmp_path, **keys))) == [surface] * 4


@pytest.mark.parametrize(("name", "hint"), [("blue", ""), ("gren", 'mean "color:green"')])
def test_a_colour_that_is_not_there_lists_those_that_are(tmp_path, name, hint):
    lanes(tmp_path)
    with pytest.raises(InputError, match=f'matches no triangle.*{hint}.*"color:black", "color:b'):
        with_materials(tmp_path, f'{{ "color:{name}" = "ice" }}')
